"""A pool's items as references into their documents, so that what is kept holds no text."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, Generic, TypeVar

import polars as pl

from veracity_assets.documents.directory import Directory
from veracity_assets.documents.sentences import Span
from veracity_assets.hashing import digest, text_digest
from veracity_assets.jobs.verify.gathering.kept import Kept
from veracity_assets.search.library import Library
from veracity_assets.search.outlets import Passage

Place = TypeVar("Place")

AS_FOUND = ("item_id", "collection", "doc_id", "start_char", "end_char", "outlets", "copy_group")
AS_TODAY = ("text", "title", "url", "published", "source_type", "status")
"""A retraction, or a domain's new type, reaches a kept pool too."""


class KeptPools(Generic[Place]):
    """The pools that leaves keep. A leaf's question is all that its search depends on."""

    def __init__(
        self,
        kept: Kept,
        questions: Mapping[Place, list[Any]],
        library: Library,
        pages: pl.DataFrame,
    ) -> None:
        self._kept, self._questions = kept, dict(questions)
        self._missing = kept.missing(library.documents) if questions else []
        self._missing_key = ["missing", digest(self._missing)] if self._missing else None
        if self._missing_key:
            kept.keep(self._missing_key, self._missing)
        self.pools: dict[Place, list[Passage]] = {}
        """Those that still hold."""
        self._missing_then: dict[Place, Any] = {}
        # A pool that has lost an excerpt stays on record, and holds again when that comes back.
        # Meanwhile the leaf has a substitute, under a question of its own.
        leaves = set(questions)
        while recalled := self._recall(leaves, library.documents):
            self.pools |= _restored(recalled, library, pages)
            leaves = recalled.keys() - self.pools.keys()
            self._questions |= {x: [*self._questions[x], "substitute"] for x in leaves}

    def keep(self, leaf: Place, items: Sequence[Passage]) -> None:
        question = self._questions[leaf]
        missing = self._missing_then.get(leaf) if leaf in self.pools else self._missing_key
        self._kept.keep(question, [*map(_reference, items)])
        self._kept.keep([question, "missing"], missing)

    def _recall(self, leaves: set[Place], documents: Directory) -> dict[Place, list[Passage]]:
        """Less those that were searched while a document was missing which has since come back."""
        recalled = self._kept.recall({x: self._questions[x] for x in leaves})
        keys = self._kept.recall({x: [self._questions[x], "missing"] for x in recalled})
        lists = self._kept.recall({key[1]: key for key in keys.values() if key})
        outdated = [
            name for name, item_ids in lists.items() if documents.identities.is_in(item_ids).any()
        ]
        self._missing_then |= keys
        return {x: pool for x, pool in recalled.items() if (keys.get(x) or [0])[-1] not in outdated}


def _reference(item: Passage) -> Passage:
    return {name: item[name] for name in AS_FOUND} | {"excerpt": text_digest(item["excerpt"])[:16]}


def _restored(
    pools: Mapping[Place, Sequence[Passage]], library: Library, pages: pl.DataFrame
) -> dict[Place, list[Passage]]:
    """Those whose every excerpt still stands in its document."""
    doc_ids = {reference["doc_id"] for pool in pools.values() for reference in pool}
    documents = {
        (row["collection"], row["doc_id"]): row
        for directory in (library.documents, Directory(pages.lazy()))
        for row in directory.whole(doc_ids).iter_rows(named=True)
        if row["item_id"] not in library.excluded
    }
    found = {
        place: [
            _item(reference, documents.get((reference["collection"], reference["doc_id"])))
            for reference in pool
        ]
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
    return kept | today | found


def _place(kept: Passage, text: str) -> Span | None:
    """An edit higher up has moved it."""
    starts = chain([kept["start_char"]], (word.start() for word in re.finditer(r"\S+", text)))
    spans = (Span(at, at + kept["end_char"] - kept["start_char"]) for at in starts)
    return next((x for x in spans if text_digest(x.of(text)).startswith(kept["excerpt"])), None)
