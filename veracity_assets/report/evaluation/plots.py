"""The reliability diagram and the risk-coverage curve, as SVG."""

from collections.abc import Sequence

import polars as pl

SIDE, MARGIN = 260, 50
TICKS = (0, 0.25, 0.5, 0.75, 1)

Point = tuple[float, float]


def reliability_plot(diagram: pl.DataFrame) -> str:
    points = diagram.select("confidence", "accuracy").rows()
    return _plot(points, "confidence", "share that is right", ideal=[(0, 0), (1, 1)])


def risk_coverage_plot(curve: pl.DataFrame) -> str:
    return _plot(curve.select("coverage", "risk").rows(), "coverage", "share that is wrong")


def _plot(points: Sequence[Point], across: str, up: str, ideal: Sequence[Point] = ()) -> str:
    """Both axes run from 0 to 1."""
    whole, middle = SIDE + 1.4 * MARGIN, MARGIN + SIDE / 2
    parts = [f'<rect width="{whole}" height="{whole}" fill="white"/>']
    for tick in TICKS:
        (x, bottom), (left, y) = _place((tick, 0)), _place((0, tick))
        parts += [_line([(tick, 0), (tick, 1)], "#ddd"), _line([(0, tick), (1, tick)], "#ddd")]
        parts += [f'<text x="{x}" y="{bottom + 16}">{tick:g}</text>']
        parts += [f'<text x="{left - 16}" y="{y + 4}">{tick:g}</text>']
    parts += [f'<text x="{middle}" y="{whole - 12}">{across}</text>']
    parts += [f'<text transform="translate(12 {_place((0, 0.5))[1]}) rotate(-90)">{up}</text>']
    parts += [_line(ideal, "#888"), _line(points, "#4f43dd")]
    parts += [f'<circle cx="{x}" cy="{y}" r="2.5" fill="#4f43dd"/>' for x, y in map(_place, points)]
    style = 'font-family="sans-serif" font-size="12" text-anchor="middle"'
    size = f'width="{whole}" height="{whole}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>{"".join(parts)}</svg>'


def _line(points: Sequence[Point], colour: str) -> str:
    through = " ".join(f"{x},{y}" for x, y in map(_place, points))
    return f'<polyline points="{through}" fill="none" stroke="{colour}"/>'


def _place(point: Point) -> Point:
    return round(MARGIN + SIDE * point[0], 1), round(0.4 * MARGIN + SIDE * (1 - point[1]), 1)
