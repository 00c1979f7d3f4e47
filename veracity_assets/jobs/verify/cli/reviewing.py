"""`review`, for claims."""

from dataclasses import dataclass
from typing import Annotated, Literal

import typer

from veracity_assets.cli.job import Opened
from veracity_assets.cli.reviewing import Reason, Undo, record, text_option
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.cli.commands import show
from veracity_assets.jobs.verify.cli.corrections import print_ids, print_queue
from veracity_assets.jobs.verify.corrections.log import DIRECTIONS, NUMBERS, Correction, Standing
from veracity_assets.jobs.verify.reports.review import key_of, propose, waiting
from veracity_assets.jobs.verify.snapshots.folder import latest_snapshot
from veracity_assets.store.logs import read_log, reviews_of
from veracity_assets.store.snapshots import Json

OF_A_JUDGMENT = {"item", "leaf", "judge", *NUMBERS}
FIELDS = {"exclude": "item_id", "item": "item_id", "leaf": "leaf_id"}

Number = Annotated[
    float | None, typer.Option(min=0, max=1, metavar="X", help="The corrected value for --item.")
]
Side = Annotated[
    Literal["for", "against", "neither"] | None, typer.Option(help="The side that --item takes.")
]


@dataclass
class Options:
    verdict: Annotated[str | None, text_option("WORD", "Set a claim's verdict.")] = None
    exclude: Annotated[
        str | None, text_option("ITEM_ID", "Leave this document out of a claim's evidence.")
    ] = None
    item: Annotated[
        str | None, text_option("ITEM_ID", "Correct the judgment of this document.")
    ] = None
    direction: Side = None
    strength: Number = None
    directness: Number = None
    quality: Number = None
    leaf: Annotated[
        str | None, text_option("LEAF_ID", "The sub-claim, if --item is evidence for several.")
    ] = None
    judge: Annotated[str | None, text_option("NAME", "The judge to correct. By default, all.")] = (
        None
    )
    undo: Undo = False
    review_id: Annotated[str | None, text_option("ID", "The single review to --undo.")] = None
    reason: Reason = None


def review(opened: Opened, row_id: str | None, stated: Json, who: Json) -> None:
    def show_unless_gone(after: Opened) -> None:
        if row_id and latest_snapshot(after.published, after.dataset).has(row_id):
            show(after, row_id)

    if not row_id:
        log = read_log(opened.project.review_log(opened.dataset), Correction)
        queue = waiting(opened.published, opened.dataset, log).to_dicts()
        opened.print(queue, print_queue)
    elif stated:
        record(opened, [_correction(opened, row_id, stated, who)], show_unless_gone)
    else:
        show(opened, row_id)
        if not opened.as_json:
            made = Standing(reviews_of(opened.project, opened.dataset, Correction))
            print_ids(made.of(row_id, key_of(opened.published, opened.dataset, row_id)))


def _correction(opened: Opened, claim_id: str, stated: Json, who: Json) -> Correction:
    action = next((name for name in ("undo", "verdict", "exclude") if name in stated), "judgment")
    takes = {"undo": {"item", "review_id"}, "judgment": OF_A_JUDGMENT}
    allowed = {"reason", action} | takes.get(action, set())
    if "review_id" in stated and action != "undo":
        raise VeracityError("--review-id goes with --undo.")
    if stray := stated.keys() - allowed:
        raise VeracityError(
            f"--{min(stray)} does not go with --{action}. Make one correction at a time."
        )
    if action == "judgment" and not ("item" in stated and stated.keys() & set(NUMBERS)):
        raise VeracityError(
            f"Give --verdict, --exclude, --undo, or --item with --{' or --'.join(NUMBERS)}."
        )
    if "reason" not in stated:
        raise VeracityError("A correction needs its --reason.")
    fields = {FIELDS.get(name, name): value for name, value in stated.items() if name != "undo"}
    fields |= who | {"action": action, "direction": DIRECTIONS.get(stated.get("direction", ""))}
    log = reviews_of(opened.project, opened.dataset, Correction)
    return propose(opened.published, opened.dataset, claim_id, fields, log)
