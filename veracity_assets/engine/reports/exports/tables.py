"""Exporting results as JSONL, CSV or xlsx, safe from spreadsheet formula injection."""

import io

import polars as pl
import polars.selectors as cs

from veracity_assets.errors import VeracityError

OPENS_A_FORMULA = r"^(\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])"
MOST_ROWS, MOST_CHARS = 1_048_575, 32_000
"""The limits of a sheet, and of a cell."""


def as_jsonl(rows: pl.DataFrame) -> bytes:
    return rows.write_ndjson().encode()


def as_csv(rows: pl.DataFrame) -> bytes:
    """Prefix an apostrophe to text that a spreadsheet would run as a formula.

    All text is quoted, since some spreadsheets split a line at semicolons.
    """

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
