"""Each text's source, cut into the sentences that may be evidence."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from veracity_assets.documents.blocks import without_struck
from veracity_assets.documents.directory import Directory
from veracity_assets.documents.document import VOID
from veracity_assets.documents.places import LINE_BOXES
from veracity_assets.documents.sentences import Span
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import text_digest
from veracity_assets.jobs.ground.assertions import SourceOutline
from veracity_assets.jobs.ground.checks.clauses import stems_of
from veracity_assets.jobs.ground.columns import OFFSETS, SOURCE_ID, TEXT_ID
from veracity_assets.jobs.ground.source_sentences import sentences_of
from veracity_assets.jobs.ground.spelling import as_read
from veracity_assets.store.schema import BOOLEAN, DATASET, INTEGER, TEXT, Column, Table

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
    columns=(
        DATASET,
        SOURCE_ID,
        *OFFSETS,
        Column("plain", TEXT, "Without markup, and with the name that a pronoun stands for."),
        Column("subject", TEXT, "The name that its paragraph or record is about.", nullable=True),
        Column("is_row", BOOLEAN, "Whether it is a table's."),
        Column("chunk", INTEGER, "The number by which it is cited.", nullable=True),
    ),
)


@dataclass
class Source:
    text: str
    sentences: pl.DataFrame
    line_boxes: list[dict[str, Any]] | None

    def plain(self, passage: Mapping[str, Any]) -> str:
        """A passage as it is read: a table's row has its labels."""
        span = Span(passage["start_char"], passage["end_char"])
        return self._plain.get(span) or as_read(without_struck(span.of(self.text)))

    def about(self, passage: Mapping[str, Any], default: str) -> str:
        """The same, after the name that it is about."""
        at = self.sentences["start_char"].search_sorted(passage["start_char"])
        subject, words = (
            self.sentences["subject"][min(at, len(self.sentences) - 1)],
            self.plain(passage),
        )
        subject = subject or default
        return f"{subject}: {words}" if subject and subject not in words else words

    @cached_property
    def size(self) -> int:
        """In characters, as it is read."""
        return sum(map(len, self.sentences["plain"]))

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset().union(*map(stems_of, self.sentences["plain"]))

    @cached_property
    def outline(self) -> SourceOutline:
        """A row is there with and without its caption."""
        rows = self.sentences.filter("is_row")["plain"]
        is_json = self.text.lstrip().startswith(("{", "[{", "[\n"))
        parts = self.sentences.filter(pl.col("chunk").is_not_null() | is_json)
        has_several = parts["subject"].drop_nulls().n_unique() > 1
        return SourceOutline({*rows, *(row.partition(": ")[2] for row in rows)}, has_several)

    @cached_property
    def _plain(self) -> dict[Span, str]:
        rows = self.sentences["start_char", "end_char", "plain"].iter_rows()
        return {Span(start, end): words for start, end, words in rows}


def find_sources(texts: pl.DataFrame, corpus: Directory) -> tuple[pl.DataFrame, ...]:
    documents = defaultdict(list)
    for document in corpus.whole(texts["doc_id"].drop_nulls()).iter_rows(named=True):
        documents[document["doc_id"]].append(document)
    rows, words, chunks, boxes = [], {}, {}, {}
    stated = texts["text_id", "source", "chunk_starts", "doc_id"]
    for text_id, given, starts, doc_id in stated.iter_rows():
        text, lack = (given or "", None) if given or not doc_id else _named(documents[doc_id])
        starts = (given and starts) or []
        words[source_id := text_digest(text + str(starts) * bool(starts))[:20]] = text
        chunks[source_id] = starts
        item = None
        for document in documents[doc_id][: not given]:
            item, boxes[source_id] = document["item_id"], document["line_boxes"]
        rows.append({"text_id": text_id, "source_id": source_id, "source_item": item, "lack": lack})
    cut = SOURCE_SENTENCES.frame(
        {"source_id": source_id} | sentence._asdict()
        for source_id, text in words.items()
        for sentence in sentences_of(text, chunks[source_id])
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
