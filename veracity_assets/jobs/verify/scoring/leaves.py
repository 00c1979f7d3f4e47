"""One leaf: from its items' judgments to log-odds, by judge and in consensus.

docs/scoring.md gives these formulas in the same order and with the same names.
"""

import math
from collections.abc import Sequence
from typing import Final

import polars as pl

from veracity_assets.jobs.verify.columns import LEAF
from veracity_assets.jobs.verify.dials import ScoringDials
from veracity_assets.jobs.verify.scoring.bands import INCOMPLETE, INSUFFICIENT, band, settled
from veracity_assets.jobs.verify.scoring.ranks import rank_in_cluster, with_clusters
from veracity_assets.project.settings import CONSENSUS

BASES = ("finding", "mixed", "assertion")
MASSES = ("mass", "mass_for", "mass_against", "mass_mixed")
SUMS = ("push", *MASSES)
ENGINE: Final = "in-memory"
"""The streaming engine adds in whatever order its threads finish, so last digits would vary."""


def score_leaves(
    searches: pl.DataFrame,
    judgments: pl.DataFrame,
    clusters: pl.DataFrame,
    judges: Sequence[str],
    dials: ScoringDials,
) -> pl.DataFrame:
    """A row per searched leaf and judge, and one for their consensus."""
    dials = dials.in_effect()
    totals = add_up(weigh(judgments, clusters, dials), searches, judgments, judges)
    by_judge = score(totals, dials)
    both = pl.concat([by_judge, consensus(by_judge, LEAF)], how="diagonal")
    return conclude(both, dials).drop("push").collect(engine=ENGINE)


def weigh(judgments: pl.DataFrame, clusters: pl.DataFrame, dials: ScoringDials) -> pl.LazyFrame:
    """Each item's weight, its rank in its cluster, and what it adds to each of `SUMS`."""
    basis_weight = pl.col("basis").replace_strict(BASES, dials.basis_weights, default=1.0)
    weight = (
        pl.col("quality") ** dials.quality_exp
        * pl.col("directness") ** dials.directness_exp
        * basis_weight
    )
    item_mass, direction = pl.col("item_mass"), pl.col("direction")
    is_mixed = (direction == 0) & (pl.col("directness") >= dials.mixed_directness_min)
    counts = (direction != 0) | is_mixed | (dials.mass_counts == "all")
    return (
        with_clusters(judgments, clusters)
        .filter(pl.col("status").is_in(["ok", "skipped"]))
        .with_columns(weight=weight)
        .pipe(rank_in_cluster)
        .with_columns(item_mass=pl.col("weight") * dials.independence_discount ** pl.col("rank"))
        .with_columns(
            push=direction * pl.col("strength") * dials.scale * item_mass,
            mass_for=item_mass * (direction == 1),
            mass_against=item_mass * (direction == -1),
            mass_mixed=item_mass * is_mixed,
            mass=item_mass * counts,
        )
    )


def add_up(
    items: pl.LazyFrame, searches: pl.DataFrame, judgments: pl.DataFrame, judges: Sequence[str]
) -> pl.LazyFrame:
    """`SUMS` by leaf and judge: 0 where there are no items, and null after any failure."""
    failed = pl.col("status") == "failed"
    sums = items.group_by(*LEAF, "judge").agg(pl.col(SUMS).sum())
    gaps = judgments.lazy().filter(failed).group_by(*LEAF, "judge").agg(gaps=pl.len())
    whole = pl.col("searched") & pl.col("gaps").is_null()
    return (
        searches.lazy()
        .group_by(LEAF)
        .agg(searched=~failed.any())
        .join(pl.LazyFrame({"judge": judges}), how="cross")
        .join(sums, on=[*LEAF, "judge"], how="left")
        .join(gaps, on=[*LEAF, "judge"], how="left")
        .select(*LEAF, "judge", pl.when(whole).then(pl.col(SUMS).fill_null(0)))
    )


def score(totals: pl.LazyFrame, dials: ScoringDials) -> pl.LazyFrame:
    sided = pl.col("mass_for") + pl.col("mass_against")
    pull = dials.contested_pull * pl.col("mass_mixed") / sided
    shrink = pl.when(sided == 0).then(1).otherwise(1 / (1 + pull))
    weaker = pl.min_horizontal("mass_for", "mass_against")
    return totals.with_columns(
        log_odds=math.log(dials.prior / (1 - dials.prior)) + shrink * pl.col("push"),
        one_sided=settled(weaker) < settled(pl.lit(dials.side_mass_min)),
    )


def consensus(by_judge: pl.LazyFrame, leaf: Sequence[str]) -> pl.LazyFrame:
    """The median over the judges. There is none while any judge's answer is missing."""
    whole = ~pl.col("log_odds").has_nulls()
    return (
        by_judge.group_by(leaf)
        .agg(
            pl.when(whole).then(pl.col("log_odds", *MASSES).median()),
            pl.when(whole).then(pl.col("one_sided").mean() > 0.5),
        )
        .with_columns(judge=pl.lit(CONSENSUS))
    )


def conclude(scores: pl.LazyFrame, dials: ScoringDials) -> pl.LazyFrame:
    return scores.with_columns(p=sigmoid(pl.col("log_odds"))).with_columns(
        verdict=pl.when(pl.col("p").is_null())
        .then(pl.lit(INCOMPLETE))
        .when(settled(pl.col("mass")) < settled(pl.lit(dials.mass_min)))
        .then(pl.lit(INSUFFICIENT))
        .otherwise(band(pl.col("p"), dials))
    )


def sigmoid(x: pl.Expr) -> pl.Expr:
    small = (-x.abs()).exp()
    return pl.when(x >= 0).then(1 / (1 + small)).otherwise(small / (1 + small))
