"""From raw answers to the numbers that the rubric takes. A chat judge states them itself."""

import polars as pl

from veracity_assets.project.dials import MappingDials
from veracity_assets.verify.scoring.leaves import sigmoid

LOGITS = ("entailment_logit", "neutral_logit", "contradiction_logit")


def directness(dials: MappingDials) -> pl.Expr:
    centred = pl.col("relevance_logit") - dials.directness_midpoint
    return pl.coalesce("stated_directness", sigmoid(centred / dials.directness_spread))


def direction_and_strength(dials: MappingDials) -> dict[str, pl.Expr]:
    """The likelier side, if the NLI model is sure enough of it; strength is how sure."""
    entails, _, contradicts = (
        1 / pl.sum_horizontal((pl.col(*LOGITS) - pl.col(own)).exp(), ignore_nulls=False)
        for own in LOGITS
    )
    is_for = (entails > contradicts) & (entails >= dials.support_min)
    is_against = (contradicts > entails) & (contradicts >= dials.refute_min)
    direction = pl.when(is_for).then(1).when(is_against).then(-1).otherwise(0)
    strength = pl.when(is_for).then(entails).when(is_against).then(contradicts).otherwise(0)
    return {
        "direction": pl.coalesce("stated_direction", direction),
        "strength": pl.coalesce("stated_strength", strength),
    }
