"""Fitting thresholds to labels, with an estimate from cross-validation by source."""

from dataclasses import dataclass
from functools import cache

import polars as pl

from veracity_assets.errors import VeracityError
from veracity_assets.hashing import text_digest
from veracity_assets.jobs.ground.reports.evaluation import RecordedUnits, labelled_rows, of_passes
from veracity_assets.jobs.ground.scoring import score_units
from veracity_assets.jobs.ground.thresholds import MODES, Thresholds

FOLDS = 5
ROUNDS = 3
CUTS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 1.0)
GRID = {
    **{f"{mode}_pass_min": CUTS for mode in MODES},
    "contradiction_max": (0.01, 0.05, 0.2, 0.5, 0.75, 0.9, 0.95),
}
LEAST_GAIN = 0.005
"""The least gain to accept, or 1/n if that is more. Smaller gains are likely noise."""

Figures = dict[str, float | None]


@dataclass(frozen=True)
class Tuned:
    dials: Thresholds
    n: int
    before: Figures
    cross_validated: Figures


def tune(recorded: RecordedUnits, target_error: float | None) -> Tuned:
    """Maximises balanced accuracy or, given `target_error`, recall within that error rate."""

    @cache
    def rows_under(dials: Thresholds) -> pl.DataFrame:
        thresholds = recorded.thresholds.model_copy(update={"dials": dials})
        return labelled_rows(score_units(recorded.findings, thresholds))

    def fit(sources: set[str]) -> Thresholds:
        def objective(dials: Thresholds) -> float:
            rows = rows_under(dials).filter(pl.col("source_id").is_in(sources))
            return _objective(_figures(rows), target_error)

        dials = recorded.thresholds.dials
        noise = max(LEAST_GAIN, 1 / today.filter(pl.col("source_id").is_in(sources)).height)
        for name in [*GRID] * ROUNDS:
            best = max((_with(dials, name, value) for value in GRID[name]), key=objective)
            dials = best if objective(best) > objective(dials) + noise else dials
        return dials

    today = rows_under(recorded.thresholds.dials)
    if missing := today["incomplete"].sum():
        raise VeracityError(
            f"{missing:,} labelled rows are incomplete. Run the dataset again first."
        )
    sources = sorted(set(today["source_id"]), key=text_digest)
    if len(sources) < 2 or today["faithful"].n_unique() < 2:
        raise VeracityError(
            "Tuning takes rows labelled pass and rows labelled fail, of at least two sources."
        )
    folds = [set(sources[at::FOLDS]) for at in range(FOLDS)]
    held_out = [
        rows_under(fit(set(sources) - fold)).filter(pl.col("source_id").is_in(fold))
        for fold in folds
        if fold
    ]
    return Tuned(fit(set(sources)), today.height, _figures(today), _figures(pl.concat(held_out)))


def _figures(rows: pl.DataFrame) -> Figures:
    return {name: figure.value for name, figure in of_passes(rows).items()}


def _objective(figures: Figures, target_error: float | None) -> float:
    if target_error is None:
        return figures["balanced_accuracy"] or 0
    error = 0 if figures["precision"] is None else 1 - figures["precision"]
    return (figures["recall"] or 0) if error <= target_error else -1 - error


def _with(dials: Thresholds, name: str, value: float) -> Thresholds:
    update = {name: value}
    if name.endswith("_pass_min"):
        below = name.replace("pass_min", "fail_below")
        update[below] = min(value, getattr(dials, below))
    return dials.model_copy(update=update)
