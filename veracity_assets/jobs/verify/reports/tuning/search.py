"""The search for dials: first the mapping, then the verdict dials, then the confidence scale."""

from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import Any

import polars as pl

from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.jobs.verify.reports.evaluation.metrics import (
    answered,
    of_answers,
    of_confidence,
)
from veracity_assets.jobs.verify.reports.recorded import Recorded
from veracity_assets.jobs.verify.reports.tuning.mapping import fit_mapping, labelled_answers

OF_SCORING: dict[str, tuple[Any, ...]] = {
    "mass_min": (0.05, 0.1, 0.25, 0.5, 1.0, 1.5),
    "mass_counts": ("all", "addressing"),
    "contested_pull": (0.0, 0.5, 1.0, 2.0),
    "directness_exp": (0.25, 0.5, 1.0, 2.0),
    "quality_exp": (0.5, 1.0, 2.0),
    "independence_discount": (0.25, 0.5),
}
"""Discounts over 0.5 are not tried: many copies of one source could then outweigh two sources."""
MIDPOINTS = (0.0, 2.0, 4.0, 6.0)
AFTER_MAPPING = {
    "directness_midpoint": 0.0,
    "mass_min": 0.01,
    "mass_counts": "addressing",
    "scale": 2.0,
}
"""Starting values after a fitted mapping, which already filters out irrelevant items."""
OF_DIRECTION = dict.fromkeys(("support_min", "refute_min"), (0.1, 0.3, 0.5, 0.7, 0.9))
CUTS = (0.51, 0.55, 0.6, 0.65, 0.75, 0.85)
SCALE_STEP = 2**0.25
ECE_WEIGHT = 0.25
"""The weight of ECE in the loss. The Brier score alone is barely sensitive to calibration."""
ROUNDS = 3
LEAST_GAIN = 0.003
"""The least gain in macro-F1 to accept, or 1/n if that is more. Smaller gains are likely noise."""


class Search:
    def __init__(self, recorded: Recorded) -> None:
        self._recorded = recorded
        self._is_local = not recorded.answers["neutral_logit"].is_null().all()
        self._labelled = labelled_answers(
            recorded.answers, recorded.table("retrieval_results"), recorded.table("claims")
        )

    def fit(self, claim_ids: Collection[str]) -> Dials:
        is_training = pl.col("claim_id").is_in(claim_ids)
        dials, grid = self._recorded.manifest.rubric.dials, dict(OF_SCORING)
        if mapping := fit_mapping(self._labelled.filter(is_training)):
            dials = _with_cuts(dials.model_copy(update=mapping | AFTER_MAPPING), 0.499, 0.501)
        elif self._is_local:
            grid |= OF_DIRECTION | {"directness_midpoint": MIDPOINTS}

        @cache
        def macro_f1(tried: Dials) -> float:
            rows = answered(self._recorded.verdicts(tried).filter(is_training))
            return of_answers(rows)["macro_f1"].value or 0

        @cache
        def miscalibration(tried: Dials) -> float:
            figures = of_confidence(answered(self._recorded.assessed(tried).filter(is_training)))
            brier, ece = (figures[name].value or 0 for name in ("selective_brier", "ece"))
            return brier + ECE_WEIGHT * ece

        noise = max(LEAST_GAIN, 1 / len(claim_ids))
        for _ in range(ROUNDS):
            for name in ("low", "high", *grid):
                best = max(_moves(dials, name, grid), key=macro_f1)
                dials = best if macro_f1(best) > macro_f1(dials) + noise else dials

        # How far directness weighs an item down also shapes confidence, where verdicts allow it.
        midpoints = MIDPOINTS if self._is_local else ()
        shapes = (dials.model_copy(update={"directness_midpoint": x}) for x in midpoints)
        allowed = [dials, *(shape for shape in shapes if macro_f1(shape) >= macro_f1(dials))]
        return min((_best_scale(tried, miscalibration) for tried in allowed), key=miscalibration)


def _best_scale(dials: Dials, loss: Callable[[Dials], float]) -> Dials:
    def scaled(steps: int) -> Dials:
        """Rescale, and move the inner thresholds to match, so that no claim changes sides."""
        factor, (_, *cuts, _) = SCALE_STEP**steps, dials.verdict_thresholds
        low, high = (round(1 / (1 + (1 / cut - 1) ** factor), 4) if cut else cut for cut in cuts)
        scale = round(factor * dials.scale, 3)
        return _with_cuts(dials, low, high).model_copy(update={"scale": scale})

    best = min((0, -8, -4, 4), key=lambda steps: loss(scaled(steps)))
    for stride in (2, 1):
        best = min((best, best - stride, best + stride), key=lambda steps: loss(scaled(steps)))
    return scaled(best)


def _moves(dials: Dials, name: str, grid: dict[str, tuple[Any, ...]]) -> Iterator[Dials]:
    _, low, high, _ = dials.verdict_thresholds
    for value in grid.get(name, CUTS):
        if name in grid:
            yield dials.model_copy(update={name: value})
        else:
            cuts = (round(1 - value, 4), high) if name == "low" else (low, value)
            yield _with_cuts(dials, *cuts)


def _with_cuts(dials: Dials, low: float, high: float) -> Dials:
    lowest, *_, highest = dials.verdict_thresholds
    cuts = sorted((min(lowest, low), low, high, max(highest, high)))
    return dials.model_copy(update={"verdict_thresholds": tuple(cuts)})
