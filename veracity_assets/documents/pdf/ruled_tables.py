"""Tables with lines around their cells. The lines give the rows and columns, not the alignment."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product

from veracity_assets.documents.layouts.grid import Cell, count_header_rows
from veracity_assets.documents.pdf.cells import Row, Table, is_value
from veracity_assets.documents.pdf.geometry import Line, Rect, around, levels

TOUCHING = 3
"""Rules this many points apart are joined."""
MOST_RULES = 300
"""A page with more in either direction holds a drawing."""
MOST_CELL_LINES = 25
LEAST_FILLED = 0.4
"""A grid with a smaller share of filled cells is a chart's."""

Place = tuple[int, int]
"""A row and a column."""


def ruled_tables(lines: Sequence[Line], rules: Sequence[Rect]) -> tuple[list[Table], list[Line]]:
    """The tables, and the lines that are in none."""
    tables, free = [], list(lines)
    for across, down in _grids(rules):
        box = around([*across, *down])
        inside = {x for x in free if box.holds(x)}
        xs = _distinct([box.left, box.right, *(rule.centre for rule in down)])
        ys = _distinct([box.top, box.bottom, *(rule.middle for rule in across)])
        if len(inside) < 2 or min(len(xs), len(ys)) < 3:
            continue
        rows = _rows([x for x in free if x in inside], xs, ys, _merged(across, down, xs, ys))
        titles = []
        while rows and _is_one_cell(rows[0]):
            titles += rows.pop(0)[0]
        table = _table(rows, xs) if _is_a_table(rows) else None
        if table and (table.header or not _has_labels_above(box, free)):
            tables.append(table)
            free = [*(line for line in free if line not in inside), *titles]
    return tables, free


def _grids(rules: Sequence[Rect]) -> list[tuple[list[Rect], list[Rect]]]:
    """Each group of rules that touch: the horizontal ones, and the vertical ones."""
    across = list(_joined([rule for rule in rules if rule.width > rule.height]))
    down = [*map(_flipped, _joined([_flipped(x) for x in rules if x.width < x.height]))]
    if max(len(across), len(down)) > MOST_RULES:
        return []
    grids: list[tuple[set[Rect], list[Rect]]] = []
    for rule in down:
        crossed, uprights = {x for x in across if _touch(rule, x)}, [rule]
        for grid in [grid for grid in grids if grid[0] & crossed]:
            grids.remove(grid)
            crossed, uprights = crossed | grid[0], uprights + grid[1]
        grids += [(crossed, uprights)] if crossed else []
    return [(list(crossed), uprights) for crossed, uprights in grids]


def _joined(across: Sequence[Rect]) -> Iterator[Rect]:
    """A rule is often drawn in pieces, one for each cell."""
    ys = _distinct([rule.middle for rule in across])
    placed = sorted((ys[bisect(ys, x.middle) - 1], x.left, x.right) for x in across)
    last = None
    for y, left, right in placed:
        if last and last.top == y and left <= last.right + TOUCHING:
            last.right = max(last.right, right)
        else:
            yield from [last] if last else []
            last = Rect(left, y, right, y)
    yield from [last] if last else []


def _flipped(rule: Rect) -> Rect:
    return Rect(rule.top, rule.left, rule.bottom, rule.right)


def _touch(down: Rect, across: Rect) -> bool:
    return (
        across.left - TOUCHING <= down.left <= across.right + TOUCHING
        and down.top - TOUCHING <= across.top <= down.bottom + TOUCHING
    )


def _distinct(positions: Sequence[float]) -> list[float]:
    kept: list[float] = []
    for position in sorted(positions):
        kept += [position] if not kept or position - kept[-1] > TOUCHING else []
    return kept


def _merged(
    across: Sequence[Rect], down: Sequence[Rect], xs: Sequence[float], ys: Sequence[float]
) -> dict[Place, Place]:
    """For each place, the first place of its cell. Places with no rule between are one cell."""
    above = [[rule for rule in across if 0 <= rule.top - y <= TOUCHING] for y in ys]
    beside = [[rule for rule in down if 0 <= rule.left - x <= TOUCHING] for x in xs]
    first: dict[Place, Place] = {}
    for row, column in product(range(len(ys) - 1), range(len(xs) - 1)):
        x, y = (xs[column] + xs[column + 1]) / 2, (ys[row] + ys[row + 1]) / 2
        if column and not any(rule.top < y < rule.bottom for rule in beside[column]):
            first[row, column] = first[row, column - 1]
        elif row and not any(rule.left < x < rule.right for rule in above[row]):
            first[row, column] = first[row - 1, column]
        else:
            first[row, column] = row, column
    return first


def _rows(
    lines: Sequence[Line], xs: Sequence[float], ys: Sequence[float], first: dict[Place, Place]
) -> list[Row]:
    """The rows that have text. A merged cell is the same list at each place that it covers."""
    cells: defaultdict[Place, list[Line]] = defaultdict(list)
    inner_xs, inner_ys = xs[1:-1], ys[1:-1]
    for line in (line for level in levels(lines) for line in level):
        row = bisect(inner_ys, line.middle)
        places = {word: first[row, bisect(inner_xs, word.centre)] for word in line.words}
        for place, words in groupby(line.words, places.__getitem__):
            cells[place].append(line.having(list(words)))
    rows = ([cells[first[y, x]] for x in range(len(xs) - 1)] for y in range(len(ys) - 1))
    return [row for row in rows if any(row)]


def _is_one_cell(row: Row) -> bool:
    return all(cell is row[0] for cell in row)


def _is_a_table(rows: Sequence[Row]) -> bool:
    """Not a chart, nor panels of text, nor a table in which only groups of rows are ruled."""
    cells = [cell for row in rows for cell in row]
    filled = [cell for cell in cells if cell]
    if len(rows) < 2 or len(filled) < LEAST_FILLED * len(cells):
        return False
    if len(rows) == 2 and all(len(cell) > 1 for cell in rows[1]):
        return False
    return not any(
        sum(map(is_value, cell)) > 1
        or len(cell) > MOST_CELL_LINES
        or cell[0].height > 1.15 * cell[-1].height
        for cell in filled
    )


def _has_labels_above(box: Rect, lines: Sequence[Line]) -> bool:
    """A header may stand outside the rules. Such a table is left to be found by its alignment."""
    above = (x for x in lines if 0 < box.top - x.middle < 2 * x.height and x.shared_width(box) > 0)
    return any(len(level) > 1 for level in levels(above))


def _table(rows: list[Row], xs: Sequence[float]) -> Table:
    texts = {
        id(cell): Cell(" ".join(x.text for x in cell), is_header=bool(cell and cell[0].is_bold))
        for row in rows
        for cell in row
    }
    count = count_header_rows([[texts[id(cell)] for cell in row] for row in rows])
    header = [
        list(dict.fromkeys(line for cell in column for line in cell))
        for column in zip(*rows[:count], strict=True)
    ]
    body = [[x[0], *([] for _ in x[1:])] if _is_one_cell(x) else x for x in rows[count:]]
    lines = [line for row in rows for cell in row for line in cell]
    columns = [Rect(left, 0, right, 0) for left, right in pairwise(xs)]
    return Table(*around(lines).edges, columns, header, body, lines[0].page)
