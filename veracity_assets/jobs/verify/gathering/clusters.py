"""Clusters: the items of a pool that are one source, however many times it was printed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, pairwise
from operator import itemgetter
from typing import Any

import polars as pl

from veracity_assets.hashing import text_digest
from veracity_assets.jobs.verify.columns import ITEM, ITEM_COLUMNS, LEAF
from veracity_assets.jobs.verify.dials import ClusteringDials
from veracity_assets.project.ladder import SELF_PUBLISHED
from veracity_assets.search.copies import are_copies, components, wording
from veracity_assets.store.schema import TEXT, Column, Table

CLUSTERS = Table(
    "clusters",
    "One row per leaf and item. Items with the same origin form a cluster.",
    key=ITEM,
    public=True,
    columns=(
        *ITEM_COLUMNS,
        Column(
            "cluster_id",
            TEXT,
            "The cluster used in scoring, as chosen by the dial `cluster_roots`.",
        ),
        Column("root", TEXT, "The item's main origin."),
        Column("primary_cluster_id", TEXT, "Its cluster if items are grouped by main origin."),
        Column("all_cluster_id", TEXT, "Its cluster if items are grouped by any shared origin."),
    ),
)

Item = dict[str, Any]


def build_clusters(
    results: pl.DataFrame,
    searches: pl.DataFrame,
    roots: pl.DataFrame,
    aliases: pl.DataFrame,
    dials: ClusteringDials,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The clusters, and `searches` with those failed whose pools lack a root or an alias."""
    same: dict[tuple[str, ...], list[tuple[str, str]]] = defaultdict(list)
    for *leaf, names in aliases.drop_nulls("aliases").select(*LEAF, "aliases").iter_rows():
        same[tuple(leaf)] += pairwise(names)
    items = results.select(*ITEM, "collection", "copy_group", "excerpt", "source_type").join(
        roots, on=ITEM
    )
    worded = {excerpt: wording(excerpt) for excerpt in items["excerpt"].unique()}
    rows = []
    for key, members in groupby(items.sort(ITEM).iter_rows(named=True), key=itemgetter(*LEAF)):
        pool = list(members)
        links = [*_copies(pool, worded), *same[key]]
        primary, every = _cluster_ids(pool, links, 1), _cluster_ids(pool, links, None)
        rows += [
            item
            | {
                "root": item["roots"][0],
                "primary_cluster_id": primary[item["item_id"]],
                "all_cluster_id": every[item["item_id"]],
            }
            for item in pool
        ]
    clusters = CLUSTERS.frame(rows).with_columns(cluster_id=f"{dials.cluster_roots}_cluster_id")
    # A pool with a missing root has no aliases either.
    unsure = aliases.filter(pl.col("aliases").is_null()).select(LEAF).unique()
    failed = unsure.with_columns(status=pl.lit("failed"))
    return clusters, searches.update(failed, on=LEAF)


def _copies(pool: Sequence[Item], worded: dict[str, list[int]]) -> Iterator[tuple[str, str]]:
    """Indexing finds copies within a collection; this also finds them across collections."""
    group = itemgetter("collection", "copy_group")
    for first, other in combinations(pool, 2):
        texts = worded[first["excerpt"]], worded[other["excerpt"]]
        are_posts = {first["source_type"], other["source_type"]} <= SELF_PUBLISHED
        if group(first) == group(other) or are_copies(*texts, are_posts=are_posts):
            yield first["item_id"], other["item_id"]


def _cluster_ids(
    pool: Sequence[Item], links: list[tuple[str, str]], roots_used: int | None
) -> dict[str, str]:
    """A cluster is named after a root, so it has the same id under each of a claim's leaves."""
    origins = [
        (item["item_id"], origin)
        for item in pool
        for origin in item["names"] + item["roots"][:roots_used]
    ]
    chief = {item["item_id"]: item["roots"][0] for item in pool}
    return {
        item_id: text_digest(min(chief[member] for member in cluster))[:10]
        for cluster in components(chief, links + origins)
        for item_id in cluster
    }
