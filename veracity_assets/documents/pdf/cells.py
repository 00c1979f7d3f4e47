"""The header, rows and columns of a table whose lines have been found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from veracity_assets.documents.figures import is_figure
from veracity_assets.documents.pdf.geometry import Line, Rect, Word, around

Level = list[Line]
"""Cells' lines that stand side by side."""
Row = list[list[Line]]
"""For each column, the lines of its cell."""
NO_VALUE = re.compile(r"[-\u2013\u2014]|(?:n/?a|nil)(?:\[\^\w+\])*", re.I)
MOST_HEADER_LINES = 7


@dataclass(eq=False)
class Table(Rect):
    columns: list[Rect]
    header: Row
    """Empty if it has none."""
    rows: list[Row]
    page: int


def is_value(cell: Line | Word) -> bool:
    return is_figure(cell.text) or bool(NO_VALUE.fullmatch(cell.text))


def has_figure(level: Level) -> bool:
    return any(map(is_value, level[1:]))


def table_of(every: Sequence[Level]) -> Table | None:
    count = _header_lines(every)
    header, body = every[:count], every[count:]
    full = [level for level in body if len(level) > 1]
    if len(full) + bool(header) < 2 or not full:
        return None
    if any(_collide(x, y) for upper, lower in pairwise(every) for x in upper for y in lower):
        return None  # a formula
    columns = _columns(full, header[-1] if header else [])
    if len(columns) < 2:
        return None
    box = around(cell for level in every for cell in level)
    rows = _rows([_by_column(level, columns) for level in body])
    stubs = int(not all(row[0] and is_value(row[0][0]) for row in rows))
    return Table(*box.edges, columns, _header(header, columns, stubs), rows, every[0][0].page)


def as_key_facts(tables: list[Table]) -> list[Table]:
    """A grid with each value under its own label looks like several tables of one row."""
    if len(tables) < 3 or not all(x.header and all(x.header) and len(x.rows) < 2 for x in tables):
        return tables
    rows = [[*pair] for x in tables for pair in zip(x.header, x.rows[0], strict=True)]
    return [Table(*around(tables).edges, tables[0].columns[:2], [], rows, tables[0].page)]


def _collide(cell: Line, below: Line) -> bool:
    return cell.shared_width(below) > 1 and cell.bottom - below.top > 0.3 * cell.height


def _header_lines(every: Sequence[Level]) -> int:
    """The lines above the first figure; in a table of words, those in bold or else the first."""
    top = every[: min(MOST_HEADER_LINES, len(every) - 1)]
    left = min(level[0].right for level in every)
    count = next((at for at, level in enumerate(top) if has_figure(level)), len(top))
    bold = next((at for at, x in enumerate(top[:count]) if not x[-1].is_bold), count)
    if any(len(level) > 1 for level in top[:bold]):
        count = bold
    elif max(map(len, every)) == 2 and every[0][0].left < left:
        return int(count == 1 and len(every) > 2 and all(map(has_figure, every[1:])))
    elif (
        not any(map(has_figure, every))
        or sum(len(x) > 1 and x[0].left < left for x in top[:count]) > 1
    ):
        count = min(count, 1)
    while count and len(every[count - 1]) == 1:  # the first row's label, or its wrapped cell?
        (line,), above = every[count - 1], every[max(0, count - 2)][-1]
        is_apart = every[count][0].middle - line.middle > 0.8 * line.height
        if line.left > left and is_apart and line.is_bold == above.is_bold:
            break
        count -= 1
    return count


def _columns(body: Sequence[Level], header: Level) -> list[Rect]:
    """Where cells stand over one another, leaving out those that run across others."""
    fullest = sorted(body, key=len, reverse=True)[:8]

    def runs_across(cell: Line) -> bool:
        covered = [sum(cell.shared_width(x) > 0 for x in level) for level in fullest]
        return sum(count > 1 for count in covered) >= min(2, len(body) - (cell not in header)) > 0

    groups: list[list[Line]] = []
    cells = [cell for level in [*body, header] for cell in level if not runs_across(cell)]
    for cell in sorted(cells, key=lambda cell: cell.left):
        if groups and cell.left < max(other.right for other in groups[-1]):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    # A header may be set left over figures that are set right.
    for group, following in reversed([*pairwise(groups)]):
        kinds = [{cell in header for cell in cells} for cells in (group, following)]
        if kinds in ([{True}, {False}], [{False}, {True}]):
            group += following
            groups.remove(following)
    return [around(group) for group in groups]


def _nearest(cell: Rect, columns: Sequence[Rect]) -> int:
    return max(range(len(columns)), key=lambda at: cell.shared_width(columns[at]))


def _by_column(level: Level, columns: Sequence[Rect]) -> Row:
    """A label that runs on into an empty column stays in its own."""
    row: Row = [[] for _ in columns]
    for cell in level:
        under = [at for at, column in enumerate(columns) if cell.shared_width(column) > 0]
        last = cell.words[-1]
        if len(under) > 1 and len(cell.words) > 1 and is_value(last):
            row[_nearest(last, columns)].append(cell.having([last]))
            cell = cell.having(cell.words[:-1])
        under = [at for at in under if not row[at]] or under
        row[under[0] if under else _nearest(cell, columns)].append(cell)
    return row


def _header(header: Sequence[Level], columns: Sequence[Rect], stubs: int) -> Row:
    """`stubs` is 1 if the first column has the rows' labels, since no header spans that."""
    labels: Row = [[] for _ in columns]
    for level in reversed(header):
        over_values = [
            x for x in level if _nearest(x, columns) >= stubs or x.shared_width(columns[1]) > 0
        ]
        labels[0][:0] = [cell for cell in level if cell not in over_values]
        widened = [around([x, *label[-2:]]) for x, label in zip(columns, labels, strict=True)]
        is_apart = all(x.right < y.left for x, y in pairwise(widened))
        extents = (widened if is_apart else columns)[stubs:]
        for at, cell in _headed(over_values, extents, labels[stubs:]):
            label = labels[at + stubs]
            label.insert(sum(map(cell.is_level_with, label)), cell)
    return labels if header else []


def _headed(level: Level, columns: Sequence[Rect], below: Row) -> list[tuple[int, Line]]:
    """Each column that a line of the header names. A label may span several."""
    under = [[at for at, x in enumerate(columns) if cell.shared_width(x) > 0] for cell in level]
    if not level or not any(below):
        return [x for cell, ats in zip(level, under, strict=True) for x in _cut(cell, ats, columns)]
    size, rest = divmod(len(columns), len(level))
    subheaders = [" ".join(line.text for line in label[-2:]) for label in below]
    repeats = size > 1 and not rest and subheaders[:size] * len(level) == subheaders
    if repeats and len(set(subheaders)) > 1 and len(level) > 1:
        return [(at, level[at // size]) for at in range(len(columns))]
    nearest = [(_nearest(cell, columns), cell) for cell in level]
    if all(len(ats) < 2 for ats in under) and all(
        not below[at] or _is_aligned(cell, below[at][0]) for at, cell in nearest
    ):
        return nearest
    found: list[tuple[int, Line]] = []
    for cell, following in zip(level, [*under[1:], []], strict=True):
        first = found[-1][0] + 1 if found else 0
        span = _centred(cell, columns, range(first, min(following, default=len(columns))))
        found += [(at, cell) for at in span]
    return found


def _is_aligned(line: Line, below: Line) -> bool:
    """As the lines of one wrapped label are."""
    offsets = line.left - below.left, line.centre - below.centre, line.right - below.right
    return min(map(abs, offsets)) < 0.7 * line.height


def _centred(cell: Line, columns: Sequence[Rect], room: range) -> range:
    """The most columns in whose middle the label stands."""
    nearest = _nearest(cell, columns)
    spans = [range(a, b + 1) for a in room for b in room if a <= nearest <= b]

    def offset(span: range) -> float:
        return abs(around(columns[at] for at in span).centre - cell.centre)

    slack = 0.45 * around(columns).width / len(columns)
    touched = [at for at in room if cell.shared_width(columns[at]) > 0] or [nearest]
    centred = [span for span in spans if offset(span) < slack]
    return max(centred, key=len, default=range(touched[0], touched[-1] + 1))


def _cut(cell: Line, under: Sequence[int], columns: Sequence[Rect]) -> list[tuple[int, Line]]:
    """The lowest labels of a tight header run together: each word goes to its own column."""
    words = {at: [x for x in cell.words if _nearest(x, columns) == at] for at in under}
    if len(under) > 1 and all(words.values()):
        return [(at, cell.having(words[at])) for at in under]
    return [(at, cell) for at in under or [_nearest(cell, columns)]]


def _rows(lines: Sequence[Row]) -> list[Row]:
    """Join the lines of wrapped cells to the line that has their row's values."""
    full = [line for line in lines if _has_value(line) or _starts_a_row(line)] or [lines[0]]
    if all(_is_drawn_within(*pair) for pair in pairwise(reversed(full))) and (
        len(full) > 3 or sum(map(_has_value, full)) > 1
    ):  # it is drawn column by column, so the order says nothing of its rows
        for order, part in enumerate(part for line in lines for part in _flat(line)):
            part.order = order
    rows = full[:1]
    for line in full[1:]:
        rows += [line] if _has_value(line) or not _is_drawn_within(line, rows[-1]) else []
    margin = max((cell.right for line in lines for cell in line[0]), default=0)
    owner: dict[int, Row] = {}
    for at, line in reversed([*enumerate(lines)]):
        above = next((x for x in reversed(lines[:at]) if x in rows), None)
        below = next((x for x in lines[at + 1 :] if x in rows), None)
        if line in rows:
            owner[at] = line
        elif any(line[1:]) or (above and _wraps_under(above, line, below)):
            owner[at] = _nearer(line, above, below)
        elif at + 1 in owner and _runs_on(line[0][-1], lines[at + 1], margin):
            owner[at] = owner[at + 1]
        else:
            owner[at] = line
    joined: dict[int, Row] = {}
    for at, line in enumerate(lines):
        row = joined.setdefault(id(owner[at]), [[] for _ in line])
        for cell, more in zip(row, line, strict=True):
            cell += more
    return list(joined.values())


def _flat(line: Row) -> list[Line]:
    return [cell for column in line for cell in column]


def _has_value(line: Row) -> bool:
    return any(map(is_value, _flat(line[1:])))


def _starts_a_row(line: Row) -> bool:
    return bool(line[0] and any(line[1:])) and not line[0][0].text[0].islower()


def _wraps_under(row: Row, line: Row, below: Row | None) -> bool:
    """Whether a lone label is the second line of the label above."""
    if below and not below[0]:
        return False
    next_goes_on = bool(below and below[0][0].text[0].islower())
    return _is_drawn_within(line, row) or (line[0][0].text[0].islower() and not next_goes_on)


def _is_drawn_within(line: Row, row: Row) -> bool:
    return _flat(row)[0].order < _flat(line)[0].order < _flat(row)[-1].order


def _nearer(line: Row, above: Row | None, below: Row | None) -> Row:
    if not (above and below):
        return above or below or line
    cell, upper, lower = _flat(line)[0], _flat(above)[0], _flat(below)[0]
    is_centred = lower.middle - cell.middle < 0.8 * min(cell.height, cell.middle - upper.middle)
    return below if is_centred or cell.order > lower.order else above


def _runs_on(label: Line, following: Row, margin: float) -> bool:
    """Whether a lone label is the first line of the next one, and no heading of a group of rows."""
    if not following[0]:
        return True
    rest = following[0][0]
    had_room = label.right + rest.words[0].width + 0.3 * rest.height < margin
    is_open = label.is_bold == rest.is_bold and not label.text.endswith(":")
    is_hanging = rest.left > label.left + 2 and rest.text[0] == "("
    return rest.text[0].islower() or is_hanging or (is_open and not had_room)
