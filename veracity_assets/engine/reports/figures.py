"""Metrics written as functions of column sums, so that a bootstrap is one matrix product."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 2000
BATCH = 50

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Figure:
    parts: Array
    """The terms to sum, with one row per claim."""
    of_sums: Callable[[Array], Array]
    """Maps each row of column sums to the metric, or to NaN where it is undefined."""
    extremes: ArrayLike = ()
    """The rows of parts that one more claim could have, at its best and at its worst."""

    @property
    def value(self) -> float | None:
        value = float(self.of_sums(self.parts.sum(axis=0, keepdims=True))[0])
        return None if np.isnan(value) else value


def columns(*parts: ArrayLike) -> Array:
    return np.column_stack([np.asarray(part, dtype=float) for part in parts])


def ratio(above: ArrayLike, below: ArrayLike, extremes: ArrayLike) -> Figure:
    return Figure(columns(above, below), lambda sums: divide(sums[:, 0], sums[:, 1]), extremes)


def mean(values: ArrayLike, where: ArrayLike = True, lowest: float = 0) -> Figure:
    """Of values from `lowest` to 1. Claims whose value is NaN are left out."""
    numbers = np.asarray(values, dtype=float)
    counted = np.asarray(where) & ~np.isnan(numbers)
    return ratio(np.where(counted, numbers, 0), counted, [(lowest, 1), (1, 1)])


def summed_by(figure: Figure, groups: pl.Series) -> Figure:
    """With one row for each group, so that an interval treats groups as independent, not rows."""
    parts = np.zeros((groups.n_unique(), figure.parts.shape[1]))
    np.add.at(parts, groups.rank("dense").to_numpy() - 1, figure.parts)
    mean_size = len(groups) / max(len(parts), 1)
    return Figure(parts, figure.of_sums, mean_size * np.asarray(figure.extremes))


def divide(above: Array, below: Array) -> Array:
    return np.asarray(np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0))


def intervals(figures: Mapping[str, Figure]) -> dict[str, tuple[float, float]]:
    """A 95% interval for each figure that has a value."""
    return {name: _interval(figure) for name, figure in figures.items() if figure.value is not None}


def _interval(figure: Figure) -> tuple[float, float]:
    """A seeded Bayesian bootstrap, with one more claim added: the worst or the best possible.

    A plain bootstrap has no width when every claim is right. For a share, this one estimates the
    Clopper-Pearson interval.
    """
    rng, rows = np.random.default_rng(0), len(figure.parts)
    batches = (rng.exponential(size=(BATCH, rows)) for _ in range(RESAMPLES // BATCH))
    sums = np.vstack([weights @ figure.parts for weights in batches])
    weight = rng.exponential(size=(RESAMPLES, 1))
    extended = [sums, *(sums + weight * row for row in np.asarray(figure.extremes))]
    ends = np.array([np.nanquantile(figure.of_sums(x), [0.025, 0.975]) for x in extended])
    return float(ends[:, 0].min()), float(ends[:, 1].max())


def share_interval(share: float, n: int) -> tuple[float, float]:
    """The Clopper-Pearson 95% interval of a share of `n` rows, which `intervals` estimates."""
    hits = round(share * n)
    return _lowest_share(hits, n), 1 - _lowest_share(n - hits, n)


def _lowest_share(hits: int, n: int) -> float:
    """The share at which `hits` or more of `n` have a probability of 2.5%, by bisection."""
    if not hits:
        return 0.0
    k, low, high = np.arange(1, n + 1), 0.0, 1.0
    log_ways = np.log((n - k + 1) / k).cumsum()
    for _ in range(40):
        p = (low + high) / 2
        tail = np.exp(log_ways + k * np.log(p) + (n - k) * np.log1p(-p))[hits - 1 :].sum()
        low, high = (p, high) if tail < 0.025 else (low, p)
    return p


def counts(values: pl.Series) -> dict[str, int]:
    """How often each value occurs, most frequent first."""
    return dict(Counter(values.drop_nulls().sort()).most_common())
