"""The verdict names, and the thresholds of p between them."""

import polars as pl

from veracity_assets.jobs.verify.dials import ScoringDials

AGAINST = ("refuted", "leans_refuted")
FOR = ("leans_supported", "supported")
INSUFFICIENT = "insufficient_evidence"
NOT_CHECKABLE = "not_checkable"
INCOMPLETE = "incomplete"
VERDICTS = (*AGAINST, "unclear", *FOR, INSUFFICIENT, NOT_CHECKABLE, INCOMPLETE)


def settled(value: pl.Expr) -> pl.Expr:
    """Round away floating-point error, so that a value exactly on a threshold compares as equal."""
    return value.round(12)


def band(p: pl.Expr, dials: ScoringDials) -> pl.Expr:
    """The verdict for p. A value on a threshold belongs to the band nearer the middle."""
    refuted, leans_refuted, leans_supported, supported = dials.verdict_thresholds
    p = settled(p)
    return (
        pl.when(p < refuted)
        .then(pl.lit("refuted"))
        .when(p < leans_refuted)
        .then(pl.lit("leans_refuted"))
        .when(p <= leans_supported)
        .then(pl.lit("unclear"))
        .when(p <= supported)
        .then(pl.lit("leans_supported"))
        .otherwise(pl.lit("supported"))
    )


def side(verdict: pl.Expr) -> pl.Expr:
    """A verdict as one of the three gold labels."""
    return (
        pl.when(verdict.is_in(FOR))
        .then(pl.lit("supported"))
        .when(verdict.is_in(AGAINST))
        .then(pl.lit("refuted"))
        .otherwise(pl.lit("neither"))
    )
