"""Building a collection's search index."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

import polars as pl

from veracity_assets.documents.document import DOC_ID
from veracity_assets.documents.sections import with_header
from veracity_assets.models.calls import Calls
from veracity_assets.models.local import LocalModel
from veracity_assets.progress import Advance, progress
from veracity_assets.search.copies import copy_groups
from veracity_assets.search.terms import terms
from veracity_assets.store.batches import Batches, batched, height, in_batches, rows_of
from veracity_assets.store.schema import COLLECTION, INTEGER, TEXT, Column, Table

SEARCH_INDEX = Table(
    "search_index",
    "One row per section: its terms for BM25, its vector, and its document's near-copies. "
    "While vectors are missing, it has only the first section that lacks one.",
    key=("doc_id", "start_char"),
    is_large=True,
    columns=(
        COLLECTION,
        DOC_ID,
        Column("start_char", INTEGER, "Where the section starts."),
        Column(
            "copy_group",
            TEXT,
            "The smallest doc_id among its document's near-copies; empty until all have vectors.",
        ),
        Column("terms", TEXT, "Stems of its title, heading and text, between spaces."),
        Column("vector", pl.Binary(), "A float16 unit vector; null if that failed.", nullable=True),
    ),
)


def with_context(title: str | None, heading: str | None, text: str) -> str:
    """A passage as the models read it: under its title and heading."""
    return "\n".join(dict.fromkeys(filter(None, [title, heading, text])))


def build_index(
    corpus: pl.LazyFrame, sections: pl.LazyFrame, embedder: LocalModel, calls: Calls
) -> Batches:
    """Vectors go to the cache as they are made, so a run that is stopped resumes from there."""
    titles = dict(corpus.select("doc_id", "title").drop_nulls().collect().iter_rows())

    def embedded(shown: Advance) -> Iterator[dict[str, Any]]:
        for some in batched(rows_of(sections)):
            texts = [
                with_context(titles.get(x["doc_id"]), x["heading"], with_header(x, "text"))
                for x in some
            ]
            vectors = calls.ask(embedder, [*map(embedder.passage, texts)], shown)
            for section, text, vector in zip(some, texts, vectors, strict=True):
                yield section | {"text": text, "vector": vector}

    with progress(f"Indexing {(count := height(sections)):,} sections", count) as advance:
        lacking = (row for row in embedded(advance) if row["vector"] is None)
        failed = [{"copy_group": "", "terms": ""} | row for row in islice(lacking, 1)]
        deque(() if calls.dry_run else lacking, maxlen=0)
    if failed or not count:
        return in_batches(SEARCH_INDEX, failed)

    def indexed() -> Iterator[dict[str, Any]]:
        groups = copy_groups(corpus)
        with progress("Listing each section's terms", count) as advance:
            for row in embedded(lambda *_, **__: None):
                advance(1)
                group = groups.get(row["doc_id"], row["doc_id"])
                yield row | {"copy_group": group, "terms": " ".join(terms(row["text"]))}

    return in_batches(SEARCH_INDEX, indexed())
