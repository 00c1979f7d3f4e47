"""The rows of a CSV, TSV, xlsx, JSON, JSON Lines or Parquet file."""

import csv
import io
import json
import math
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import reduce
from itertools import chain, islice
from operator import eq
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import polars as pl

from veracity_assets.documents.decoding import (
    MAX_TAGS,
    Unreadable,
    most_unpacked,
    read_archive,
    read_bytes,
    read_lines,
    read_text,
    suffix,
    too_packed,
)
from veracity_assets.documents.rows import Row, as_text, column_name
from veracity_assets.errors import VeracityError
from veracity_assets.progress import stderr

SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 30
PARQUET_ROWS = 64
MAX_CELLS = 50_000_000
FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\b[^<>]*?\br=["']([A-Z]{1,3})(\d{1,10})["'][^<>]*(?<!/)>"""
)
RANGE = re.compile(
    rb"""<(?:\w+:)?(?:mergeCell|hyperlink)\b[^<>]*?\bref=["']([A-Z]*)(\d*):([A-Z]*)(\d*)"""
)

csv.field_size_limit(2**31 - 1)  # a cell may hold a whole article

Cells = tuple[int, Sequence[str | None]]
"""A row's number in its file, and its cells."""


def delimited(path: Path, marks: Set[str]) -> Iterator[Row]:
    """Picks the separator that gives the widest header, and preferably no wider row."""
    lines = read_lines(path)
    opening = list(islice(lines, 1000))

    def fit(separator: str) -> tuple[int, bool]:
        top = list(csv.reader(opening, delimiter=separator))
        at = _header_index(list(enumerate(top)), marks)
        if at is None:
            return 0, False
        return len(top[at]), all(len(cells) <= len(top[at]) for cells in top[at:])

    def numbered(separator: str) -> Iterator[Cells]:
        every, line = chain(opening, lines), 1
        reader = csv.reader(every, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            raise VeracityError(
                f"{path}, line {line}: a cell opens with a quotation mark that does not close at "
                'its end. Put the whole cell in quotes, and write a quote inside it as "".'
            ) from None

    return _under_header(path, numbered(max(SEPARATORS, key=fit)), marks, "line")


def _visible_sheets(path: Path, most_rows: int | None = None) -> dict[str, list[Cells]]:
    import fastexcel

    try:
        refuse_huge_sheets(path, MAX_CELLS)
        book = fastexcel.read_excel(read_bytes(path))
        sheets = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string", n_rows=most_rows)
            for name in book.sheet_names
        ]
        return {
            sheet.name: list(enumerate(sheet.to_polars().rows(), 1))
            for sheet in sheets
            if sheet.visible == "visible"
        }
    except (fastexcel.FastExcelError, BadZipFile, zlib.error):
        raise Unreadable(path, "not a readable spreadsheet; is it damaged or encrypted?") from None


def spreadsheet(path: Path, marks: Set[str]) -> Iterator[Row]:
    """Rows of the first sheet with a header, and of later sheets with the same columns."""
    if not (grids := _visible_sheets(path)):
        raise Unreadable(path, "all of its sheets are hidden")
    headers = {
        name: {column_name(cell) for cell in grid[at][1]} - {""}
        for name, grid in grids.items()
        if (at := _header_index(grid, marks)) is not None
    }
    first = next(iter(headers or grids))
    yield from _under_header(path, grids[first], marks, "row")
    for name in list(headers)[1:]:
        if headers[name] == headers[first]:
            yield from _under_header(path, grids[name], marks, f"sheet {name!r}, row")
        else:
            stderr.print(f"{path}: the sheet {name!r} is not read: it has other columns.")


def json_lines(path: Path, marks: Set[str]) -> Iterator[Row]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            yield _record(path, f"line {number}", parse_json(path, line.rstrip(), number))


def json_list(path: Path, marks: Set[str]) -> Iterator[Row]:
    for number, record in enumerate(_json_items(path, marks, object), 1):
        yield _record(path, f"record {number}", record)


def _json_items(path: Path, marks: Set[str], kind: type) -> list[Any]:
    """A list, bare or as the only list in an object; or a single object.

    Beside other fields, only a list of `kind` counts.
    """
    text = read_text(path)
    value = parse_json(path, text, 1) if text.strip() else []
    if isinstance(value, dict) and not marks & {column_name(key) for key in value}:
        lists = [inner for inner in value.values() if isinstance(inner, list)]
        if len(lists) == 1 and (len(value) == 1 or all(isinstance(x, kind) for x in lists[0])):
            return lists[0]
    return value if isinstance(value, list) else [value]


def parquet(path: Path, marks: Set[str]) -> Iterator[Row]:
    for number, record in enumerate(parquet_records(path), 1):
        yield _record(path, f"row {number}", record)


def parquet_records(path: Path) -> Iterator[dict[str, Any]]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(io.BytesIO(read_bytes(path)) if path.suffix.lower() == ".gz" else path)
        size, limit = 0, most_unpacked(path)
        for batch in file.iter_batches(PARQUET_ROWS):
            for record in pl.DataFrame(batch).iter_rows(named=True):
                # Arrow's own size counts a value once, however many rows repeat it.
                if (size := size + sum(len(str(cell)) for cell in record.values())) > limit:
                    raise too_packed(path, limit)
                yield record
    except FileNotFoundError:
        raise Unreadable(path, "no such file") from None
    except (ArrowException, OSError, pl.exceptions.PolarsError):
        raise Unreadable(path, "not a readable Parquet file") from None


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
"""Each reader takes a path, and the column names by which to recognise the header row."""


def has_a_column(path: Path, marks: Set[str]) -> bool:
    """Whether a table has a column with one of these names, judged by its first rows."""
    reader = TABLE_READERS[suffix(path)]
    if reader is spreadsheet:
        return any(_is_headed(x, marks) for x in _visible_sheets(path, HEADER_WITHIN_ROWS).values())
    if reader is delimited:
        opening = list(islice(read_lines(path), 1000))
        grids = (list(enumerate(csv.reader(opening, delimiter=x))) for x in SEPARATORS)
        return any(_is_headed(grid, marks) for grid in grids)
    items: Iterable[Any]
    try:
        if reader is json_list:
            items = _json_items(path, marks, dict)
        elif reader is json_lines:
            lines = enumerate(read_lines(path), 1)
            items = (parse_json(path, line.rstrip(), at) for at, line in lines if line.strip())
        else:
            items = parquet_records(path)
        names = ([*x] if isinstance(x, dict) else ["text"] * isinstance(x, str) for x in items)
        return any(marks & set(map(column_name, keys)) for keys in islice(names, 1000))
    except Unreadable:
        raise
    except VeracityError as error:  # it is not known to be a table, so the run goes on
        raise Unreadable(path, str(error).removeprefix(f"{path}, ")) from None


def _is_headed(grid: Sequence[Cells], marks: Set[str]) -> bool:
    """Under a row as wide as its own, "text" is a value and not the name of a column."""
    if (at := _header_index(grid, marks)) is None:
        return False
    *above, width = (sum(bool(as_text(cell)) for cell in cells) for _, cells in grid[: at + 1])
    return width > max(above, default=0) or (width <= 2 and not (above and above[-1] >= width > 1))


def has_a_tabbed_header(lines: Sequence[str], marks: Set[str]) -> bool:
    """Whether a `.txt` file is really a tab-separated table, as spreadsheets export."""
    split = [line.split("\t") for line in lines[:HEADER_WITHIN_ROWS] if "\t" in line]
    return _header_index(list(enumerate(split)), marks) is not None


def _header_index(grid: Sequence[Cells], marks: Set[str]) -> int | None:
    """The widest early row that names a required column; a title may stand above it."""
    widths = {
        index: sum(bool(as_text(cell)) for cell in cells)
        for index, (_, cells) in enumerate(grid[:HEADER_WITHIN_ROWS])
        if any(column_name(cell) in marks for cell in cells)
    }
    return max(widths, key=widths.__getitem__, default=None)


def refuse_huge_sheets(path: Path, most_cells: int, *, as_a_tree: bool = False) -> None:
    """Guards memory: a sheet loads as a full rectangle, even if few cells are filled.

    A reader that builds a tree also makes an object for each cell of a merged range.
    """
    archive = read_archive(path, MAX_TAGS if as_a_tree else math.inf)
    total = 0
    for name in (name for name in archive.namelist() if "worksheets/" in name):
        xml, rows, columns = archive.read(name), 0, 0
        for cell in FILLED_CELL.finditer(xml):
            rows, columns = max(rows, int(cell[2])), max(columns, _column_number(cell[1]))
        total = total * as_a_tree + rows * columns
        for left, top, right, bottom in RANGE.findall(xml) if as_a_tree else ():
            width = _column_number(right or b"XFD") - _column_number(left) + 1
            total += abs(width * (int(bottom or 2**20) - int(top or 1) + 1))
        if total > most_cells:
            raise Unreadable(path, f"it spans over {most_cells:,} cells, which is the limit")


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _under_header(path: Path, every: Iterable[Cells], marks: Set[str], unit: str) -> Iterator[Row]:
    filled = ((number, cells) for number, cells in every if any(map(as_text, cells)))
    if not (grid := list(islice(filled, HEADER_WITHIN_ROWS))):
        return
    at = _header_index(grid, marks) or 0
    header = [column_name(cell) for cell in grid[at][1]]
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise VeracityError(f"{path}, {unit} {grid[at][0]}: two columns are named '{twice[0]}'.")
    for number, cells in chain(grid[at + 1 :], filled):
        if len(cells) == len(header) and all(map(eq, map(column_name, cells), header)):
            continue  # repeated where exports were pasted together
        padded = [*cells, *[None] * len(header)]
        named = {name: cell for name, cell in zip(header, padded, strict=False) if name}
        row = Row(path, f"{unit} {number}", named)
        if marks & set(header) and any(map(as_text, cells[len(header) :])):
            raise row.error(
                f"{len(cells)} cells under a header of {len(header)}. "
                "Put text that holds the separator in quotes."
            )
        yield row


def parse_json(
    path: Path, text: str, first_line: int, decimal: Callable[[str], object] = float
) -> Any:
    try:
        return json.loads(text, parse_float=decimal)
    except json.JSONDecodeError as error:
        hint = " With one object a line, name the file .jsonl." if "Extra" in error.msg else ""
        line = first_line + error.lineno - 1
        raise VeracityError(f"{path}, line {line}: not valid JSON: {error.msg}.{hint}") from None
    except (RecursionError, ValueError):
        raise VeracityError(
            f"{path}, line {first_line}: the JSON is nested too deeply, or a number is too long."
        ) from None


def _record(path: Path, place: str, record: object) -> Row:
    if isinstance(record, str):
        record = {"text": record}
    if not isinstance(record, dict):
        raise VeracityError(f"{path}, {place}: expected an object with named fields.")
    return Row(path, place, {column_name(key): value for key, value in record.items()})
