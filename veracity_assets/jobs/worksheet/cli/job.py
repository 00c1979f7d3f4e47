"""What `worksheet` adds to the command line."""

from types import MappingProxyType
from typing import Annotated

import typer

from veracity_assets.cli.job import JobCommands, Opened
from veracity_assets.cli.options import AsJson, DatasetName, ProjectFolder, open_results
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.worksheet.cli import sheets
from veracity_assets.jobs.worksheet.reports.sheets import worksheets
from veracity_assets.store.snapshots import Json


def worksheet(
    dataset: DatasetName,
    piece: Annotated[
        str | None, typer.Argument(help="A piece's file or reference. By default, every piece.")
    ] = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show a row for each claim in each piece, gaps first, with the words it was read from."""
    show(open_results(project, dataset, as_json, "worksheet"), piece)


def show(opened: Opened, row_id: str | None, everything: bool = False) -> None:
    report = worksheets(opened.published, opened.dataset, row_id)
    opened.print(report, sheets.print_worksheets)


def as_workbook(opened: Opened) -> bytes:
    from veracity_assets.jobs.worksheet.reports.workbook import workbook

    return workbook(worksheets(opened.published, opened.dataset))


class WorksheetCommands(JobCommands):
    commands = MappingProxyType({"worksheet": worksheet})
    exports = MappingProxyType({"xlsx": ("xlsx", as_workbook)})
    exports_without_excerpts = False

    print_summary = staticmethod(sheets.print_summary)
    print_moves = staticmethod(sheets.print_moves)
    print_evaluation = staticmethod(sheets.print_evaluation)
    explain = staticmethod(show)

    def review(self, opened: Opened, row_id: str | None, stated: Json, who: Json) -> None:
        raise VeracityError(
            f"Pieces take no decisions. `veracity worksheet {opened.dataset}` shows their rows."
        )
