"""Each item's rank within its cluster.

This is most of the cost of scoring. Tables are stored in key order, so counting along rows does
the work of a join and a window in a quarter of their time.
"""

import polars as pl

from veracity_assets.jobs.verify.columns import ITEM, LEAF


def with_clusters(judgments: pl.DataFrame, clusters: pl.DataFrame) -> pl.LazyFrame:
    """The judgments in key order, each with its `cluster_id`. Both must cover the same items."""
    judgments, clusters = (t if t.is_sorted(ITEM) else t.sort(ITEM) for t in (judgments, clusters))
    item = judgments.select(pl.struct(ITEM).rle_id()).to_series()
    if item.n_unique() != clusters.height:
        raise ValueError("judgments and clusters are not of the same items")
    return judgments.with_columns(clusters["cluster_id"].gather(item)).lazy()


def rank_in_cluster(items: pl.LazyFrame) -> pl.LazyFrame:
    """Adds `rank`: from 0, by `weight` descending, and then in the order given, by item_id."""
    leaf, cluster, row = pl.col("_leaf"), pl.col("_cluster"), pl.int_range(pl.len())
    opens_cluster = leaf.ne_missing(leaf.shift()) | cluster.ne_missing(cluster.shift())
    return (
        items.with_columns(
            _leaf=pl.struct(LEAF).rle_id(), _cluster=pl.struct("judge", "cluster_id").hash()
        )
        .sort(leaf, cluster, -pl.col("weight"), maintain_order=True)
        .with_columns(rank=row - pl.when(opens_cluster).then(row).forward_fill())
        .drop("_leaf", "_cluster")
    )
