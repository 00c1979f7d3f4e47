"""The titles, tables and notes on a sheet, or in a CSV file, as Markdown blocks."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from veracity_assets.documents.layouts.grid import (
    EMPTY,
    Cell,
    count_header_rows,
    is_value,
    table_text,
)
from veracity_assets.documents.never_send import blanked, blanked_record, withheld

Line = list[Cell]
"""A row, with a merged cell at every place that it covers."""
LONGEST_LABEL = 80


def sheet_blocks(lines: Sequence[Line], never_send: Sequence[str]) -> Iterator[str]:
    for table in _tables(lines):
        width = max(len(_filled(line)) for line in table)
        left = min(x.index(cells[0]) for x in table if len(cells := _filled(x)) == width)
        titles = (_is_title(line[left:], width) or not _filled(line[left:]) for line in table)
        start = next((at for at, is_title in enumerate(titles) if not is_title), len(table))
        if width == 1 and len(table) < 3:
            start = len(table)
        yield from (_paragraph(line) for line in table[:start])
        if rows := table[start:]:
            yield _table(rows, never_send)


def _tables(lines: Sequence[Line]) -> list[list[Line]]:
    """After empty rows a table goes on, unless a new header or a note follows."""
    tables: list[list[Line]] = []
    runs = [list(run) for is_filled, run in groupby(lines, lambda x: bool(_filled(x))) if is_filled]
    for at, run in enumerate(runs):
        if tables and not _starts_anew(tables[-1][-1], run, is_last=at == len(runs) - 1):
            tables[-1] += run
        else:
            tables.append(run)
    return tables


def _starts_anew(last: Line, run: Sequence[Line], *, is_last: bool) -> bool:
    wide = [line for line in run if len(_filled(line)) > 1]
    if not wide:
        return is_last and len(_filled(last)) > 1
    has_figures = any(is_value(cell.text) for cell in last)
    is_header = len(wide) > 1 and not any(is_value(cell.text) for cell in wide[0])
    is_marked = all(cell.is_header for cell in _filled(wide[0]))
    is_wider = len(_filled(wide[0])) > len(_filled(last)) and len(_filled(last)) <= 2
    return is_header and (has_figures or is_marked or is_wider)


def _filled(line: Line) -> Line:
    return list({id(cell): cell for cell in line if cell.text}.values())


def _is_title(line: Line, width: int) -> bool:
    """One cell, or a label and its value above a wider table. A header over a group is neither."""
    cells = _filled(line)
    if len(cells) == 2 and cells == line[:2]:
        return width > 3 or (width > 2 and cells[0].text.endswith(":"))
    return len(cells) == 1 < width and (width == 2 or line[0] is cells[0])


def _paragraph(line: Line) -> str:
    texts = [cell.text.strip() for cell in _filled(line)]
    return ": ".join([*(text.rstrip(":") for text in texts[:-1]), texts[-1]]).lstrip("# ")


def _table(lines: Sequence[Line], never_send: Sequence[str]) -> str:
    width = max(map(len, lines))
    columns = zip(*([*line, *[EMPTY] * (width - len(line))] for line in lines), strict=True)
    grid = [list(row) for row in zip(*(x for x in columns if any(c.text for c in x)), strict=True)]
    figures = [sum(is_value(cell.text) for cell in row) for row in grid[:5]]
    if any(figures[2:]) and not figures[1]:
        _spread(grid[0], grid[1])
    is_header = (
        figures[0] * 2 < max([1, *figures[1:]]) or not grid[0][0].text or _counts_up(grid[0])
    )
    if is_header:
        marked = {id(cell): cell._replace(is_header=True) for cell in grid[0]}
        grid[:2] = [[marked.get(id(cell), cell) for cell in row] for row in grid[:2]]
    header_rows = count_header_rows(grid) if is_header else 0
    texts = _without_never_send(
        [[cell.text for cell in row] for row in grid], header_rows, never_send
    )
    return table_text([[*map(Cell, row)] for row in texts], header_rows)


def _counts_up(line: Line) -> bool:
    """Whether columns are numbered, as months or days are."""
    texts = [cell.text for cell in line[1:]]
    return len(texts) > 2 and texts == [str(at + 1) for at in range(len(texts))]


def _spread(header: Line, below: Line) -> None:
    """A CSV file writes a merged header in its first column, and leaves the others empty."""
    for at in range(1, len(header)):
        if not header[at].text and header[at - 1].text and below[at].text and below[at - 1].text:
            header[at] = header[at - 1]


def _without_never_send(
    rows: list[list[str]], header_rows: int, never_send: Sequence[str]
) -> list[list[str]]:
    """Drop a column whose header is on the list, and the rows from one that opens a section."""
    texts = {text for row in rows for text in row if len(text) <= LONGEST_LABEL}
    names = {text for text in texts if blanked_record("", never_send, text) is None}
    labels = {text for text in names if any(withheld(text, never_send))}
    dropped: set[int] = set()
    kept: list[list[str]] = []
    for number, row in enumerate(rows):
        is_header = number < header_rows
        found = [at for at, text in enumerate(row) if text in (names if is_header else labels)]
        if is_header and len(row) > 2:
            dropped.update(found)
        elif found and found[0]:
            dropped.update(found)
            row = row[: found[0]] + [""] * (len(row) - found[0])
        elif found:  # the label stays, so that the section is reported as withheld
            return [*kept, [row[0], *[""] * (len(row) - 1)]]
        kept.append(["" if at in dropped else _blanked(x, never_send) for at, x in enumerate(row)])
    return kept


def _blanked(text: str, never_send: Sequence[str]) -> str:
    """A section inside a cell ends with the cell."""
    return blanked(text, never_send) if len(text) > LONGEST_LABEL or "\n" in text else text
