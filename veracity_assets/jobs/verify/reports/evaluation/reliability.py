"""Calibration: whether verdicts with a given confidence are right that often.

Each function takes the claims' confidences, NaN where there is none, and whether each was right.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from veracity_assets.engine.reports.figures import Array, Figure, columns, divide, mean

BINS = 5
MOST_POINTS = 100

Truths = NDArray[np.bool_]


def brier(confidence: Array, right: Truths) -> Figure:
    return mean((confidence - right) ** 2)


def calibration_error(confidence: Array, right: Truths) -> Figure:
    """The mean gap between confidence and accuracy, over bins of equal count."""
    known, bins = ~np.isnan(confidence), _bins(confidence)
    gaps = (np.where(bins == number, confidence - right, 0) for number in range(BINS))
    extremes = [(1, *gap) for gap in (*np.eye(BINS), *-np.eye(BINS))]
    return Figure(
        columns(known, *gaps),
        lambda sums: divide(abs(sums[:, 1:]).sum(axis=1), sums[:, 0]),
        extremes,
    )


def reliability_diagram(confidence: Array, right: Truths) -> Iterator[dict[str, float]]:
    bins = _bins(confidence)
    for number in np.unique(bins[bins >= 0]):
        stated, correct = confidence[bins == number], right[bins == number]
        yield {"n": len(stated), "confidence": stated.mean(), "accuracy": correct.mean()}


def murphy(confidence: Array, right: Truths) -> dict[str, float]:
    """Murphy's decomposition: Brier score = reliability - resolution + uncertainty.

    Claims are pooled by isotonic regression, which makes the sum exact. With bins it is only
    approximate.
    """
    known = ~np.isnan(confidence)
    if not known.any():
        return {}
    confidence, right = confidence[known], right[known]
    calibrated = _isotonic(confidence, right)
    at_best = float(np.mean((calibrated - right) ** 2))
    uncertainty = float(right.var())
    return {
        "reliability": max(0.0, float(np.mean((confidence - right) ** 2)) - at_best),
        "resolution": max(0.0, uncertainty - at_best),
        "uncertainty": uncertainty,
    }


def risk_coverage(confidence: Array, right: Truths) -> list[dict[str, float]]:
    """The error rate of the verdicts at or above each confidence, and their share of all claims."""
    known = ~np.isnan(confidence)
    negated, places = np.unique(-confidence[known], return_inverse=True)
    counts, hits = np.bincount(places).cumsum(), np.bincount(places, right[known]).cumsum()
    points = [
        {"n": n, "confidence": -level, "coverage": n / len(right), "risk": 1 - correct / n}
        for level, n, correct in zip(negated.tolist(), counts.tolist(), hits.tolist(), strict=True)
    ]
    kept = np.unique(np.linspace(0, len(points) - 1, min(len(points), MOST_POINTS)).round())
    return [points[int(at)] for at in kept]


def _isotonic(confidence: Array, right: Truths) -> Array:
    """Each claim's accuracy once adjacent confidences are pooled until accuracy never falls."""
    _, levels, sizes = np.unique(confidence, return_inverse=True, return_counts=True)
    pools: list[tuple[float, int]] = []  # how many are right, and of how many
    for hits, size in zip(np.bincount(levels, right), sizes, strict=True):
        pool = hits, size
        while pools and pools[-1][0] / pools[-1][1] > pool[0] / pool[1]:
            below = pools.pop()
            pool = pool[0] + below[0], pool[1] + below[1]
        pools.append(pool)
    in_order = np.repeat([hits / size for hits, size in pools], [size for _, size in pools])
    return np.asarray(in_order[sizes.cumsum() - 1][levels])


def _bins(confidence: Array) -> NDArray[np.int64]:
    """Each claim's quantile bin, or -1 without a confidence. Ties may leave some bins empty."""
    known = ~np.isnan(confidence)
    edges = np.quantile(confidence[known] if known.any() else [0], np.arange(1, BINS) / BINS)
    return np.where(known, np.searchsorted(edges, confidence), -1)
