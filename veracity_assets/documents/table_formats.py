"""The rows of a CSV, TSV, xlsx, JSON, JSON Lines or Parquet file."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from veracity_assets.documents.decoding import Unreadable, read_bytes, read_text
from veracity_assets.documents.rows import Row, as_text, column_name
from veracity_assets.errors import VeracityError

SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 30

csv.field_size_limit(2**31 - 1)  # a cell may hold a whole article

Grid = Sequence[tuple[int, Sequence[str | None]]]
"""Cells, each row with its number in the file."""


def delimited(path: Path, marks: Set[str]) -> Iterator[Row]:
    """The separator is the one under which the header has most cells, and no row has more."""
    text = read_text(path)

    def fit(separator: str) -> tuple[int, bool]:
        top = list(islice(csv.reader(io.StringIO(text), delimiter=separator), 1000))
        at = _header_index(list(enumerate(top)), marks)
        if at is None:
            return 0, False
        return len(top[at]), all(len(cells) <= len(top[at]) for cells in top[at:])

    separator = max(SEPARATORS, key=fit)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    grid, line = [], 1
    try:
        for cells in reader:
            grid.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise VeracityError(
            f"{path}, line {line}: a cell opens with a quotation mark that does not close at its "
            'end. Put the whole cell in quotes, and write a quote inside it as "".'
        ) from None
    return _under_header(path, grid, marks, "line")


def spreadsheet(path: Path, marks: Set[str]) -> Iterator[Row]:
    """The first sheet that has the header."""
    import fastexcel

    try:
        book = fastexcel.read_excel(read_bytes(path))
        sheets = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
        ]
    except fastexcel.FastExcelError:
        raise Unreadable(path, "not a readable spreadsheet; is it damaged or encrypted?") from None
    grids = [list(enumerate(sheet.rows(), 1)) for sheet in sheets]
    grid = next((g for g in grids if _header_index(g, marks) is not None), grids[0])
    return _under_header(path, grid, marks, "row")


def json_lines(path: Path, marks: Set[str]) -> Iterator[Row]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            yield _record(path, f"line {number}", _parse(path, line, number))


def json_list(path: Path, marks: Set[str]) -> Iterator[Row]:
    """A list of objects, bare or as the only list in an object; or a single object."""
    text = read_text(path)
    value = _parse(path, text, 1) if text.strip() else []
    if isinstance(value, dict):
        lists = [inner for inner in value.values() if isinstance(inner, list)]
        wrapped = len(lists) == 1 and not marks & {column_name(key) for key in value}
        value = lists[0] if wrapped else [value]
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        yield _record(path, f"record {number}", record)


def parquet(path: Path, marks: Set[str]) -> Iterator[Row]:
    try:
        frame = pl.read_parquet(read_bytes(path))
    except pl.exceptions.PolarsError:
        raise Unreadable(path, "not a readable Parquet file") from None
    for number, record in enumerate(frame.iter_rows(named=True), 1):
        yield _record(path, f"row {number}", record)


TABLE_READERS: dict[str, Callable[[Path, Set[str]], Iterator[Row]]] = {
    ".csv": delimited,
    ".tsv": delimited,
    ".xlsx": spreadsheet,
    ".jsonl": json_lines,
    ".ndjson": json_lines,
    ".json": json_list,
    ".jsonld": json_list,
    ".parquet": parquet,
}
"""Each takes the file and the column names that mark its header row."""


def _header_index(grid: Grid, marks: Set[str]) -> int | None:
    """The widest early row that names a required column; a title may stand above it."""
    widths = {
        index: sum(bool(as_text(cell)) for cell in cells)
        for index, (_, cells) in enumerate(grid[:HEADER_WITHIN_ROWS])
        if any(column_name(cell) in marks for cell in cells)
    }
    return max(widths, key=widths.__getitem__, default=None)


def _under_header(path: Path, grid: Grid, marks: Set[str], unit: str) -> Iterator[Row]:
    grid = [(number, cells) for number, cells in grid if any(map(as_text, cells))]
    if not grid:
        return
    at = _header_index(grid, marks) or 0
    header = [column_name(cell) for cell in grid[at][1]]
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise VeracityError(f"{path}, {unit} {grid[at][0]}: two columns are named '{twice[0]}'.")
    for number, cells in grid[at + 1 :]:
        if [column_name(cell) for cell in cells] == header:
            continue  # repeated where exports were pasted together
        padded = [*cells, *[None] * len(header)]
        row = Row(
            path, f"{unit} {number}", {k: v for k, v in zip(header, padded, strict=False) if k}
        )
        if marks & set(header) and any(map(as_text, cells[len(header) :])):
            raise row.error(
                f"{len(cells)} cells under a header of {len(header)}. "
                "Put text that holds the separator in quotes."
            )
        yield row


def _parse(path: Path, text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        hint = " With one object a line, name the file .jsonl." if "Extra" in error.msg else ""
        line = first_line + error.lineno - 1
        raise VeracityError(f"{path}, line {line}: not valid JSON: {error.msg}.{hint}") from None
    except RecursionError:
        raise VeracityError(f"{path}, line {first_line}: the JSON is nested too deeply.") from None


def _record(path: Path, place: str, record: object) -> Row:
    if isinstance(record, str):
        record = {"text": record}
    if not isinstance(record, dict):
        raise VeracityError(f"{path}, {place}: expected an object with named fields.")
    return Row(path, place, {column_name(key): value for key, value in record.items()})
