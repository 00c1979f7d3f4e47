"""Whether a confidence is the rate at which verdicts like it are right.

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
    return Figure(
        columns(known, *gaps), lambda sums: divide(abs(sums[:, 1:]).sum(axis=1), sums[:, 0])
    )


def reliability_diagram(confidence: Array, right: Truths) -> Iterator[dict[str, float]]:
    bins = _bins(confidence)
    for own in (bins == number for number in np.unique(bins[bins >= 0])):
        yield {"n": own.sum(), "confidence": confidence[own].mean(), "accuracy": right[own].mean()}


def murphy(confidence: Array, right: Truths) -> dict[str, float]:
    """Brier score = reliability - resolution + uncertainty.

    With bins that holds only roughly. It holds exactly when claims are pooled by isotonic
    regression instead, and then the terms are Murphy's wherever accuracy rises with confidence.
    """
    known = ~np.isnan(confidence)
    if not known.any():
        return {}
    confidence, right = confidence[known], right[known]
    pools: list[tuple[int, int]] = []
    for _, hits, count in _by_level(confidence, right):
        while pools and pools[-1][0] * count > hits * pools[-1][1]:
            hits, count = hits + pools[-1][0], count + pools.pop()[1]
        pools.append((hits, count))
    at_best = sum(hits * (1 - hits / count) for hits, count in pools) / len(right)
    uncertainty = float(right.var())
    return {
        "reliability": max(0.0, float(np.mean((confidence - right) ** 2)) - at_best),
        "resolution": max(0.0, uncertainty - at_best),
        "uncertainty": uncertainty,
    }


def risk_coverage(confidence: Array, right: Truths) -> list[dict[str, float]]:
    """The error rate of the verdicts at or above each confidence, and their share of all claims."""
    known, points, hits, count = ~np.isnan(confidence), [], 0, 0
    for level, own_hits, own_count in reversed(_by_level(confidence[known], right[known])):
        hits, count = hits + own_hits, count + own_count
        points.append(
            {
                "n": count,
                "confidence": level,
                "coverage": count / len(right),
                "risk": 1 - hits / count,
            }
        )
    kept = np.unique(np.linspace(0, len(points) - 1, min(len(points), MOST_POINTS)).round())
    return [points[int(at)] for at in kept]


def _bins(confidence: Array) -> NDArray[np.int64]:
    """Equal confidences share a bin, so some bins may be empty. -1 where there is none."""
    known = ~np.isnan(confidence)
    edges = np.quantile(confidence[known] if known.any() else [0], np.arange(1, BINS) / BINS)
    return np.where(known, np.searchsorted(edges, confidence), -1)


def _by_level(confidence: Array, right: Truths) -> list[tuple[float, int, int]]:
    """Each confidence, rising, with how many claims were right at it and how many had it."""
    levels, places, counts = np.unique(confidence, return_inverse=True, return_counts=True)
    hits = np.bincount(places, right, len(levels)).astype(int)
    return list(zip(levels.tolist(), hits.tolist(), counts.tolist(), strict=True))
