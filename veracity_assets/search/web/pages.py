"""A pass's web searches, and the pages that they found."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import polars as pl

from veracity_assets.documents.addresses import domain_of
from veracity_assets.documents.document import CORPUS
from veracity_assets.documents.registry import Registry
from veracity_assets.hashing import text_digest
from veracity_assets.models.calls import Calls
from veracity_assets.search.reach import Reach, WebSource
from veracity_assets.search.web.hit import Hit
from veracity_assets.store.schema import COLLECTION, DATASET, TEXT, TEXTS, TIMESTAMP, Column, Table

WEB_PAGES = Table(
    "web_pages",
    "One row per page that a web search found, as it was when fetched.",
    key=("collection", "doc_id"),
    input_words=("title", "text"),
    public=True,
    columns=(
        DATASET,
        *CORPUS.columns[:-1],
        Column("fetched_at", TIMESTAMP, "When it was fetched, in UTC."),
        Column("left_out", TEXT, "Why it has no text.", nullable=True),
    ),
)

WEB_SEARCHES = Table(
    "web_searches",
    "One row per web collection and query.",
    key=("collection", "query"),
    columns=(
        DATASET,
        COLLECTION,
        Column("query", TEXT, "What was searched for."),
        Column("doc_ids", TEXTS, "Its pages. Null if it, or a page's fetch, failed.", True),
    ),
)

Row = dict[str, Any]


def search_web(
    queries: Sequence[str], reach: Reach, registry: Registry, limit: int, calls: Calls
) -> tuple[pl.DataFrame, pl.DataFrame]:
    pages: list[Row] = []
    searches = []
    for source in reach.web.values():
        for query, found in zip(queries, _pages(source, queries, reach, limit, calls), strict=True):
            pages += found or []
            doc_ids = None if found is None else [page["doc_id"] for page in found]
            searches.append({"collection": source.name, "query": query, "doc_ids": doc_ids})
    return registry.classify(latest(WEB_PAGES.frame(pages))), WEB_SEARCHES.frame(searches)


def latest(*pages: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(pages).sort("fetched_at", "text").unique(WEB_PAGES.key, keep="last")


def _pages(
    source: WebSource, queries: Sequence[str], reach: Reach, limit: int, calls: Calls
) -> list[list[Row] | None]:
    from veracity_assets.search.web.source import Fetched, finder, reader

    replies = calls.ask(finder(source, limit, calls.budget), queries, f"{source.name}: searching")
    searches = [Fetched.model_validate_json(reply) if reply else None for reply in replies]
    for search in filter(None, searches):
        allowed = (hit for hit in search.hits if source.allows(hit.doc_id))
        search.hits = [hit for hit in allowed if not domain_of(hit.url, reach.exclude_domains)]

    is_open_web = source.source == "searxng"
    unread = {
        hit.doc_id: hit
        for search in filter(None, searches)
        for hit in search.hits
        if hit.text is None or (is_open_web and source.fetch_pages)
    }
    label = f"{source.name}: fetching pages"
    replies = calls.ask(reader(source, calls.budget), list(unread.values()), label)
    read = {
        doc_id: Fetched.model_validate_json(reply)
        for doc_id, reply in zip(unread, replies, strict=True)
        if reply
    }

    def page(hit: Hit, at: datetime) -> Row:
        if hit.doc_id in read:
            (hit,), at = read[hit.doc_id].hits, read[hit.doc_id].at
        elif is_open_web:  # a page has another snippet for each query
            hit = hit.model_copy(update={"doc_id": f"{hit.url}#{text_digest(hit.text or '')[:8]}"})
        return dict(hit) | {
            "collection": source.name,
            "stated_type": source.source_type or hit.source_type,
            "stated_status": hit.status,
            "text": hit.text or "",
            "cites": [],
            "fetched_at": at,
        }

    lost = unread.keys() - read.keys()

    def pages(search: Fetched) -> list[Row]:
        """Some sources give a page's address only with the page."""
        rows = (page(hit, search.at) for hit in search.hits)
        return [row for row in rows if not domain_of(row["url"], reach.exclude_domains)]

    return [
        pages(search) if search and lost.isdisjoint(hit.doc_id for hit in search.hits) else None
        for search in searches
    ]
