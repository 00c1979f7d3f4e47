"""A pool's items as references into their documents, so that what is kept holds no text."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TypeVar

import polars as pl

from veracity_assets.documents.directory import Directory
from veracity_assets.documents.sections import heading_at
from veracity_assets.documents.sentences import Span
from veracity_assets.hashing import text_digest
from veracity_assets.search.library import Library
from veracity_assets.search.outlets import Passage

Place = TypeVar("Place")

AS_FOUND = ("item_id", "collection", "doc_id", "start_char", "end_char", "outlets", "copy_group")
AS_TODAY = ("text", "title", "url", "published", "source_type", "status")
"""A retraction, or a domain's new type, reaches a kept pool too."""


def reference(item: Passage) -> Passage:
    return {name: item[name] for name in AS_FOUND} | {"excerpt": text_digest(item["excerpt"])[:16]}


def restored(
    pools: Mapping[Place, Sequence[Passage]], library: Library, pages: pl.DataFrame
) -> dict[Place, list[Passage]]:
    """Those whose every excerpt still stands in its document."""
    doc_ids = {one["doc_id"] for pool in pools.values() for one in pool}
    documents = {
        (row["collection"], row["doc_id"]): row
        for directory in (library.documents, Directory(pages.lazy()))
        for row in directory.whole(doc_ids).iter_rows(named=True)
        if row["item_id"] not in library.excluded
    }
    found = {
        place: [_item(one, documents.get((one["collection"], one["doc_id"]))) for one in pool]
        for place, pool in pools.items()
    }
    return {place: [*filter(None, pool)] for place, pool in found.items() if all(pool)}


def _item(kept: Passage, document: Passage | None) -> Passage | None:
    if not document:
        return None
    if not (span := _place(kept, text := document["text"])):
        return None
    found = {"start_char": span.start, "end_char": span.end, "excerpt": span.of(text)}
    today = {name: document[name] for name in AS_TODAY}
    return kept | today | found | {"heading": heading_at(text, span.start)}


def _place(kept: Passage, text: str) -> Span | None:
    """An edit higher up has moved it."""
    starts = chain([kept["start_char"]], (word.start() for word in re.finditer(r"\S+", text)))
    spans = (Span(at, at + kept["end_char"] - kept["start_char"]) for at in starts)
    return next((x for x in spans if text_digest(x.of(text)).startswith(kept["excerpt"])), None)
