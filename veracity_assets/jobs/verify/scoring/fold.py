"""Combining a claim's leaf probabilities up its AND/OR tree."""

from collections.abc import Sequence

import polars as pl

from veracity_assets.jobs.verify.columns import LEAF
from veracity_assets.jobs.verify.dials import ScoringDials
from veracity_assets.jobs.verify.scoring.bands import INCOMPLETE, INSUFFICIENT, band, side

FOLDS = ("p", "lowest", "highest")
"""p itself, and its bounds with every leaf that lacks evidence set to 0 and to 1."""


def fold(
    nodes: pl.DataFrame, leaves: pl.DataFrame, dials: ScoringDials, by: Sequence[str] = ()
) -> pl.DataFrame:
    """p and a verdict for each claim, or for each claim and value of the columns `by`."""
    claim = ["claim_id", *by]
    thin = pl.col("verdict") == INSUFFICIENT
    values = leaves.join(nodes.select(*LEAF, "node"), on=LEAF).select(
        *claim,
        "node",
        "p",
        lowest=pl.when(thin).then(0).otherwise("p"),
        highest=pl.when(thin).then(1).otherwise("p"),
        any_thin=thin,
        any_failed=pl.col("verdict") == INCOMPLETE,
    )
    for depth in range(max(nodes["depth"].unique(), default=0), 0, -1):
        level = nodes.filter(depth=depth).select("claim_id", "node", "parent", "parent_op")
        branches = (
            values.join(level, on=["claim_id", "node"])
            .sort(*claim, "node")
            .group_by(*claim, node="parent")
            .agg(*(_branch(name, dials) for name in FOLDS), pl.col("any_thin", "any_failed").any())
        )
        values = pl.concat([values.join(level, on=["claim_id", "node"], how="anti"), branches])

    low, high = (side(band(pl.col(name), dials)) for name in ("lowest", "highest"))
    return values.select(
        *claim,
        p=pl.when(~pl.col("any_failed")).then("p"),
        verdict=pl.when("any_failed")
        .then(pl.lit(INCOMPLETE))
        .when(pl.col("any_thin") & ((low != high) | (low == "neither")))
        .then(pl.lit(INSUFFICIENT))
        .otherwise(band(pl.col("p"), dials)),
    )


def _branch(name: str, dials: ScoringDials) -> pl.Expr:
    p = pl.col(name)
    every = (1 - dials.and_leak) * p.product() + dials.and_leak * p.min()
    some = (1 - dials.or_leak) * (1 - (1 - p).product()) + dials.or_leak * p.max()
    return pl.when(pl.col("parent_op").first() == "and").then(every).otherwise(some).alias(name)
