"""The list of commands."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

import typer

from veracity_assets.cli import (
    building,
    comparing,
    evaluating,
    exporting,
    projects,
    querying,
    reviewing,
    upkeep,
)
from veracity_assets.cli.job import commands_of
from veracity_assets.cli.options import ProjectFolder
from veracity_assets.project.jobs import all_jobs


def commands() -> dict[str, Callable[..., None]]:
    return {
        "init": projects.init,
        "plan": building.plan,
        "run": building.run,
        "explain": evaluating.explain,
        "review": reviewing.with_jobs_options(reviewing.review),
        **{name: x for job in all_jobs() for name, x in commands_of(job).commands.items()},
        "export": exporting.export,
        "sql": querying.sql,
        "eval": evaluating.evaluate,
        "tune": evaluating.tune,
        "rescore": comparing.rescore,
        "diff": comparing.diff,
        "reproduce": comparing.reproduce,
        "tag": comparing.tag,
        "doctor": projects.doctor,
        "lock": upkeep.lock,
        "purge": upkeep.purge,
        "gc": upkeep.gc,
        "ui": projects.ui,
        "serve": projects.serve,
        "worker": projects.worker,
    }


def build_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(veracity)
    for name, command in commands().items():
        app.command(name)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"veracity {version('veracity-assets')}")
        raise typer.Exit


def veracity(
    context: typer.Context,
    project: ProjectFolder = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Turn documents and claims into verdicts people can audit.

    Exit status: 0 done, 1 a comparison failed, 2 bad input or settings, 3 work is missing.
    """
    if project and context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"project": project}}
