"""A dataset's results as one table. No cell of it is ever a formula."""

import io

import polars as pl
import polars.selectors as cs

from veracity_assets.errors import VeracityError
from veracity_assets.ground.serving import renumbered
from veracity_assets.project.settings import Job
from veracity_assets.report.published import Published
from veracity_assets.verify.verdicts import CLAIM_VERDICTS

OPENS_A_FORMULA = r"^(\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])"
MOST_ROWS, MOST_CHARS = 1_048_575, 32_000
"""Of a sheet, and of a cell."""


def result_rows(published: Published, dataset: str, job: Job) -> pl.DataFrame:
    """The verdicts, the served units, or the worksheets' rows with one for each empty piece."""
    if job == "ground":
        return renumbered(published.table("served_units", dataset))
    if job == "worksheet":
        sheets, rows = (published.table(x, dataset) for x in ("worksheets", "worksheet_rows"))
        return sheets.join(rows, on="piece_id", how="left").sort("piece_id", "position")
    verdicts = published.table("verdicts", dataset).sort("claim_id")
    # The view has every dataset's own columns.
    unused = (x.name for x in verdicts if x.name not in CLAIM_VERDICTS.names and not x.count())
    return verdicts.drop(unused)


def as_jsonl(rows: pl.DataFrame) -> bytes:
    return rows.write_ndjson().encode()


def as_csv(rows: pl.DataFrame) -> bytes:
    """An apostrophe goes before text that a spreadsheet would run. Every text is quoted, since
    some split a line at its semicolons."""

    def as_text(cells: pl.Expr) -> pl.Expr:
        return cells.str.replace(OPENS_A_FORMULA, "'${1}")

    header = pl.select(as_text(pl.lit(pl.Series(rows.columns)))).to_series()
    safe = _flat(rows).with_columns(as_text(cs.string()))
    safe.columns = header.to_list()
    return safe.write_csv(include_bom=True, quote_style="non_numeric").encode()


def as_xlsx(rows: pl.DataFrame) -> bytes:
    import xlsxwriter

    if rows.height > MOST_ROWS:
        raise VeracityError(f"A sheet holds {MOST_ROWS:,} rows, not {rows.height:,}. Use CSV.")
    content, cells = io.BytesIO(), _flat(rows).with_columns(cs.temporal().cast(pl.String))
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet("Results"), book.add_format({"bold": True})
        for at, column in enumerate(cells):
            sheet.set_column(at, at, 70 if column.name in ("claim", "text") else 18)
            sheet.write_string(0, at, column.name, bold)
            for line, value in enumerate(column, 1):
                if isinstance(value, str):
                    sheet.write_string(line, at, value[:MOST_CHARS])
                else:
                    sheet.write(line, at, value)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, cells.height, cells.width - 1)
    return content.getvalue()


def _flat(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(cs.list().list.join(", "))
