"""From raw answers to the numbers that the rubric takes. A chat judge states them itself."""

import polars as pl

from veracity_assets.jobs.verify.dials import MappingDials
from veracity_assets.jobs.verify.scoring.leaves import sigmoid

LOGITS = ("entailment_logit", "neutral_logit", "contradiction_logit")
SIDE_LOGITS = LOGITS[::2]


def directness(dials: MappingDials) -> pl.Expr:
    centred = pl.col("relevance_logit") - dials.directness_midpoint
    return pl.coalesce("stated_directness", sigmoid(centred / dials.directness_spread))


def side_terms(logit: str) -> dict[str, pl.Expr]:
    """What each dial multiplies, in the log-odds of one side against neutral."""
    return {
        "logit_scale": pl.col(logit) - pl.col("neutral_logit"),
        "support_bias": pl.lit(float(logit == "entailment_logit")),
        "refute_bias": pl.lit(float(logit == "contradiction_logit")),
        "relevance_weight": pl.col("relevance_logit"),
        "rank_penalty": -pl.col("rank").log(2),
    }


def direction_and_strength(dials: MappingDials) -> dict[str, pl.Expr]:
    """The likelier side, if the NLI model is sure enough of it; strength is how sure."""
    pro, con = (_log_odds(logit, dials) for logit in SIDE_LOGITS)
    entails = 1 / (1 + (-pro).exp() + (con - pro).exp())
    contradicts = 1 / (1 + (-con).exp() + (pro - con).exp())
    is_for = (entails > contradicts) & (entails >= dials.support_min)
    is_against = (contradicts > entails) & (contradicts >= dials.refute_min)
    direction = pl.when(is_for).then(1).when(is_against).then(-1).otherwise(0)
    strength = pl.when(is_for).then(entails).when(is_against).then(contradicts).otherwise(0)
    return {
        "direction": pl.coalesce("stated_direction", direction),
        "strength": pl.coalesce("stated_strength", strength),
    }


def _log_odds(logit: str, dials: MappingDials) -> pl.Expr:
    """A term whose dial is 0 is left out, so that its column need not be there."""
    terms = side_terms(logit)
    scale = dials.logit_scale * terms.pop("logit_scale")
    return sum((getattr(dials, n) * term for n, term in terms.items() if getattr(dials, n)), scale)
