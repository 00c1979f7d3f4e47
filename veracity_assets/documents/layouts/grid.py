"""Writing a table as a Markdown table: one header row, and every cell in its own column."""

from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from veracity_assets.documents.figures import is_figure

MOST_HEADER_ROWS = 6
MAX_CELLS = 2_000_000
"""Merged cells are repeated, so a few bytes could otherwise ask for any number of them."""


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
    if header_rows is None:
        titles = list(takewhile(_is_one_cell, grid[:-1]))
        grid = grid[len(titles) :]
        header_rows = _header_rows(grid)
    else:
        titles = []
    columns = zip(*grid[:header_rows], strict=True)
    header = [" ".join(text for text, _ in groupby(c.text for c in x) if text) for x in columns]
    body = [_texts(row) for row in grid[header_rows:]]
    above = [next(cell.text for cell in row if cell.text) for row in titles]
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
    width = 0
    for at, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in placed[at]:
                column += 1
            if (width := max(width, column + cell.columns)) * len(rows) > MAX_CELLS:
                raise OverflowError(f"a table has over {MAX_CELLS:,} cells, which is the limit")
            cell = cell._replace(text=" ".join(cell.text.split()))
            for covered in placed[at : at + cell.rows]:
                covered |= dict.fromkeys(range(column, column + cell.columns), cell)
            column += cell.columns
    return [[row.get(column, EMPTY) for column in range(width)] for row in placed]


def _is_one_cell(row: Sequence[Cell]) -> bool:
    """Whether the row is a title across the table, or a label for the rows under it."""
    return len(row) > 1 and all(cell is row[0] for cell in row)


def _texts(row: Sequence[Cell]) -> list[str]:
    return [row[0].text, *[""] * (len(row) - 1)] if _is_one_cell(row) else [x.text for x in row]


def _header_rows(grid: Grid) -> int:
    """The rows marked as headers. Failing that, a first row of labels and those that it spans."""
    top = grid[: min(MOST_HEADER_ROWS, len(grid) - 1)]
    marked = takewhile(lambda row: all(x.is_header for x in row if x.text), top)
    count = len(list(takewhile(lambda row: not _is_one_cell(row), marked)))
    if not count and top and _names_columns(grid):
        count = 1
    while 0 < count < len(top) and _has_subheaders(grid[count - 1], grid[count]):
        count += 1
    return count


def _names_columns(grid: Grid) -> bool:
    """Two columns are more often labels beside their values, such as "Mayor | Ada Finch"."""
    first, *others = grid
    if any(is_figure(cell.text) for cell in first[1:]) or first[0].is_header > first[-1].is_header:
        return False
    values = [row[-1].text for row in others if row[-1].text]
    return len(first) > 2 or not first[0].text or (len(values) > 1 and all(map(is_figure, values)))


def _has_subheaders(header: Sequence[Cell], below: Sequence[Cell]) -> bool:
    is_spanning = any(cell.columns > 1 and cell.text for cell in header[1:])
    is_unlabelled = not below[0].text or below[0] is header[0]
    return (is_spanning or is_unlabelled) and not any(is_figure(cell.text) for cell in below)
