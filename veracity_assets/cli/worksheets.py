"""`worksheet`."""

from typing import Annotated

import typer

from veracity_assets.cli.options import AsJson, DatasetName, ProjectFolder, results_of
from veracity_assets.cli.output import print_json
from veracity_assets.cli.sheets import print_worksheets
from veracity_assets.report.worksheets.sheets import worksheets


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
