"""What the jobs' parts of `review` share: options, and recording a decision."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer

from veracity_assets.cli.building import note_unanswered
from veracity_assets.cli.job import Opened
from veracity_assets.cli.output import WORK_MISSING, note
from veracity_assets.engine import deciding
from veracity_assets.engine.reports.published import Published
from veracity_assets.engine.views import queryable
from veracity_assets.errors import Conflict, VeracityError
from veracity_assets.orchestration.running import catch_up
from veracity_assets.store.logs import Review
from veracity_assets.store.warehouse import Warehouse


def text_option(metavar: str, about: str) -> Any:
    return typer.Option(metavar=metavar, help=about)


Undo = Annotated[
    bool,
    typer.Option("--undo", help="Undo your corrections of a claim, an --item or a --row."),
]
Reason = Annotated[str | None, text_option("TEXT", "The reason. Required for every correction.")]


def record(
    opened: Opened,
    lines: Sequence[Review],
    show: Callable[[Opened], None],
    *,
    only_withdraws: bool = False,
) -> None:
    """Record them, make the run that applies them, and `show` the result.

    Lines that only withdraw text are in effect without that run.
    """
    project, dataset = opened.project, opened.dataset
    try:
        deciding.record(project, dataset, lines)
    except Conflict as conflict:
        raise VeracityError(f"{conflict}\nTo replace it, add --overrule.") from None
    must_wait = only_withdraws and Warehouse.of(project).is_being_written()
    builder = None if must_wait else catch_up(project, dataset)
    if not builder and not only_withdraws:
        note(f"Recorded, but not yet in effect: `veracity run {dataset}` applies it.")
        raise typer.Exit(WORK_MISSING)
    if not builder:
        note(f"It is no longer served. `veracity run {dataset}` records that in a snapshot.")
    show(Opened(project, Published(queryable(project)), dataset, opened.as_json))
    if builder and builder.tally.unanswered:
        note_unanswered(builder.tally.unanswered)
        raise typer.Exit(WORK_MISSING)
