"""One fit: the mapping, then the dials that decide verdicts, then the scale of confidence."""

import math
from collections.abc import Collection, Iterator
from typing import Any

import polars as pl

from veracity_assets.project.dials import Dials
from veracity_assets.report.evaluation.verdicts import answered, of_answers, of_confidence
from veracity_assets.report.recorded import Recorded
from veracity_assets.report.tuning.mapping import fit_mapping, labelled_answers

OF_SCORING: dict[str, tuple[Any, ...]] = {
    "mass_min": (0.05, 0.1, 0.25, 0.5, 1.0, 1.5),
    "mass_counts": ("all", "addressing"),
    "contested_pull": (0.0, 0.5, 1.0, 2.0),
    "directness_exp": (0.25, 0.5, 1.0, 2.0),
    "quality_exp": (0.5, 1.0, 2.0),
    "independence_discount": (0.25, 0.5),
}
"""A discount over 0.5 is never tried: it would let a flood of copies outweigh two sources."""
OF_DIRECTNESS = {"directness_midpoint": (0.0, 2.0, 4.0, 6.0)}
OF_DIRECTION = dict.fromkeys(("support_min", "refute_min"), (0.1, 0.3, 0.5, 0.7, 0.9))
CUTS = (0.52, 0.55, 0.6, 0.65, 0.75, 0.85)
SCALE_FACTORS = [2 ** (step / 2) for step in range(-6, 4)]
ROUNDS = 3
LEAST_GAIN = 0.003
"""In macro-F1, or one claim's worth if that is more. A smaller one is as likely to be noise."""


class Search:
    def __init__(self, recorded: Recorded) -> None:
        self._recorded = recorded
        self._is_local = not recorded.answers["neutral_logit"].is_null().all()
        self._labelled = labelled_answers(
            recorded.answers, recorded.table("retrieval_results"), recorded.table("claims")
        )

    def fit(self, claim_ids: Collection[str]) -> Dials:
        own = pl.col("claim_id").is_in(claim_ids)
        dials, grid = self._recorded.manifest.rubric.dials, dict(OF_SCORING)
        if mapping := fit_mapping(self._labelled.filter(own)):
            # Relevance now has its say in the strength, and need not weigh the item down as well.
            dials = dials.model_copy(update=mapping | {"directness_midpoint": 0.0})
        if self._is_local:
            grid |= OF_DIRECTNESS if mapping else OF_DIRECTNESS | OF_DIRECTION
        dials = self._for_verdicts(dials, grid, own, max(LEAST_GAIN, 1 / len(claim_ids)))
        return self._for_confidence(dials, own)

    def _for_verdicts(
        self, dials: Dials, grid: dict[str, tuple[Any, ...]], own: pl.Expr, least_gain: float
    ) -> Dials:
        scores: dict[Dials, float] = {}

        def score(tried: Dials) -> float:
            if tried not in scores:
                rows = answered(self._recorded.verdicts(tried).filter(own))
                scores[tried] = of_answers(rows)["macro_f1"].value or 0
            return scores[tried]

        for _ in range(ROUNDS):
            for name in ("low", "high", *grid):
                best = max(_moves(dials, name, grid), key=score)
                dials = best if score(best) > score(dials) + least_gain else dials
        return dials

    def _for_confidence(self, dials: Dials, own: pl.Expr) -> Dials:
        def brier(tried: Dials) -> float:
            rows = answered(self._recorded.assessed(tried).filter(own))
            return of_confidence(rows)["selective_brier"].value or 0

        def scaled(factor: float) -> Dials:
            """The inner cuts move with p, so that claims stay on their sides."""
            _, low, high, _ = dials.verdict_thresholds
            low, high = (round(1 / (1 + (1 / x - 1) ** factor), 4) if x else x for x in (low, high))
            return _with_cuts(dials, low, high).model_copy(
                update={"scale": round(factor * dials.scale, 3)}
            )

        nearest_first = sorted(SCALE_FACTORS, key=lambda factor: abs(math.log(factor)))
        return min(map(scaled, nearest_first), key=brier)


def _moves(dials: Dials, name: str, grid: dict[str, tuple[Any, ...]]) -> Iterator[Dials]:
    _, low, high, _ = dials.verdict_thresholds
    for value in grid.get(name, CUTS):
        if name in grid:
            yield dials.model_copy(update={name: value})
        else:
            yield _with_cuts(
                dials, *((round(1 - value, 4), high) if name == "low" else (low, value))
            )


def _with_cuts(dials: Dials, low: float, high: float) -> Dials:
    lowest, *_, highest = dials.verdict_thresholds
    cuts = sorted((min(lowest, low), low, high, max(highest, high)))
    return dials.model_copy(update={"verdict_thresholds": tuple(cuts)})
