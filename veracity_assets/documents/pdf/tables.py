"""Finding the tables among a page's lines. `cells` then finds their rows and columns."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import fmean, median

from veracity_assets.documents.figures import YEAR
from veracity_assets.documents.pdf.cells import (
    MOST_HEADER_LINES,
    Level,
    Table,
    as_key_facts,
    has_figure,
    is_value,
    table_of,
)
from veracity_assets.documents.pdf.geometry import Line, Rect, Word, around, levels

MARKER = re.compile(r"[^\w\s]|\(?(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[ivx]{1,4})[.)]?|(?:\[\^\w+\])+")
"""A bullet, a paragraph's number or a note's mark."""
CURRENCY_SIGNS = set("$\u00a3\u20ac\u00a5")
DRAWN_TOGETHER = 12
"""The most lines that are drawn between a cell's first line and the next cell."""
FAR, NEAR = 4, 1.2
LARGER = 1.1
"""These three are multiples of the font's height."""
WORDS_OF_PROSE = 4.5
TOP_MARGIN = 30
"""In points."""
MOST_LINES = 3000
"""A page with more is a map or a plot, and would take minutes to search for tables."""


def tables_and_text(lines: Sequence[Line]) -> tuple[list[Table], list[Line]]:
    """The tables, and the lines that are in none."""
    if len(lines) > MOST_LINES:
        return [], list(lines)
    space, margins = _usual_space(lines), _in_margins(levels(lines))
    lines = [line for line in lines if line not in margins]
    rows = [_with_marker_joined(_with_signs_joined(row)) for row in _rows(lines)]
    rows = [[cell for line in row for cell in _split(line, math.inf)] for row in rows]
    free = [line for row in rows for line in row]
    rows = [row for row in rows if len(row) > 1]
    cells = {line: _split(line, space) for line in free}
    tables: list[Table] = []
    while rows:
        inside = _region(rows, free, cells)
        rows = [row for row in rows[1:] if not inside.intersection(row)]
        cut = {cell: line for line in free if line in inside for cell in cells[line]}
        for half in _halves(list(cut)):
            parts = [part for part in _parts(levels(half)) if not _is_prose(part)]
            found = [(table, part) for part in parts if (table := table_of(part))]
            tables += as_key_facts([table for table, _ in found])
            taken = {cut[cell] for _, part in found for level in part for cell in level}
            free = [line for line in free if line not in taken]
    return tables, [*free, *margins]


def _in_margins(every: Sequence[Level]) -> Level:
    """A page's header and its footer in small type, which a table may run right up to."""
    if len(every) < 3:
        return []
    is_header = 0 < every[0][0].bottom < TOP_MARGIN and every[0][0].height < every[1][0].height
    is_footer = LARGER * max(x.height for x in every[-1]) < min(x.height for x in every[-2])
    return [*every[0] * is_header, *every[-1] * is_footer]


def _rows(lines: Sequence[Line]) -> Iterator[Level]:
    """Lines side by side that belong together, unlike those of a sidebar and the text beside it."""
    drawn = {line.order: line for line in lines}
    for level in levels(lines):
        row = level[:1]
        for before, line in pairwise(level):
            is_drawn_next = 0 < line.order - before.order <= DRAWN_TOGETHER
            is_its_bullet = MARKER.fullmatch(before.text) and line.left - before.right < line.height
            is_next_cell = is_drawn_next and _nothing_far_between(before, line, drawn)
            if not (is_its_bullet or is_next_cell or _is_lone_figure(before, line, drawn)):
                yield row
                row = []
            row.append(line)
        yield row


def _nothing_far_between(before: Line, line: Line, drawn: Mapping[int, Line]) -> bool:
    """Between two cells only their other lines are drawn, and no other row."""
    between = [drawn[at] for at in range(before.order + 1, line.order) if at in drawn]
    return all(abs(x.middle - line.middle) < 2 * FAR * line.height for x in between) and not any(
        map(is_value, between)
    )


def _is_lone_figure(before: Line, line: Line, drawn: Mapping[int, Line]) -> bool:
    """Some tables are drawn column by column. Their figures still share a row's baseline."""
    is_alike = abs(line.bottom - before.bottom) + abs(line.height - before.height) < 0.1
    if not (is_alike and is_value(line) and len(before.words) < 2 * WORDS_OF_PROSE):
        return False
    return not any(
        drawn[at].is_level_with(line) for at in drawn.keys() & {line.order - 1, line.order + 1}
    )


def _with_signs_joined(row: Level) -> Level:
    """Accounts set a currency's sign at the far left of its cell, next to the figure before."""
    joined: Level = []
    sign: list[Word] = []
    for line, following in zip(row, [*row[1:], None], strict=True):
        words = [*sign, *line.words]
        is_its_sign = (
            following and is_value(following.words[0]) and words[-1].text in CURRENCY_SIGNS
        )
        sign = [words.pop()] if is_its_sign else []
        joined += [line if words == line.words else line.having(words)] if words else []
    return joined


def _with_marker_joined(row: Level) -> Level:
    if row[2:] and row[0].text == "\u2022":
        return row[1:]
    if len(row) == 2 and MARKER.fullmatch(row[0].text) and not is_value(row[1]):
        gap, is_short = (
            (row[1].left - row[0].right) / row[1].height,
            len(row[1].words) < WORDS_OF_PROSE,
        )
        if gap < (1 if row[0].text.isalnum() and is_short else FAR):
            return [row[1].having([*row[0].words, *row[1].words])]
    return row


def _usual_space(lines: Sequence[Line]) -> float:
    """The page's space between words, as a share of the font's height."""
    gaps = [
        (word.left - before.right) / line.height
        for line in lines
        for before, word in pairwise(line.words)
        if line.height and before.text.isalpha() and word.text.islower()
    ]
    return max(0.2, median(gaps or [0.25]))


def _split(line: Line, usual_space: float) -> list[Line]:
    """A line's cells, in a table so tight that little more than a space parts them."""
    cells = [[line.words[0]]]
    for before, word in pairwise(line.words):
        is_wide = (gap := word.left - before.right) > 1.8 * usual_space * line.height
        is_one_number = re.fullmatch(r"\W?\d{1,3} \d{3}\b.*", f"{before.text} {word.text}")
        has_dash = not all(any(map(str.isalnum, x.text)) for x in (before, word))
        is_listed = before.text[-1] in ",;" or (has_dash and gap < 0.7 * line.height)
        follows_a_number = is_value(before) or YEAR.fullmatch(before.text)
        are_figures = follows_a_number and is_value(word) and not (is_one_number or is_listed)
        if (
            are_figures or is_wide or (is_value(before) and word.text in CURRENCY_SIGNS)
        ) and before.text not in CURRENCY_SIGNS:
            cells.append([])
        cells[-1].append(word)
    return [line.having(words) for words in cells] if cells[1:] else [line]


def _region(rows: Sequence[Level], free: Sequence[Line], cut: Mapping[Line, Level]) -> set[Line]:
    """The lines of the table that has the first row."""
    taken = [rows[0]]
    box, cells = around(rows[0]), [cell for line in free for cell in cut[line]]
    for row in rows[1:]:
        if box.shared_width(place := around(row)) > 0.5 * min(box.width, place.width):
            if not _continues(taken[-1], row, around([box, place]), cells):
                break
            taken.append(row)
            box = around([box, place])
    if len(taken) == 1 and not has_figure(taken[0]):
        return set(taken[0])
    within = levels(line for line in free if box.left <= line.centre <= box.right)
    inside = [
        at for at, x in enumerate(within) if any(box.top <= y.middle <= box.bottom for y in x)
    ]
    first, last = (inside[0], inside[-1]) if inside else (0, -1)
    second_column = min((x[1].left for x in taken if len(x) > 1), default=box.right)
    stub = Rect(box.left, 0, (box.left + second_column) / 2, 0)
    split = [[cell for line in level for cell in cut[line]] for level in within]
    while first and _is_part(split[first - 1], within[first], taken[0], stub):
        first -= 1
    while 0 <= last < len(within) - 1 and _is_part(within[last + 1], within[last], taken[-1], stub):
        last += 1
    return {line for level in within[first : last + 1] for line in level}


def _continues(above: Level, row: Level, box: Rect, free: Sequence[Line]) -> bool:
    """Whether only labels and wrapped cells stand between two rows, and no wide gap."""
    top, bottom, height = above[0].middle, row[0].middle, max(above[0].height, row[0].height)
    between = [x for x in free if top < x.middle < bottom and x.shared_width(box) > 0]
    between = [x for x in between if not any(x.order == y.order for y in (*above, *row))]
    for line in between:
        is_across = line.left < row[0].centre and line.shared_width(around(row[1:] or row)) > 0
        if line.height > LARGER * height or (is_across and len(row) > 1):
            return False
    is_elsewhere = above[0].right < row[0].left and all(row[0].shared_width(x) <= 0 for x in above)
    if is_elsewhere and bottom - top > 2.5 * height:
        return False
    is_aligned = len(row) > 2 and all(any(x.shared_width(y) > 0 for y in above) for x in row[1:])
    steps = pairwise(sorted([top, bottom, *(line.middle for line in between)]))
    return all(lower - upper < (2 * FAR if is_aligned else FAR) * height for upper, lower in steps)


def _is_part(level: Level, neighbour: Level, row: Level, stub: Rect) -> bool:
    """Whether lines just outside the outermost `row` are its header, or its wrapped cells."""
    if abs(level[0].middle - neighbour[0].middle) > (1 + NEAR) * neighbour[0].height:
        return False
    if level[0].height > LARGER * max(line.height for line in row):
        return False
    if level[0].middle < row[0].middle and row[0].text[0].islower():
        return len(row) > 1 and level[0].right < row[1].left
    is_drawn_within = row[0].order < level[0].order < row[-1].order
    names_columns = len(level) >= max(3, len(row) - 1) and level[0].middle < row[0].middle
    return is_drawn_within or names_columns or level[0].left > stub.right


def _halves(cells: list[Line]) -> list[list[Line]]:
    """A long list may be set as two tables side by side, each under the same header."""
    for level in levels(cells)[:MOST_HEADER_LINES]:
        texts, half = [cell.text for cell in level], len(level) // 2
        if (
            half > 1
            and texts[:half] == texts[half:]
            and level[0].left < around(cells).left + level[0].height
        ):
            edge = (level[half - 1].right + level[half].left) / 2
            return [[x for x in cells if x.centre < edge], [x for x in cells if x.centre >= edge]]
    return [cells]


def _parts(every: Sequence[Level]) -> Iterator[list[Level]]:
    """Tables that stand right under one another. Each new header starts one."""
    part: list[Level] = []
    left = min((level[0].left for level in every), default=0)
    for at, level in enumerate(every):
        if _is_caption(level, every[max(0, at - 1)], every[at + 1 : at + 2], left):
            yield from [part] if part else []
            part = []
            continue
        if not any(map(is_value, level)) and _is_header(level, part):
            yield part
            part = []
        part.append(level)
    yield from [part] if part else []


def _is_caption(level: Level, above: Level, below: Sequence[Level], left: float) -> bool:
    """A line of its own over a header: at the left edge, or plain over a bold one."""
    if len(level) > 1 or not below or len(below[0]) < 2 or has_figure(below[0]):
        return False
    line = level[0]
    is_apart = all(
        abs(x[0].middle - line.middle) > line.height for x in (above, below[0]) if x is not level
    )
    is_a_header = below[0][0].left > line.left + line.height or below[0][-1].is_bold
    is_lighter = above is level and not line.is_bold and all(x.is_bold for x in below[0])
    return (
        is_apart
        and is_a_header
        and (line.left < left + line.height or is_lighter)
        and line.text[0].isupper()
        and line.order not in range(above[0].order + 1, above[-1].order)
    )


def _is_header(level: Level, above: Sequence[Level]) -> bool:
    if not (body := [x for x in above if has_figure(x) or (len(x) > 1 and not x[-1].is_bold)]):
        return False
    figures = [cell for row in body for cell in row[1:] if is_value(cell)]
    is_unlabelled = level[0].left > min(row[0].right for row in body)
    if is_unlabelled and any(x.shared_width(y) > 0 for x in level for y in figures):
        return not any(cell.text[0].islower() for cell in level)
    return len(level) > 1 and all(cell.is_bold for cell in level)


def _is_prose(part: Sequence[Level]) -> bool:
    """Columns of running text, drawn line by line across the page."""
    columns = [[level[at] for level in part if len(level) > 1] for at in (0, -1)]
    return bool(columns[0]) and all(
        fmean(len(line.words) for line in column) >= WORDS_OF_PROSE
        and fmean(line.text[0].islower() for line in column) >= 0.3
        for column in columns
    )
