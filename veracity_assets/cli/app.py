"""The list of commands."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

import typer

from veracity_assets.cli import (
    building,
    claims,
    comparing,
    evaluating,
    exporting,
    grounding,
    learning,
    projects,
    querying,
    reviewing,
    upkeep,
    worksheets,
)
from veracity_assets.cli.options import ProjectFolder

COMMANDS: dict[str, Callable[..., None]] = {
    "init": projects.init,
    "check": claims.check,
    "ground": grounding.ground,
    "plan": building.plan,
    "run": building.run,
    "explain": claims.explain,
    "ask": claims.ask,
    "review": reviewing.review,
    "served": grounding.served,
    "worksheet": worksheets.worksheet,
    "export": exporting.export,
    "sql": querying.sql,
    "eval": evaluating.evaluate,
    "tune": learning.tune,
    "train": learning.train,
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

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)
for name, command in COMMANDS.items():
    app.command(name)(command)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"veracity {version('veracity-assets')}")
        raise typer.Exit


@app.callback()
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
    context.default_map = {name: {"project": project} for name in COMMANDS if project}
