"""A pass's searches, and the items that they add to each leaf's pool."""

from collections.abc import Sequence

import polars as pl

from veracity_assets.documents.document import DOC_ID, PUBLISHED, SOURCE_TYPE, TITLE, URL, VOID
from veracity_assets.models.calls import Calls
from veracity_assets.models.lineup import Searchers
from veracity_assets.project.dials import GatheringDials
from veracity_assets.search.library import Library
from veracity_assets.search.outlets import Passage
from veracity_assets.search.ranking import Search, run_searches
from veracity_assets.store.schema import (
    BOOLEAN,
    COLLECTION,
    DATASET,
    INTEGER,
    NOT_NEGATIVE,
    TEXT,
    TEXTS,
    Column,
    Table,
)
from veracity_assets.verify.columns import CLAIM_ID, ITEM, ITEM_ID, LEAF, LEAF_ID

PASSES = ("first", "second")
RETRIEVAL_PASS = Column("retrieval_pass", INTEGER, "1, or 2 for the second pass.", between=(1, 2))

RETRIEVAL_RESULTS = Table(
    "retrieval_results",
    "One row per item: a document in one leaf's pool, with the excerpt that the judges saw.",
    key=ITEM,
    public=True,
    columns=(
        DATASET,
        CLAIM_ID,
        LEAF_ID,
        ITEM_ID,
        COLLECTION,
        DOC_ID,
        Column("rank", INTEGER, "Its place in the pool, from 1.", between=(1, float("inf"))),
        RETRIEVAL_PASS,
        Column("excerpt", TEXT, "Exactly a slice of the document's text."),
        Column("start_char", INTEGER, "Where the excerpt starts.", between=NOT_NEGATIVE),
        Column("end_char", INTEGER, "One past its end.", between=NOT_NEGATIVE),
        TITLE,
        Column("heading", TEXT, "The heading above the excerpt.", nullable=True),
        URL,
        PUBLISHED,
        SOURCE_TYPE,
        Column("retracted", BOOLEAN, "If so, it counts for nothing."),
        Column("outlets", TEXTS, "The near-copies that it stands for, itself included."),
        Column("copy_group", TEXT, "The smallest doc_id among all of its near-copies."),
    ),
)

SEARCHES = Table(
    "searches",
    "One row per leaf and pass that searched for it. A failed search is not an empty one.",
    key=(*LEAF, "retrieval_pass"),
    columns=(
        DATASET,
        CLAIM_ID,
        LEAF_ID,
        RETRIEVAL_PASS,
        Column("status", TEXT, "Whether it was answered.", among=("ok", "failed")),
    ),
)

Found = tuple[pl.DataFrame, pl.DataFrame]
"""Rows of `retrieval_results`, and of `searches`."""


def first_results(
    leaves: pl.DataFrame,
    queries: pl.DataFrame,
    library: Library,
    searchers: Searchers,
    dials: GatheringDials,
    calls: Calls,
) -> Found:
    asked = queries.join(leaves, on=LEAF, maintain_order="left")
    searches = [
        Search(query, min(dials.results_per_query, dials.max_pool_size), as_of)
        for query, as_of in asked.select("query", "as_of").iter_rows()
    ]
    found = run_searches(searches, library, searchers, dials.excerpt_chars, calls)
    return _tables(1, asked, searches, found)


def second_results(
    leaves: pl.DataFrame,
    first: pl.DataFrame,
    gate: pl.DataFrame,
    library: Library,
    searchers: Searchers,
    dials: GatheringDials,
    calls: Calls,
) -> Found:
    """The next unseen items in rank, for each leaf that is one-sided for most judges."""
    pools = first.group_by(LEAF).agg(seen="item_id")
    asked = (
        leaves.join(gate.filter("one_sided"), on=LEAF, how="semi")
        .join(pools, on=LEAF)
        .with_columns(room=dials.max_pool_size - pl.col("seen").list.len())
        .filter(pl.col("room") > 0)
    )
    searches = [
        Search(leaf, min(room, dials.second_pass_items), as_of, frozenset(seen))
        for leaf, room, as_of, seen in asked.select("leaf", "room", "as_of", "seen").iter_rows()
    ]
    found = run_searches(searches, library, searchers, dials.excerpt_chars, calls)
    items, searched = _tables(2, asked, searches, found)
    undecided = gate.filter(pl.col("one_sided").is_null()).select(LEAF).to_dicts()
    waiting = SEARCHES.frame(leaf | {"retrieval_pass": 2, "status": "failed"} for leaf in undecided)
    return items, pl.concat([searched, waiting])


def _tables(
    number: int,
    leaves: pl.DataFrame,
    searches: Sequence[Search],
    found: Sequence[list[Passage] | None],
) -> Found:
    items, searched = [], []
    for leaf, search, pool in zip(leaves.select(LEAF).to_dicts(), searches, found, strict=True):
        leaf["retrieval_pass"] = number
        searched.append(leaf | {"status": "failed" if pool is None else "ok"})
        items += [
            item | leaf | {"rank": rank, "retracted": item["status"] in VOID}
            for rank, item in enumerate(pool or (), len(search.seen) + 1)
        ]
    return RETRIEVAL_RESULTS.frame(items), SEARCHES.frame(searched)
