"""One document of Markdown tables from a CSV, TSV, xlsx, JSON, JSON Lines or Parquet file."""

import csv
import io
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from veracity_assets.documents.decoding import MB, Unreadable, read_bytes, read_lines
from veracity_assets.documents.document import Document, Unread
from veracity_assets.documents.layouts import marks
from veracity_assets.documents.layouts.grid import EMPTY, Cell, markdown_table
from veracity_assets.documents.layouts.number_formats import formatted
from veracity_assets.documents.layouts.sheet import Line, sheet_blocks
from veracity_assets.documents.never_send import blanked_record
from veracity_assets.documents.rows import as_text
from veracity_assets.documents.table_formats import (
    parquet_records,
    parse_json,
    refuse_huge_sheets,
)

MAX_CELLS, MAX_CHARS = 500_000, 20 * MB


def delimited(path: Path, never_send: Sequence[str]) -> Document:
    lines = list(_lines(path))
    if lines and lines[0].startswith("```"):  # as a chat model writes it
        lines = [line for line in lines if not line.startswith("```")]
    if lines and lines[0].lower().startswith("sep=") and len(lines[0].strip("\n")) == 5:
        separator = lines.pop(0)[4]
    else:
        separator = max("\t;|,", key=lambda separator: _fit(lines[:200], separator))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=separator != "\t")
    rows, width = [], 0
    try:
        for row in reader:
            rows.append([Cell(text.strip()) for text in row])
            _check_size(path, len(rows) * (width := max(width, len(row))))
    except csv.Error:
        cause = f"a quotation mark does not close at its cell's end, by line {reader.line_num}"
        raise Unreadable(path, cause) from None
    return Document(marks.joined(sheet_blocks(rows, never_send)))


def workbook(path: Path, never_send: Sequence[str]) -> Document:
    import openpyxl

    refuse_huge_sheets(path, MAX_CELLS, as_a_tree=True)
    with warnings.catch_warnings(action="ignore"):  # of features that it would not save again
        book = openpyxl.load_workbook(io.BytesIO(read_bytes(path)), data_only=True, rich_text=True)
    document, blocks = Document(""), []
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        lines, has_hidden = _visible_lines(sheet)
        _check_size(path, chars=sum(len(cell.text) for line in lines for cell in line))
        if tables := marks.joined(sheet_blocks(lines, never_send)):
            blocks += [marks.heading(sheet.title, 1), tables]
        if has_hidden:
            document.unread.append(Unread(f"sheet {sheet.title}", "hidden cells are not read"))
    document.text = marks.joined(blocks)
    return document


def json_value(path: Path, never_send: Sequence[str]) -> Document:
    return _from_value(path, parse_json(path, "".join(_lines(path)) or "[]", 1, str), never_send)


def json_lines(path: Path, never_send: Sequence[str]) -> Document:
    lines = enumerate(_lines(path), 1)
    records = [parse_json(path, line.rstrip(), at, str) for at, line in lines if line.strip()]
    return _from_value(path, records, never_send)


def parquet(path: Path, never_send: Sequence[str]) -> Document:
    records = []
    for record in parquet_records(path):
        records.append(record)
        _check_size(path, len(records) * len(record))
    return _from_value(path, records, never_send)


DATA_READERS: dict[str, Callable[..., Document]] = {
    ".csv": delimited,
    ".tsv": delimited,
    ".xlsx": workbook,
    ".jsonl": json_lines,
    ".ndjson": json_lines,
    ".json": json_value,
    ".jsonld": json_value,
    ".parquet": parquet,
}


def _check_size(path: Path, cells: int = 0, chars: int = 0) -> None:
    if cells > MAX_CELLS or chars > MAX_CHARS:
        limit = f"{MAX_CELLS:,} cells and {MAX_CHARS // MB} MB of text"
        raise Unreadable(path, f"it is over the limit for a data file, which is {limit}")


def _lines(path: Path) -> Iterator[str]:
    chars = 0
    for line in read_lines(path):
        _check_size(path, chars=(chars := chars + len(line)))
        yield line


def _fit(lines: Iterable[str], separator: str) -> int:
    """How many rows it splits into the same number of cells. Commas also stand in numbers."""
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator) if len(row) > 1)
    return max(widths.values(), default=0)


def _visible_lines(sheet: Any) -> tuple[list[Line], bool]:
    """Its rows as the user sees them, and whether any filled cell is hidden."""
    hidden = [range(x.min, x.max + 1) for x in sheet.column_dimensions.values() if x.hidden]
    # Asking for every row would also create the empty cells up to the last formatted one.
    cells = {
        place: Cell(text, is_header=bool(cell.font and cell.font.b))
        for place, cell in sheet._cells.items()
        if cell.value is not None and (text := _shown(cell))
    }
    for merged in sheet.merged_cells.ranges:
        if first := cells.get((merged.min_row, merged.min_col)):
            cells |= dict.fromkeys(merged.cells, first)
    numbers, letters = ({place[axis] for place in cells} for axis in (0, 1))
    rows = {at for at in numbers if not sheet.row_dimensions[at].hidden}
    columns = sorted(at for at in letters if not any(at in span for span in hidden))
    lines: list[Line] = []
    for at in sorted(rows):
        lines += [] if at - 1 in numbers else [[]]
        lines.append([cells.get((at, column), EMPTY) for column in columns])
    return lines, (len(rows), len(columns)) != (len(numbers), len(letters))


def _shown(cell: Any) -> str:
    if not isinstance(cell.value, list):
        is_struck = cell.font and cell.font.strike
        return "" if is_struck else formatted(cell.value, cell.number_format).strip()
    text = ""
    for run in cell.value:
        font = getattr(run, "font", cell.font)
        if not font.strike:
            text += marks.raised(str(run), text) if font.vertAlign == "superscript" else str(run)
    return text.strip()


def _from_value(path: Path, value: object, never_send: Sequence[str]) -> Document:
    """An object gives rows of labels and values, and a table for each list of records in it."""
    value = blanked_record(value, never_send)
    if isinstance(value, dict) and len(value) > 1 and _are_columns(list(value.values())):
        value = [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    fields = dict(_flattened(value, "", keep_tables=True))
    pairs = [[key, text] for key, text in fields.items() if isinstance(text, str)]
    _check_size(path, 2 * len(pairs))
    blocks = [markdown_table([], pairs)] if pairs else []
    for key, records in ((key, x) for key, x in fields.items() if isinstance(x, list)):
        blocks += [marks.heading(key, 1) if key else "", *_records(path, records, never_send)]
    _check_size(path, chars=sum(map(len, blocks)))
    return Document(marks.joined(blocks))


def _are_columns(values: Sequence[object]) -> bool:
    sizes = {len(x) if isinstance(x, list) and not _is_table(x) else 0 for x in values}
    return len(sizes) == 1 and min(sizes) > 1


def _is_table(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict | list) for item in value)


def _records(path: Path, records: list[Any], never_send: Sequence[str]) -> Iterable[str]:
    if all(isinstance(record, list) for record in records):
        _check_size(path, len(records) * max(map(len, records)))
        return sheet_blocks([[Cell(as_text(x) or "") for x in row] for row in records], never_send)
    rows = [row for record in records if (row := dict(_flattened(record, "")))]
    header = list(dict.fromkeys(key for row in rows for key in row))
    _check_size(path, len(rows) * len(header))
    body = [[row.get(key, "") for key in header] for row in rows]
    return [markdown_table(header, body)] if rows else []


def _flattened(value: Any, key: str, *, keep_tables: bool = False) -> Iterator[tuple[str, Any]]:
    """Dotted names and their texts: `fund.fees.1.rate` is in the first item of the list `fees`."""
    if keep_tables and _is_table(value):
        yield key, value
    elif isinstance(value, dict) or _is_table(value):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flattened(
                inner, f"{key}.{name}" if key else str(name), keep_tables=keep_tables
            )
    elif text := "; ".join(
        filter(None, map(as_text, value if isinstance(value, list) else [value]))
    ):
        yield key, text
