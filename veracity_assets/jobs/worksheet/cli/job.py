"""What `worksheet` adds to the command line."""

from pathlib import Path
from types import MappingProxyType
from typing import Annotated

import typer

from veracity_assets.cli.job import JobCommands, Opened
from veracity_assets.cli.options import AsJson, DatasetName, ProjectFolder, open_results
from veracity_assets.cli.output import say
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.worksheet.cli import reviewing, sheets
from veracity_assets.jobs.worksheet.reports.sheets import worksheets
from veracity_assets.store.files import atomic_write


def worksheet(
    dataset: DatasetName,
    piece: Annotated[
        str | None, typer.Argument(help="A piece's file or reference. By default, every piece.")
    ] = None,
    pdf: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH", help="Write an annotated copy of the piece's PDF to this path."
        ),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an existing annotated copy.")
    ] = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show each marketing piece's claims and their disclosures, with the missing ones first."""
    opened = open_results(project, dataset, as_json, "worksheet")
    if not pdf:
        sheets.show(opened, piece)
    elif not piece:
        raise VeracityError(f"Name the piece: veracity worksheet {dataset} PIECE --pdf PATH")
    else:
        _write_annotated(opened, piece, pdf.expanduser(), overwrite)


def _write_annotated(opened: Opened, name: str, path: Path, overwrite: bool) -> None:
    from veracity_assets.jobs.worksheet.reports.original import NoPages, Original

    sheet = sheets.one_sheet(opened, name)
    pieces = opened.published.table("pieces", opened.dataset, piece_id=sheet["piece_id"])
    try:
        original = Original(opened.project, opened.dataset, pieces.row(0, named=True))
        content = original.annotated(sheet)
    except NoPages as error:
        raise VeracityError(f"{sheet['piece_id']} cannot be annotated. {error}") from None
    if path.exists() and (path.is_dir() or path.samefile(original.path)):
        raise VeracityError(f"{path} is a folder, or the piece itself. Name a new file.")
    if path.exists() and not overwrite:
        raise VeracityError(f"{path} already exists. --overwrite replaces it.")
    with atomic_write(path) as draft:
        draft.write_bytes(content)
    opened.print({"format": "pdf", "path": path.absolute()}, lambda _: say(f"Wrote {path}."))


def as_workbook(opened: Opened) -> bytes:
    from veracity_assets.jobs.worksheet.reports.workbook import workbook

    return workbook(worksheets(opened.published, opened.dataset))


class WorksheetCommands(JobCommands):
    commands = MappingProxyType({"worksheet": worksheet})
    exports = MappingProxyType({"xlsx": ("xlsx", as_workbook)})
    exports_without_excerpts = False
    review_options = reviewing.Options
    reviewed = "piece"

    print_summary = staticmethod(sheets.print_summary)
    print_moves = staticmethod(sheets.print_moves)
    described = staticmethod(sheets.described)
    print_evaluation = staticmethod(sheets.print_evaluation)
    explain = staticmethod(sheets.show)
    review = staticmethod(reviewing.review)
