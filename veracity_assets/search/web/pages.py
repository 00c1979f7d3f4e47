"""A pass's web searches, and the pages that they found."""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import Any

import polars as pl

from veracity_assets.documents.addresses import domain_of
from veracity_assets.documents.document import CORPUS
from veracity_assets.documents.registry import Registry
from veracity_assets.hashing import text_digest
from veracity_assets.models.calls import Calls
from veracity_assets.search.reach import Reach, WebSource
from veracity_assets.search.web.hit import Hit, Query
from veracity_assets.store.schema import (
    COLLECTION,
    DATASET,
    DATE,
    TEXT,
    TEXTS,
    TIMESTAMP,
    Column,
    Table,
)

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
        Column("left_out", TEXT, "Why it has no text, if it was left out.", nullable=True),
    ),
)

WEB_SEARCHES = Table(
    "web_searches",
    "One row per web collection, query and `as_of`.",
    key=("collection", "query", "as_of"),
    columns=(
        DATASET,
        COLLECTION,
        Column("query", TEXT, "What was searched for."),
        Column("as_of", DATE, "The claim's `as_of`.", nullable=True),
        Column("doc_ids", TEXTS, "Its pages. Null if it, or a page's fetch, failed.", True),
    ),
)

Row = dict[str, Any]
Version = tuple[str, date | None]
"""A page's id, and the day as of which it is read."""


def search_web(
    wanted: Collection[Query], reach: Reach, registry: Registry, limit: int, calls: Calls
) -> tuple[pl.DataFrame, pl.DataFrame]:
    queries = sorted(wanted, key=lambda query: (query.text, query.as_of or date.max))
    pages: list[Row] = []
    searches = []
    for source in reach.web.values():
        for query, found in zip(queries, _pages(source, queries, reach, limit, calls), strict=True):
            pages += found or []
            doc_ids = None if found is None else [page["doc_id"] for page in found]
            asked = {"collection": source.name, "query": query.text, "as_of": query.as_of}
            searches.append(asked | {"doc_ids": doc_ids})
    return registry.classify(latest(WEB_PAGES.frame(pages))), WEB_SEARCHES.frame(searches)


def latest(*pages: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(pages).sort("fetched_at", "text").unique(WEB_PAGES.key, keep="last")


def _pages(
    source: WebSource, queries: Sequence[Query], reach: Reach, limit: int, calls: Calls
) -> list[list[Row] | None]:
    from veracity_assets.search.web.source import Fetched, WantedPage, finder, reader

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

    def fetch(wanted: dict[Version, Hit]) -> dict[Version, Fetched | None]:
        requests = [WantedPage(hit, as_of) for (_, as_of), hit in wanted.items()]
        replies = calls.ask(reader(source, calls.budget), requests, label)
        found = (Fetched.model_validate_json(reply) if reply else None for reply in replies)
        return dict(zip(wanted, found, strict=True))

    read = fetch({(doc_id, None): hit for doc_id, hit in unread.items()})

    def version(hit: Hit, as_of: date | None) -> Version:
        """A wiki's page that was edited after `as_of` is read again, as it was on that day."""
        today = read.get((hit.doc_id, None)) if source.source == "wikipedia" else None
        edited = today.hits[0].published if today else None
        return hit.doc_id, as_of if as_of and edited and edited > as_of else None

    answered = [(x, query.as_of) for x, query in zip(searches, queries, strict=True) if x]
    versions = {version(hit, as_of): hit for search, as_of in answered for hit in search.hits}
    read |= fetch({(doc_id, as_of): hit for (doc_id, as_of), hit in versions.items() if as_of})

    def page(hit: Hit, at: datetime, as_of: date | None) -> Row:
        if fetched := read.get(version(hit, as_of)):
            listed, (hit,), at = unread[hit.doc_id], fetched.hits, fetched.at
            hit = hit.model_copy(update={"published": hit.published or listed.published})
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

    lost = {wanted for wanted, fetched in read.items() if not fetched}

    def pages(search: Fetched | None, as_of: date | None) -> list[Row] | None:
        """Some sources give a page's address only with the page."""
        if not search or any(version(hit, as_of) in lost for hit in search.hits):
            return None
        rows = (page(hit, search.at, as_of) for hit in search.hits)
        return [row for row in rows if not domain_of(row["url"], reach.exclude_domains)]

    return [pages(search, query.as_of) for search, query in zip(searches, queries, strict=True)]
