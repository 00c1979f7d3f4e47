"""Each text's source, cut into the sentences that may be evidence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from veracity_assets.documents.blocks import without_struck
from veracity_assets.documents.directory import Directory
from veracity_assets.documents.document import VOID
from veracity_assets.documents.places import LINE_BOXES
from veracity_assets.documents.plain_text import plain
from veracity_assets.documents.prompt_injection import gives_orders
from veracity_assets.documents.sentences import Span
from veracity_assets.documents.statements import Statement, around_tables, row_statements, tables_in
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import text_digest
from veracity_assets.jobs.ground.columns import OFFSETS, SOURCE_ID, TEXT_ID
from veracity_assets.jobs.ground.cutting import sentences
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
    columns=(DATASET, SOURCE_ID, Column("text", TEXT, "All of it."), LINE_BOXES),
)
SOURCE_SENTENCES = Table(
    "source_sentences",
    "One row per sentence or table row of a source, but for those that give orders to a model.",
    key=("source_id", "start_char"),
    columns=(DATASET, SOURCE_ID, *OFFSETS, Column("plain", TEXT, "Without markup.")),
)


@dataclass
class Source:
    text: str
    sentences: pl.DataFrame
    line_boxes: list[dict[str, Any]] | None

    def plain(self, passage: Mapping[str, Any]) -> str:
        """A passage as it is read: a table's row has its labels."""
        span = Span(passage["start_char"], passage["end_char"])
        return self._plain.get(span) or plain(without_struck(span.of(self.text)))

    @cached_property
    def _plain(self) -> dict[Span, str]:
        rows = self.sentences["start_char", "end_char", "plain"].iter_rows()
        return {Span(start, end): words for start, end, words in rows}


def find_sources(texts: pl.DataFrame, corpus: Directory) -> tuple[pl.DataFrame, ...]:
    documents = defaultdict(list)
    for document in corpus.whole(texts["doc_id"].drop_nulls()).iter_rows(named=True):
        documents[document["doc_id"]].append(document)
    rows, words, boxes = [], {}, {}
    for text_id, given, doc_id in texts["text_id", "source", "doc_id"].iter_rows():
        text, lack = (given or "", None) if given or not doc_id else _named(documents[doc_id])
        words[source_id := text_digest(text)[:20]] = text
        item = None
        for document in documents[doc_id][: not given]:
            item, boxes[source_id] = document["item_id"], document["line_boxes"]
        rows.append({"text_id": text_id, "source_id": source_id, "source_item": item, "lack": lack})
    cut = SOURCE_SENTENCES.frame(
        {"source_id": source_id, "start_char": span.start, "end_char": span.end, "plain": sentence}
        for source_id, text in words.items()
        for span, stated in sorted(_statements(without_struck(text)))
        if not gives_orders(sentence := plain(stated))
    )
    is_empty = ~pl.col("source_id").is_in(set(cut["source_id"]))
    lacks = pl.coalesce("lack", pl.when(is_empty).then(pl.lit("EMPTY_SOURCE")))
    return (
        TEXT_SOURCES.frame(rows).with_columns(lack=lacks),
        SOURCE_TEXTS.frame(
            {"source_id": key, "text": text, "line_boxes": boxes.get(key)}
            for key, text in words.items()
        ),
        cut,
    )


def by_source(words: pl.DataFrame, cut: pl.DataFrame) -> dict[str, Source]:
    """Each source that has at least one sentence, by id."""
    rows = words.rows_by_key("source_id", named=True, unique=True)
    parts = cut.partition_by("source_id", as_dict=True)
    return {
        key: Source(rows[key]["text"], part, rows[key]["line_boxes"])
        for (key,), part in parts.items()
    }


def _statements(text: str) -> Iterator[Statement]:
    for table in (tables := tables_in(text)):
        yield from row_statements(text, table)
    for part in around_tables(text, tables):
        for span in sentences(words := part.of(text)):
            yield Statement(Span(part.start + span.start, part.start + span.end), span.of(words))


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
