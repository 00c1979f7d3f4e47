"""Writing a table as a Markdown table: one header row, and every cell in its own column."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from veracity_assets.documents.figures import CURRENCY, MINUS, YEAR, is_figure

MOST_HEADER_ROWS = 6
MAX_CELLS, MAX_CHARS = 2_000_000, 50_000_000
"""Merged cells are repeated, so a few bytes could otherwise ask for any number of them."""
PERIOD = re.compile(
    r"\d{1,2} ?(?:[dwy]|yrs?|mos?|mth|wks?|day)|(?:1|3|6|9|12) ?m"
    r"|\d{1,2} (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)",
    re.I,
)
OPENING_SIGN, CLOSING_SIGN = re.compile(rf"{CURRENCY}\(?|\("), re.compile(r"\) ?%?|% ?\)?")


class Cell(NamedTuple):
    text: str
    rows: int = 1
    columns: int = 1
    is_header: bool = False
    """Whether the file marks it as one, or sets it in bold."""


Grid = list[list[Cell]]
EMPTY = Cell("")


def table_text(rows: Sequence[Sequence[Cell]], header_rows: int | None = None) -> str:
    """`rows` list a merged cell once, as HTML does. Give `header_rows` if the file states it."""
    grid = [row for row in _unmerged(rows) if any(cell.text for cell in row)]
    _join_signs(grid)
    titles = []
    if header_rows is None:
        titles = list(takewhile(_is_one_cell, grid[:-1]))
        grid = _without_spacers(grid[len(titles) :])
        header_rows = count_header_rows(grid)
    columns = zip(*grid[:header_rows], strict=True)
    header = [
        " ".join(text for text, _ in groupby(c.text for c in x) if text.strip("-")) for x in columns
    ]
    body = [_texts(row) for row in grid[header_rows:]]
    above = [row[0].text for row in titles]
    return "\n\n".join([*above, markdown_table(header, body)]) if grid else ""


def markdown_table(header: Sequence[str], body: Sequence[Sequence[str]]) -> str:
    """A table without a header gets an empty one, since Markdown requires the row."""
    width = len(header or body[0])
    lines = [header or [""] * width, ["---"] * width, *body]
    return "\n".join(f"| {' | '.join(map(escaped, line))} |" for line in lines)


def escaped(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _unmerged(rows: Sequence[Sequence[Cell]]) -> Grid:
    """A rectangle in which a merged cell fills every place that it covers."""
    placed: list[dict[int, Cell]] = [{} for _ in rows]
    width = chars = 0
    for at, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in placed[at]:
                column += 1
            if (width := max(width, column + cell.columns)) * len(rows) > MAX_CELLS:
                raise OverflowError(f"a table has over {MAX_CELLS:,} cells, which is the limit")
            chars += (len(cell.text) + 1) * cell.columns * min(cell.rows, len(rows) - at)
            if chars > MAX_CHARS:
                raise OverflowError(f"a table has over {MAX_CHARS:,} characters, the limit")
            cell = cell._replace(text=" ".join(cell.text.split()))
            for covered in placed[at : at + cell.rows]:
                covered |= dict.fromkeys(range(column, column + cell.columns), cell)
            column += cell.columns
    return [[row.get(column, EMPTY) for column in range(width)] for row in placed]


def _join_signs(grid: Grid) -> None:
    """Accounts set "$", "(12" and ")" in three cells, to align the digits. Make them one.

    A column of currencies or units with a header of its own stays apart.
    """

    def is_split(left: str, right: str) -> bool:
        if OPENING_SIGN.fullmatch(left):
            return is_figure(right) or right in MINUS + "\u2014"
        return bool(CLOSING_SIGN.fullmatch(right)) and is_figure(left)

    for at in range(2, len(grid[0]) if grid else 0):
        rows = [x for x in grid if x[at - 1].text and x[at].text and x[at - 1] is not x[at]]
        if all(is_split(row[at - 1].text, row[at].text) for row in rows):
            for row in rows:
                left, right = row[at - 1 : at + 1]
                whole = left._replace(text=left.text + right.text)
                row[:] = [whole if cell is left or cell is right else cell for cell in row]


def _without_spacers(grid: Grid) -> Grid:
    """Drop each column that has no cell of its own, being empty or covered by its neighbour's."""

    def covers(column: Sequence[Cell], other: Sequence[Cell]) -> bool:
        return all(cell is own or not cell.text for own, cell in zip(column, other, strict=True))

    kept: list[Sequence[Cell]] = []
    for column in zip(*grid, strict=True):
        if kept and covers(column, kept[-1]):
            kept[-1] = column
        elif not (kept and covers(kept[-1], column)):
            kept.append(column)
    return [list(row) for row in zip(*kept, strict=True)]


def _is_one_cell(row: Sequence[Cell]) -> bool:
    """Whether the row is a title across the table, or a label for the rows under it."""
    return len(row) > 1 and all(cell is row[0] for cell in row)


def _texts(row: Sequence[Cell]) -> list[str]:
    return [row[0].text, *[""] * (len(row) - 1)] if _is_one_cell(row) else [x.text for x in row]


def count_header_rows(grid: Grid) -> int:
    """The rows marked as headers. Failing that, a first row of labels and those that it spans."""
    top = grid[: min(MOST_HEADER_ROWS, len(grid) - 1)]
    if not top or _is_one_cell(top[0]) or not (_is_marked(top[0]) or _names_columns(grid)):
        return 0
    count = 1
    while count < len(top) and _continues_header(*grid[count - 1 : count + 2]):
        count += 1
    return count


def is_value(text: str) -> bool:
    """A figure that would not head a column, as the period "3 yrs" would."""
    return is_figure(text) and not PERIOD.fullmatch(text)


def _is_marked(row: Sequence[Cell]) -> bool:
    return all(cell.is_header for cell in row if cell.text)


def _names_columns(grid: Grid) -> bool:
    """Two columns are more often labels beside their values, such as "Mayor | Ada Finch"."""
    first = grid[0]
    if any(is_value(cell.text) for cell in first[1:]) or first[0].is_header > first[-1].is_header:
        return False
    return len(first) > 2 or not first[0].text or any(map(_heads_numbers, zip(*grid, strict=True)))


def _heads_numbers(column: Sequence[Cell]) -> bool:
    """Whether words stand over a column of figures or years."""
    label, *values = [column[0].text, *(cell.text for cell in column[1:] if cell.text)]
    numbers = [bool(is_figure(text) or YEAR.fullmatch(text)) for text in values]
    is_like_them = is_value(label) or (YEAR.fullmatch(label) and any(map(YEAR.fullmatch, values)))
    return len(values) > 1 and all(numbers) and not is_like_them


def _continues_header(header: Sequence[Cell], row: Sequence[Cell], below: Sequence[Cell]) -> bool:
    """A bold row of totals does not, nor does a label for the rows under it."""
    if _is_one_cell(row) or not any(cell.text for cell in row[1:]):
        return False
    is_split = any(
        left is right and left.text and row[at].text and row[at + 1].text not in ("", row[at].text)
        for at, (left, right) in enumerate(pairwise(header))
        if at or _is_marked(row)
    )
    if any(is_value(cell.text) for cell in row):
        return is_split and _is_marked(row)
    is_unlabelled = row[0] is header[0] or (
        not row[0].text and any(is_figure(x.text) for x in below)
    )
    return is_split or is_unlabelled or _is_marked(row)
