"""Finding the labels of rows that hold only figures: beside the table, or in a legend."""

import math
from collections.abc import Sequence

from veracity_assets.documents.pdf.cells import Table, is_value
from veracity_assets.documents.pdf.drawings import Colour
from veracity_assets.documents.pdf.geometry import Line, Rect, around

SAME_COLOUR = 60
"""The greatest distance between two colours, whose channels run from 0 to 255."""


def label_rows(table: Table, text: list[Line], keys: Sequence[tuple[Rect, Colour]]) -> None:
    """Give the table a first column, if every row has one label of its own. Take it from `text`."""
    firsts = [row[0][0] for row in table.rows if row[0] and is_value(row[0][0])]
    has_words = any(not is_value(line) for row in table.rows for cell in row for line in cell)
    if has_words or len(firsts) < max(2, len(table.rows)):
        return
    legend = [(colour, x) for key, colour in keys for x in text if _is_beside(key, x)]
    keyed = [
        [x for key, x in keys if key.is_level_with(row) and _is_left(key, table)] for row in firsts
    ]
    named = [[x for colour, x in legend if any(_is_like(colour, y) for y in row)] for row in keyed]
    if _are_distinct(named):
        named = [names[:1] for names in named]
    else:
        top, bottom = firsts[0].top - firsts[0].height, table.bottom + firsts[0].height
        left = [line for line in text if line.right < table.left and top < line.middle < bottom]
        named = [[x for x in left if abs(x.middle - row.middle) < row.height] for row in firsts]
        is_spaced = table.height > 3 * len(firsts) * firsts[0].height  # unlike text beside it
        if not (is_spaced and all(named) and sum(map(len, named)) == len(left)):
            return
        text[:] = [line for line in text if line not in left]
    table.rows = [[names, *row] for names, row in zip(named, table.rows, strict=True)]
    table.header = table.header and [[], *table.header]
    table.columns = [around(named[0]), *table.columns]


def _are_distinct(named: Sequence[Sequence[Line]]) -> bool:
    texts = [{line.text for line in names} for names in named]
    return all(len(x) == 1 for x in texts) and len(set().union(*texts)) == len(named)


def _is_beside(key: Rect, line: Line) -> bool:
    """A key may have a number on it, which is then the line's first word."""
    is_next = -1.5 * key.width < line.left - key.right < key.width
    return is_next and key.is_level_with(line) and any(map(str.isalpha, line.text))


def _is_left(key: Rect, table: Table) -> bool:
    return 0 < table.left - key.left < 5 * key.width


def _is_like(colour: Colour, other: Colour) -> bool:
    return len(colour) == len(other) == 3 and math.dist(colour, other) < SAME_COLOUR
