"""Putting a page's lines and tables in reading order: down each column in turn."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from veracity_assets.documents.pdf.cells import Table
from veracity_assets.documents.pdf.geometry import Line, R, Rect, around, levels

NARROWEST_GUTTER = 4
CLOSE, FAR = 12, 45
"""In points: a column may start this much above the others, and all end at a gap this tall."""


class Columns(NamedTuple):
    """Bands with a gutter through them."""

    first: int
    end: int
    gutter: Rect


@dataclass(eq=False)
class Stack(Rect):
    """Lines drawn one after another, each right under the last. Nothing is read between them."""

    lines: list[Line]


def stacks(lines: Sequence[Line]) -> list[Stack]:
    runs: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.order):
        if not runs or not _is_stacked(runs[-1], line):
            runs.append([])
        runs[-1].append(line)
    return [Stack(*around(run).edges, run) for run in runs]


def _is_stacked(run: Sequence[Line], line: Line) -> bool:
    above = run[-1]
    if line.is_level_with(above):
        return line.order == above.order or 0 < line.left - above.right < line.height
    is_next = (
        0 < line.bottom - above.bottom < 1.6 * line.height and abs(line.height - above.height) < 1.5
    )
    return is_next and min(abs(line.left - x.left) for x in run[-3:]) < 3 * line.height


def in_reading_order(items: Sequence[Stack | Table]) -> Iterator[Stack | Table]:
    """Cut the page across into bands, and the longest run of bands with a gutter into columns."""
    bands = _bands(items)
    runs = (run for at, band in enumerate(bands) for x in _gaps(band) for run in _run(bands, at, x))
    longest = max(runs, key=lambda run: sum(map(len, bands[run.first : run.end])), default=None)
    if not longest:
        yield from (item for band in bands for item in _across(band))
        return
    end = longest.first + _own_bands(bands[longest.first : longest.end], longest.gutter)
    inside = [item for band in bands[longest.first : end] for item in band]
    for part in (
        [item for band in bands[: longest.first] for item in band],
        [item for item in inside if item.centre < longest.gutter.centre],
        [item for item in inside if item.centre >= longest.gutter.centre],
        [item for band in bands[end:] for item in band],
    ):
        yield from in_reading_order(part)


def _own_bands(bands: Sequence[Sequence[Stack | Table]], gutter: Rect) -> int:
    """Short lines under both columns leave the gutter open too, but are drawn after them."""
    count = max(at for at, x in enumerate(bands, 1) if any(y.centre >= gutter.centre for y in x))
    items = sorted((item for band in bands for item in band), key=_order)
    below = {item for band in bands[count:] for item in band}
    parts = [2 if item in below else int(item.centre >= gutter.centre) for item in items]
    return count if parts == sorted(parts) else len(bands)


def _order(item: Stack | Table) -> int:
    lines = item.lines if isinstance(item, Stack) else (x for cell in item.rows[0] for x in cell)
    return min((line.order for line in lines), default=0)


def _run(bands: Sequence[Sequence[Rect]], at: int, gutter: Rect) -> Iterator[Columns]:
    """The bands around this one that leave its gap open, if they are more than one line."""
    first, end = at, at + 1
    while end < len(bands) and _space(bands[end - 1], bands[end]) < FAR:
        if not (narrower := _left_open(gutter, bands[end])):
            break
        gutter, end = narrower, end + 1
    while first and _space(bands[first - 1], bands[first]) < CLOSE:
        if not (narrower := _left_open(gutter, bands[first - 1])):
            break
        gutter, first = narrower, first - 1
    sides = [{x.centre < gutter.centre for x in band} for band in bands[first:end]]
    is_tall = around(bands[at]).height > 2 * CLOSE
    if is_tall or sides.count({True, False}) > 1:
        yield Columns(first, end, gutter)


def _bands(items: Sequence[R]) -> list[list[R]]:
    """Groups with clear space across the page between them. Lines may overlap a little."""
    bands: list[list[R]] = []
    bottom = 0.0
    for item in sorted(items, key=lambda item: item.top):
        if not bands or item.top >= bottom - min(3, 0.3 * item.height):
            bands.append([])
            bottom = item.bottom
        bands[-1].append(item)
        bottom = max(bottom, item.bottom)
    return bands


def _gaps(items: Sequence[Rect]) -> Iterator[Rect]:
    right = None
    for item in sorted(items, key=lambda item: item.left):
        if right is not None and item.left - right >= NARROWEST_GUTTER:
            yield Rect(right, 0, item.left, 0)
        right = max(item.right, item.right if right is None else right)


def _left_open(gutter: Rect, band: Sequence[Rect]) -> Rect | None:
    """What the band leaves of the gutter. A centred heading stands in it, and closes it."""
    if any(gutter.left < item.left and item.right < gutter.right for item in band):
        return None
    walls = Rect(-math.inf, 0, gutter.left, 0), Rect(gutter.right, 0, math.inf, 0)
    return next(_gaps([*walls, *band]), None)


def _space(above: Sequence[Rect], band: Sequence[Rect]) -> float:
    return around(band).top - around(above).bottom


def _across(band: Sequence[R]) -> list[R]:
    """One line's parts go from left to right; lines that overlap, from top to bottom."""
    return [item for level in levels(band) for item in level]
