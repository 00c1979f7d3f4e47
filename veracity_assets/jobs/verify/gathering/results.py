"""A pass's searches, and the items that they add to each leaf's pool."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, zip_longest
from operator import itemgetter

import polars as pl

from veracity_assets.documents.directory import Directory
from veracity_assets.documents.document import DOC_ID, PUBLISHED, SOURCE_TYPE, TITLE, URL, VOID
from veracity_assets.documents.places import BOXES, PAGE
from veracity_assets.documents.sections import TABLE_HEADER, Outline
from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.verify.columns import CLAIM_ID, ITEM, ITEM_ID, LEAF, LEAF_ID
from veracity_assets.jobs.verify.dials import GatheringDials
from veracity_assets.jobs.verify.gathering.kept import Kept
from veracity_assets.jobs.verify.gathering.kept_pools import KeptPools
from veracity_assets.models.calls import Calls
from veracity_assets.models.registry import Searchers
from veracity_assets.search.library import Library
from veracity_assets.search.outlets import ITEMS_PER_GROUP, Passage
from veracity_assets.search.ranking import Search, run_searches
from veracity_assets.search.web.result_index import WebResultIndex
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

PASSES = ("first", "second", "escalated")
RETRIEVAL_PASS = Column(
    "retrieval_pass",
    INTEGER,
    "1 for the first search, 2 for the second, 3 for an escalated claim.",
    between=(1, 3),
)

RETRIEVAL_RESULTS = Table(
    "retrieval_results",
    "One row per item: a document retrieved for a leaf, with the excerpt that judges saw.",
    key=ITEM,
    public=True,
    columns=(
        DATASET,
        CLAIM_ID,
        LEAF_ID,
        ITEM_ID,
        COLLECTION,
        DOC_ID,
        Column(
            "rank", INTEGER, "Its rank among the leaf's items, from 1.", between=(1, float("inf"))
        ),
        RETRIEVAL_PASS,
        Column("excerpt", TEXT, "The document's text from `start_char` to `end_char`."),
        Column("start_char", INTEGER, "Where the excerpt starts.", between=NOT_NEGATIVE),
        Column("end_char", INTEGER, "The offset just after the excerpt.", between=NOT_NEGATIVE),
        TITLE,
        Column("heading", TEXT, "The heading above the excerpt.", nullable=True),
        TABLE_HEADER,
        PAGE,
        BOXES,
        URL,
        PUBLISHED,
        SOURCE_TYPE,
        Column("retracted", BOOLEAN, "Whether the document is retracted, and so does not count."),
        Column("outlets", TEXTS, "The near-copies that this item represents, including itself."),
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
        Column(
            "status",
            TEXT,
            "Whether it, and its items' roots, were answered.",
            among=("ok", "failed"),
        ),
    ),
)

Found = tuple[pl.DataFrame, pl.DataFrame]
"""Rows of `retrieval_results`, and of `searches`."""


def first_pass_size(dials: GatheringDials) -> int:
    """Several searches could fill a pool, so they leave room for the second pass."""
    room = max(dials.results_per_query, dials.max_pool_size - dials.second_pass_items)
    return min(room, dials.max_pool_size)


def find_items(
    number: int,
    leaves: pl.DataFrame,
    queries: pl.DataFrame,
    earlier: pl.DataFrame,
    library: Library,
    web_results: WebResultIndex,
    searchers: Searchers,
    dials: GatheringDials,
    kept: Kept,
    calls: Calls,
) -> Found:
    """What pass `number` adds to the `earlier` items. One failed search fails the leaf's pass."""
    pools = _by_leaf(earlier.select(*ITEM, "collection", "outlets", "copy_group"))
    worded = leaves.sort(LEAF).with_columns(claim=pl.col("leaf").str.join("\n").over("claim_id"))
    asked = _by_leaf(queries.join(worded, on=LEAF).sort(*LEAF, "position"))
    most = (first_pass_size(dials), dials.second_pass_items, dials.max_pool_size)[number - 1]
    room = {leaf: min(most, dials.max_pool_size - len(pools[leaf])) for leaf in asked}
    how = [number, dials.results_per_query, dials.excerpt_chars, searchers.model_dump(mode="json")]
    questions = {
        leaf: [
            *(leaf, how, room[leaf], sorted(_ids(pools[leaf]))),
            *([row["claim"], row["query"], str(row["as_of"])] for row in rows),
        ]
        for leaf, rows in asked.items()
    }
    on_record = KeptPools(kept, questions, library, web_results.pages)
    added = dict(on_record.pools)

    searches = {
        (leaf, row["query"]): Search(
            row["query"], min(room[leaf], dials.results_per_query), row["as_of"], _ids(pools[leaf])
        )
        for leaf, rows in asked.items()
        for row in rows
        if row["query"] and leaf not in added
    }
    ranked = run_searches(
        list(searches.values()), library, web_results, searchers, dials.excerpt_chars, calls
    )
    found = dict(zip(searches, ranked, strict=True))

    items: list[Passage] = []
    searched = []
    for leaf, rows in asked.items():
        if None not in (rankings := [found.get((leaf, row["query"])) for row in rows]):
            added[leaf] = _in_turns(filter(None, rankings), pools[leaf])[: room[leaf]]
        if leaf in added:
            on_record.keep(leaf, added[leaf])
        place = dict(zip(LEAF, leaf, strict=True)) | {"retrieval_pass": number}
        searched.append(place | {"status": "ok" if leaf in added else "failed"})
        items += [
            item | place | {"rank": rank, "retracted": item["status"] in VOID}
            for rank, item in enumerate(added.get(leaf, ()), len(pools[leaf]) + 1)
        ]
    outlines = {
        row["item_id"]: Outline(row["text"], row["line_boxes"])
        for directory in (library.documents, Directory(web_results.pages.lazy()))
        for row in directory.whole(item["doc_id"] for item in items).iter_rows(named=True)
    }
    for item in items:
        item |= outlines[item["item_id"]].context_of(Span(item["start_char"], item["end_char"]))
    return RETRIEVAL_RESULTS.frame(items), SEARCHES.frame(searched)


def _in_turns(rankings: Iterable[list[Passage]], pool: list[Passage]) -> list[Passage]:
    """Each search's best item, then each one's second. Searches may find other copies of a text."""
    taken, group = list(pool), itemgetter("collection", "copy_group")
    for item in filter(None, chain.from_iterable(zip_longest(*rankings))):
        copies = [other for other in taken if group(other) == group(item)]
        if len(copies) < ITEMS_PER_GROUP and item["item_id"] not in _ids(copies):
            taken.append(item)
    return taken[len(pool) :]


def _ids(pool: list[Passage]) -> frozenset[str]:
    return frozenset(
        f"{item['collection']}/{outlet}" for item in pool for outlet in item["outlets"]
    )


def _by_leaf(frame: pl.DataFrame) -> dict[tuple[str, str], list[Passage]]:
    rows = defaultdict(list)
    for row in frame.iter_rows(named=True):
        rows[row["claim_id"], row["leaf_id"]].append(row)
    return rows
