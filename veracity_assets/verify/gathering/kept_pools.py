"""A pool's items as references into their documents, so that what is kept holds no text."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import polars as pl

from veracity_assets.documents.sections import heading_at
from veracity_assets.documents.sentences import Span
from veracity_assets.hashing import text_digest
from veracity_assets.search.outlets import Passage

Place = TypeVar("Place")

AS_FOUND = ("item_id", "collection", "doc_id", "start_char", "end_char", "outlets", "copy_group")
AS_TODAY = ("text", "title", "url", "published", "source_type", "status")
"""A retraction, or a domain's new type, reaches a kept pool too."""


def reference(item: Passage) -> Passage:
    return {name: item[name] for name in AS_FOUND} | {"excerpt": text_digest(item["excerpt"])[:16]}


def restored(
    pools: Mapping[Place, Sequence[Passage]], sources: Sequence[pl.DataFrame]
) -> dict[Place, list[Passage]]:
    """Those whose every excerpt still stands in its document, among `sources`."""
    is_wanted = pl.col("doc_id").is_in({one["doc_id"] for pool in pools.values() for one in pool})
    documents = {
        (row["collection"], row["doc_id"]): row
        for frame in (sources if pools else ())
        for row in frame.filter(is_wanted).iter_rows(named=True)
    }
    found = {
        place: [_item(one, documents.get((one["collection"], one["doc_id"]))) for one in pool]
        for place, pool in pools.items()
    }
    return {place: [*filter(None, pool)] for place, pool in found.items() if all(pool)}


def _item(kept: Passage, document: Passage | None) -> Passage | None:
    if not document:
        return None
    span = Span(kept["start_char"], kept["end_char"])
    if not text_digest(excerpt := span.of(document["text"])).startswith(kept["excerpt"]):
        return None
    today = {name: document[name] for name in AS_TODAY}
    return kept | today | {"excerpt": excerpt, "heading": heading_at(document["text"], span.start)}
