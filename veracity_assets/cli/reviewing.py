"""`review`. Each job brings its own options, and makes log lines of them."""

import getpass
import inspect
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Annotated, Any

import typer

from veracity_assets.cli.building import note_unanswered
from veracity_assets.cli.job import Opened, commands_of
from veracity_assets.cli.options import AsJson, DatasetName, ProjectFolder, Reviewer, open_results
from veracity_assets.cli.output import WORK_MISSING, note
from veracity_assets.engine import deciding
from veracity_assets.engine.reports.published import Published
from veracity_assets.engine.views import queryable
from veracity_assets.errors import Conflict, VeracityError
from veracity_assets.orchestration.running import catch_up
from veracity_assets.project.jobs import all_jobs
from veracity_assets.store.logs import Review
from veracity_assets.store.warehouse import Warehouse


def text_option(metavar: str, about: str) -> Any:
    return typer.Option(metavar=metavar, help=about)


Undo = Annotated[
    bool,
    typer.Option("--undo", help="Undo your corrections of a claim, an --item or a --row."),
]
Reason = Annotated[str | None, text_option("TEXT", "The reason. Required for every correction.")]


def review(
    dataset: DatasetName,
    subject: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]", help="The id of a claim, unit or piece. Omit it to list the queue."
        ),
    ] = None,
    *,
    overrule: Annotated[
        bool, typer.Option("--overrule", help="Replace another reviewer's decision.")
    ] = False,
    reviewer: Reviewer = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """List the results that need review, or record a decision and apply it."""
    opened = open_results(project, dataset, as_json)
    commands = commands_of(job := opened.job)
    stated = {k: v for k, v in options.items() if v is not None and v is not False and v != []}
    known = commands.review_options
    if known and (foreign := stated.keys() - {field.name for field in fields(known)}):
        option = min(foreign).replace("_", "-")
        raise VeracityError(f"--{option} is not for the {job.compared}s that '{dataset}' has.")
    if known and not subject and (given := stated.keys() - {"failed"}):
        noun, option = commands.reviewed or job.compared, min(given).replace("_", "-")
        raise VeracityError(f"Name the {noun}: veracity review {dataset} ID --{option} ...")
    who = {"reviewer": reviewer or getpass.getuser(), "overrules": overrule}
    commands.review(opened, subject, stated, who)


def with_jobs_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads a command's options from its signature. Jobs may share an option."""
    signature = inspect.signature(command, follow_wrapped=False)
    *usual, _ = signature.parameters.values()
    added = {
        name: parameter.replace(kind=parameter.KEYWORD_ONLY)
        for options in filter(None, (commands_of(job).review_options for job in all_jobs()))
        for name, parameter in inspect.signature(options).parameters.items()
    }
    parameters = [*usual[:2], *added.values(), *usual[2:]]

    def extended(**arguments: Any) -> None:
        command(**arguments)

    extended.__doc__ = command.__doc__
    extended.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    extended.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return extended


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
