"""The list of commands."""

from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

import typer

Command = Callable[..., None]

BEFORE_JOBS = {
    "init": "projects:init",
    "plan": "building:plan",
    "run": "building:run",
    "explain": "evaluating:explain",
    "review": "review_command:review",
}
AFTER_JOBS = {
    "export": "exporting:export",
    "sql": "querying:sql",
    "eval": "evaluating:evaluate",
    "tune": "evaluating:tune",
    "rescore": "comparing:rescore",
    "diff": "comparing:diff",
    "reproduce": "comparing:reproduce",
    "tag": "comparing:tag",
    "doctor": "projects:doctor",
    "lock": "upkeep:lock",
    "purge": "upkeep:purge",
    "gc": "upkeep:gc",
    "ui": "projects:ui",
    "serve": "projects:serve",
    "worker": "projects:worker",
}
SHARED = BEFORE_JOBS | AFTER_JOBS


def commands(wanted: str | None = None) -> dict[str, Command]:
    """Only the `wanted` command, if there is such a one, so that no other is imported."""
    if wanted in SHARED:
        return {wanted: _shared(wanted)}
    from veracity_assets.cli.job import commands_of
    from veracity_assets.project.jobs import all_jobs

    of_jobs: dict[str, Command] = {}
    for job in all_jobs():
        of_jobs |= commands_of(job).commands
        if wanted in of_jobs:
            return {wanted: of_jobs[wanted]}
    return {x: _shared(x) for x in BEFORE_JOBS} | of_jobs | {x: _shared(x) for x in AFTER_JOBS}


def _shared(name: str) -> Command:
    command: Command = resolve_name(f"{__package__}.{SHARED[name]}")
    return command


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """With the commands that these arguments can need. Without any, with all."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(veracity)
    wanted = next(iter(arguments[2:] if "--project" in arguments[:1] else arguments), None)
    for name, command in ({} if wanted == "--version" else commands(wanted)).items():
        app.command(name)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"veracity {version('veracity-assets')}")
        raise typer.Exit


def veracity(
    context: typer.Context,
    project: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The project. By default, the nearest one upwards."),
    ] = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Turn documents and claims into verdicts people can audit.

    Exit status: 0 done, 1 a comparison failed, 2 bad input or settings, 3 work is missing.
    """
    if project and context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"project": project}}
