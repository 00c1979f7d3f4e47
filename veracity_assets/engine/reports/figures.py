"""Metrics written as functions of column sums, so that a bootstrap is one matrix product."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000
BATCH = 50

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Figure:
    parts: Array
    """The terms to sum, with one row per claim."""
    of_sums: Callable[[Array], Array]
    """Maps each row of column sums to the metric, or to NaN where it is undefined."""

    @property
    def value(self) -> float | None:
        value = float(self.of_sums(self.parts.sum(axis=0, keepdims=True))[0])
        return None if np.isnan(value) else value


def columns(*parts: ArrayLike) -> Array:
    return np.column_stack([np.asarray(part, dtype=float) for part in parts])


def ratio(above: ArrayLike, below: ArrayLike) -> Figure:
    return Figure(columns(above, below), lambda sums: divide(sums[:, 0], sums[:, 1]))


def mean(values: ArrayLike, where: ArrayLike = True) -> Figure:
    """Claims whose value is NaN are left out."""
    numbers = np.asarray(values, dtype=float)
    counted = np.asarray(where) & ~np.isnan(numbers)
    return ratio(np.where(counted, numbers, 0), counted)


def divide(above: Array, below: Array) -> Array:
    return np.asarray(np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0))


def intervals(figures: Mapping[str, Figure]) -> dict[str, tuple[float, float]]:
    """A 95% bootstrap interval for each figure that has a value. The resampling is seeded."""
    drawn: dict[str, list[Array]] = {name: [] for name, x in figures.items() if x.value is not None}
    for weights in _resamples(len(next(iter(figures.values())).parts)) if drawn else ():
        for name, values in drawn.items():
            values.append(figures[name].of_sums(weights @ figures[name].parts))
    bounds = {name: np.nanquantile(np.concatenate(drawn[name]), [0.025, 0.975]) for name in drawn}
    return {name: (float(low), float(high)) for name, (low, high) in bounds.items()}


def _resamples(claims: int) -> Iterable[Array]:
    rng = np.random.default_rng(0)
    for _ in range(RESAMPLES // BATCH):
        yield rng.multinomial(claims, np.full(claims, 1 / claims), BATCH).astype(float)


def counts(values: pl.Series) -> dict[str, int]:
    """How often each value occurs, most frequent first."""
    return dict(Counter(values.drop_nulls().sort()).most_common())
