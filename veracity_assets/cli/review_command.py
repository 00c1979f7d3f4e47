"""`review`. Each job brings its own options, and makes log lines of them."""

import getpass
import inspect
from collections.abc import Callable
from dataclasses import fields
from typing import Annotated, Any

import typer

from veracity_assets.cli.job import commands_of
from veracity_assets.cli.options import AsJson, DatasetName, ProjectFolder, Reviewer, open_results
from veracity_assets.errors import VeracityError
from veracity_assets.project.jobs import all_jobs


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


@with_jobs_options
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
