"""`review`, for the rows of a worksheet."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import typer

from veracity_assets.cli.job import Opened
from veracity_assets.cli.reviewing import Reason, Undo, record, text_option
from veracity_assets.errors import NotFound, VeracityError
from veracity_assets.jobs.worksheet.cli.sheets import one_sheet, print_queue, show
from veracity_assets.jobs.worksheet.facts import VALUES
from veracity_assets.jobs.worksheet.reports.review import TAKES, propose, waiting
from veracity_assets.jobs.worksheet.reports.sheets import worksheets
from veracity_assets.store.snapshots import Json

ACTIONS = {"undo": "undo_row", "dismiss": "dismiss", "comment": "annotate", "add": "add"}
FIELDS = {"row": "claim_code", "kind": "claim_kind", "add": "quote", "comment": "reason"}
VOICES, PLACEMENTS, TIME_FRAMES = (
    text_option("WORD", f"The corrected value for --row: {', '.join(values)}.")
    for values in VALUES.values()
)


@dataclass
class Options:
    row: Annotated[str | None, text_option("CODE", "The worksheet row to review.")] = None
    kind: Annotated[str | None, text_option("KIND", "The kind of claim, for --row or --add.")] = (
        None
    )
    asserted_by: Annotated[str | None, VOICES] = None
    note_placement: Annotated[str | None, PLACEMENTS] = None
    note: Annotated[str | None, text_option("QUOTE", "The text of the row's disclosure note.")] = (
        None
    )
    time_frame: Annotated[str | None, TIME_FRAMES] = None
    dismiss: Annotated[bool, typer.Option("--dismiss", help="Mark --row as not being a claim.")] = (
        False
    )
    add: Annotated[str | None, text_option("QUOTE", "Add a row for a claim that was missed.")] = (
        None
    )
    comment: Annotated[str | None, text_option("TEXT", "Add a comment to --row.")] = None
    review_id: Annotated[str | None, text_option("ID", "The single review to --undo.")] = None
    undo: Undo = False
    reason: Reason = None


def review(opened: Opened, row_id: str | None, stated: Json, who: Json) -> None:
    """`row_id` is a piece's file or reference."""
    if not row_id:
        _show_queue(opened)
    elif not stated:
        show(opened, row_id)
    else:
        _record(opened, row_id, _fields(stated) | who)


def _show_queue(opened: Opened) -> None:
    rows = waiting(opened.project, worksheets(opened.published, opened.dataset))
    opened.print(rows.to_dicts(), print_queue)


def _record(opened: Opened, name: str, fields: Json) -> None:
    """A review can be undone by its id even if its piece has left the input."""
    try:
        piece_id = one_sheet(opened, name)["piece_id"]
    except NotFound:
        if "review_id" not in fields:
            raise
        piece_id = None
    stated = fields | {"piece_id": piece_id or name}
    line = propose(opened.project, opened.published, opened.dataset, stated)
    record(opened, [line], partial(show, row_id=piece_id) if piece_id else _show_queue)


def _fields(stated: Json) -> Json:
    option = next((name for name in ACTIONS if name in stated), "row")
    action = ACTIONS.get(option, "correct")
    allowed = TAKES[action] | ({"reason"} if option != "comment" else set())
    for name in stated.keys() - {option}:
        if name in ACTIONS or FIELDS.get(name, name) not in allowed:
            other = "--undo" if name == "review_id" else "one review at a time"
            raise VeracityError(
                f"--{name.replace('_', '-')} does not go with --{option}. Give {other}."
            )
    fields = {FIELDS.get(name, name): x for name, x in stated.items() if x is not True}
    if "reason" not in fields:
        raise VeracityError("A review needs its --reason.")
    return fields | {"action": action}
