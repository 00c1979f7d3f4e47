"""The cluster whose removal moves a claim's p furthest, and the verdict without it."""

from collections.abc import Sequence

import polars as pl

from veracity_assets.jobs.verify.columns import LEAF
from veracity_assets.jobs.verify.dials import ScoringDials
from veracity_assets.jobs.verify.scoring.bands import settled
from veracity_assets.jobs.verify.scoring.fold import fold
from veracity_assets.jobs.verify.scoring.leaves import (
    ENGINE,
    SUMS,
    add_up,
    conclude,
    consensus,
    score,
    weigh,
)


def decisive_clusters(
    nodes: pl.DataFrame,
    searches: pl.DataFrame,
    judgments: pl.DataFrame,
    clusters: pl.DataFrame,
    verdicts: pl.DataFrame,
    judges: Sequence[str],
    dials: ScoringDials,
) -> pl.DataFrame:
    """Discounts apply within a cluster, so removing one just subtracts from its leaves' sums."""
    dials = dials.in_effect()
    items = weigh(judgments, clusters, dials).collect(engine=ENGINE).lazy()
    parts = items.group_by(*LEAF, "judge", "cluster_id").agg(pl.col(SUMS).sum())
    candidates = (
        parts.group_by("claim_id", "cluster_id")
        .agg(force=pl.col("push").abs().sum(), mixed=pl.col("mass_mixed").sum())
        .filter(pl.col("force") + pl.col("mixed") > 0)
    )
    remainders = (
        add_up(items, searches, judgments, judges)
        .join(candidates, on="claim_id")
        .join(parts, on=[*LEAF, "judge", "cluster_id"], how="left", suffix="_out")
        .with_columns(settled(pl.col(name) - pl.col(f"{name}_out").fill_null(0)) for name in SUMS)
    )
    leaves = conclude(consensus(score(remainders, dials), [*LEAF, "cluster_id"]), dials)
    return (
        fold(nodes, leaves.collect(engine=ENGINE), dials, by=["cluster_id"])
        .drop_nulls("p")
        .join(verdicts.select("claim_id", with_it="p"), on="claim_id")
        .join(candidates.collect(engine=ENGINE), on=["claim_id", "cluster_id"])
        .sort(
            -(pl.col("p") - pl.col("with_it")).abs().round(9),
            -settled(pl.col("force")),
            "cluster_id",
        )
        .unique("claim_id", keep="first")
        .select("claim_id", decisive_cluster="cluster_id", p_without="p", verdict_without="verdict")
    )
