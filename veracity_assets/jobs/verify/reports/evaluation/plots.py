"""The reliability diagram and the risk-coverage curve, as SVG."""

from collections.abc import Callable, Sequence
from html import escape

import polars as pl

SIDE, MARGIN = 260, 50
COLOURS = {"grid": "#ddd", "ideal": "#888", "curve": "#4f43dd"}
TICKS = (0, 0.25, 0.5, 0.75, 1)

Point = tuple[float, float]
Wording = Callable[[str], str]


def reliability_plot(diagram: pl.DataFrame, say: Wording = str) -> str:
    points = diagram.select("confidence", "accuracy").rows()
    return _plot(points, "confidence", "share that is right", say, ideal=[(0, 0), (1, 1)])


def risk_coverage_plot(curve: pl.DataFrame, say: Wording = str) -> str:
    return _plot(curve.select("coverage", "risk").rows(), "coverage", "share that is wrong", say)


def _plot(
    points: Sequence[Point], across: str, up: str, say: Wording, ideal: Sequence[Point] = ()
) -> str:
    """Both axes run from 0 to 1. A page's stylesheet may colour the parts by their classes."""
    across, up = escape(say(across)), escape(say(up))
    whole, middle = SIDE + 1.4 * MARGIN, MARGIN + SIDE / 2
    parts = [f'<rect width="{whole}" height="{whole}" fill="white"/>']
    for tick in TICKS:
        (x, bottom), (left, y) = _place((tick, 0)), _place((0, tick))
        parts += [_line([(tick, 0), (tick, 1)], "grid"), _line([(0, tick), (1, tick)], "grid")]
        parts += [f'<text x="{x}" y="{bottom + 16}">{100 * tick:g}%</text>']
        parts += [f'<text x="{left - 18}" y="{y + 4}">{100 * tick:g}%</text>']
    parts += [f'<text x="{middle}" y="{whole - 12}">{across}</text>']
    parts += [f'<text transform="translate(12 {_place((0, 0.5))[1]}) rotate(-90)">{up}</text>']
    parts += [_line(ideal, "ideal"), _line(points, "curve")]
    dot = f'r="2.5" fill="{COLOURS["curve"]}"'
    parts += [f'<circle cx="{x}" cy="{y}" {dot}/>' for x, y in map(_place, points)]
    style = 'font-family="sans-serif" font-size="12" text-anchor="middle"'
    size = f'width="{whole}" height="{whole}" viewBox="0 0 {whole} {whole}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>{"".join(parts)}</svg>'


def _line(points: Sequence[Point], kind: str) -> str:
    through = " ".join(f"{x},{y}" for x, y in map(_place, points))
    return f'<polyline class="{kind}" points="{through}" fill="none" stroke="{COLOURS[kind]}"/>'


def _place(point: Point) -> Point:
    return round(MARGIN + SIDE * point[0], 1), round(0.4 * MARGIN + SIDE * (1 - point[1]), 1)
