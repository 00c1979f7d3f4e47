"""`worksheet` and `export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from veracity_assets.cli.options import AsJson, DatasetName, ProjectFolder, results_of
from veracity_assets.cli.output import counted, print_json, say
from veracity_assets.cli.sheets import print_worksheets
from veracity_assets.errors import VeracityError
from veracity_assets.report.worksheets.sheets import worksheets
from veracity_assets.store.files import aside


def worksheet(
    dataset: DatasetName,
    piece: Annotated[
        str | None, typer.Argument(help="A piece's file or reference. By default, every piece.")
    ] = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show a row for each claim in each piece, gaps first, with the words it was read from."""
    report = worksheets(results_of(project, dataset, "worksheet"), dataset, piece)
    (print_json if as_json else print_worksheets)(report)


def export(
    dataset: DatasetName,
    form: Annotated[Literal["xlsx"], typer.Option("--format", help="What to write.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default DATASET.xlsx, here.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
    project: ProjectFolder = None,
) -> None:
    """Write a `worksheet` dataset as a workbook for its reviewer."""
    from veracity_assets.report.worksheets.workbook import workbook

    report = worksheets(results_of(project, dataset, "worksheet"), dataset)
    path = (out or Path(f"{dataset}.{form}")).expanduser()
    if path.is_dir():
        path /= f"{dataset}.{form}"
    if path.exists() and not overwrite:
        raise VeracityError(
            f"{path} already exists, and may hold a reviewer's work. "
            "Choose another with --out, or add --overwrite."
        )
    with aside(path) as draft:
        draft.write_bytes(workbook(report))
    say(f"Wrote {counted(len(report['worksheets']), 'piece')} to {path}.")
