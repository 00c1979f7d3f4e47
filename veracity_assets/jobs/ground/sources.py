"""Each text's source, cut into the sentences that may be evidence."""

from collections import defaultdict
from typing import Any, NamedTuple

import polars as pl

from veracity_assets.documents.directory import Directory
from veracity_assets.documents.document import VOID
from veracity_assets.documents.prompt_injection import gives_orders
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import text_digest
from veracity_assets.jobs.ground.columns import OFFSETS, SOURCE_ID, TEXT_ID
from veracity_assets.jobs.ground.cutting import plain, sentences
from veracity_assets.store.schema import DATASET, TEXT, Column, Table

LACKING = {
    "EMPTY_TEXT": "The text has no words.",
    "TEXT_BLANKED": "It is blanked out, as a section on the never-send list is.",
    "EMPTY_SOURCE": "The source has no words.",
    "SOURCE_NOT_FOUND": "No collection has its `doc_id`.",
    "SOURCE_RETRACTED": "Its document is retracted or withdrawn.",
}
"""Why there is nothing to check. Such a unit fails, and no reviewer can approve it."""
LACK = Column("lack", TEXT, "Why there is nothing to check.", nullable=True, among=tuple(LACKING))

SOURCE_ITEM = Column("source_item", TEXT, "Its document's collection, `/` and id.", nullable=True)

TEXT_SOURCES = Table(
    "text_sources",
    "One row per text: which source it has.",
    key=("text_id",),
    columns=(DATASET, TEXT_ID, SOURCE_ID, SOURCE_ITEM, LACK),
)
SOURCE_TEXTS = Table(
    "source_texts",
    "One row per distinct source.",
    key=("source_id",),
    columns=(DATASET, SOURCE_ID, Column("text", TEXT, "All of it.")),
)
SOURCE_SENTENCES = Table(
    "source_sentences",
    "One row per sentence of a source, but for those that give orders to a model.",
    key=("source_id", "start_char"),
    columns=(DATASET, SOURCE_ID, *OFFSETS, Column("plain", TEXT, "Without markup.")),
)


class Source(NamedTuple):
    text: str
    sentences: pl.DataFrame


def find_sources(texts: pl.DataFrame, corpus: Directory) -> tuple[pl.DataFrame, ...]:
    documents = defaultdict(list)
    for document in corpus.whole(texts["doc_id"].drop_nulls()).iter_rows(named=True):
        documents[document["doc_id"]].append(document)
    rows, words = [], {}
    for text_id, given, doc_id in texts["text_id", "source", "doc_id"].iter_rows():
        text, lack = (given or "", None) if given or not doc_id else _named(documents[doc_id])
        words[source_id := text_digest(text)[:20]] = text
        item = next((document["item_id"] for document in documents[doc_id] if not given), None)
        rows.append({"text_id": text_id, "source_id": source_id, "source_item": item, "lack": lack})
    cut = SOURCE_SENTENCES.frame(
        {"source_id": source_id, "start_char": span.start, "end_char": span.end, "plain": sentence}
        for source_id, text in words.items()
        for span in sentences(text)
        if not gives_orders(sentence := plain(span.of(text)))
    )
    is_empty = ~pl.col("source_id").is_in(set(cut["source_id"]))
    lacks = pl.coalesce("lack", pl.when(is_empty).then(pl.lit("EMPTY_SOURCE")))
    return (
        TEXT_SOURCES.frame(rows).with_columns(lack=lacks),
        SOURCE_TEXTS.frame({"source_id": key, "text": text} for key, text in words.items()),
        cut,
    )


def by_source(words: pl.DataFrame, cut: pl.DataFrame) -> dict[str, Source]:
    """Each source that has at least one sentence, by id."""
    texts = dict(words["source_id", "text"].iter_rows())
    parts = cut.partition_by("source_id", as_dict=True)
    return {key: Source(texts[key], part) for (key,), part in parts.items()}


def _named(documents: list[dict[str, Any]]) -> tuple[str, str | None]:
    if not documents:
        return "", "SOURCE_NOT_FOUND"
    first, *others = documents
    if other := next((document for document in others if document["text"] != first["text"]), None):
        raise VeracityError(
            f"The collections '{first['collection']}' and '{other['collection']}' have different "
            f"documents with the id '{first['doc_id']}'. Give the dataset only one of them."
        )
    is_void = any(document["status"] in VOID for document in documents)
    return first["text"], "SOURCE_RETRACTED" if is_void else None
