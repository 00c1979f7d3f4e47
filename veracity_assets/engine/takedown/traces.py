"""Recognising a document's traces: its rows, and passages that no other input contains."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from veracity_assets.documents.addresses import page_of
from veracity_assets.documents.sentences import sentence_spans
from veracity_assets.store.snapshots import PURGED

RUN = 24
"""The length of a matching run of letters and digits. Shorter runs match by chance."""
FEWEST_WORDS = 3
"""A sentence shorter than `RUN` also counts as a trace if it has this many words."""
WORDED = {
    "text",
    "plain",
    "excerpt",
    "title",
    "heading",
    "table_header",
    "quote",
    "terms",
    "detail",
    "reason",
    "error",
}
"""The columns that can hold a document's words. Its id, address and origins stay."""


class Traces:
    def __init__(self, collection: str, doc_id: str, versions: Iterable[str]) -> None:
        """`versions` is every stored text of the document."""
        self.collection, self.doc_id = collection, doc_id
        self._item_id = f"{collection}/{page_of(doc_id)}"
        texts = set(versions)
        self._runs = {run for text in texts for run in _runs(_letters(text))}
        sentences = (span.of(text) for text in texts for span in sentence_spans(text))
        whole = (_letters(text) for text in sentences if len(text.split()) >= FEWEST_WORDS)
        self._short = {sentence for sentence in whole if RUN // 3 <= len(sentence) < RUN}

    def spare(self, others: Iterable[list[tuple[str, str]]]) -> list[str]:
        """Ignore passages that other inputs share. Return the inputs that share a fifth or more."""
        patterns, copies = sorted(self._runs | self._short), []
        for batch in filter(None, others if patterns else ()):
            texts = pl.Series([_letters(text) for _, text in batch])
            found = texts.str.extract_many(patterns, overlapping=True).list.unique()
            shared = set(found.explode().drop_nulls())
            self._runs, self._short = self._runs - shared, self._short - shared
            counts = zip(batch, found.list.len(), strict=True)
            copies += [name for (name, _), count in counts if 5 * count >= len(patterns)]
        return sorted(set(copies))

    def are_in(self, value: object) -> bool:
        """Whether a string, or any string inside a JSON value, contains a trace."""
        if isinstance(value, dict | list):
            return any(map(self.are_in, value.values() if isinstance(value, dict) else value))
        letters = _letters(value) if isinstance(value, str) else ""
        return not self._runs.isdisjoint(_runs(letters)) or any(x in letters for x in self._short)

    def are_in_bytes(self, content: bytes) -> bool:
        """Like `are_in`, for a JSON file too damaged to parse."""
        return self.are_in(re.sub(r"\\[nrt]", " ", content.decode(errors="replace")))

    def is_about(self, row: Mapping[str, Any]) -> bool:
        item_id = row.get("item_id") or f"{row.get('collection')}/{row.get('doc_id')}"
        return page_of(item_id) == self._item_id

    def rows_of(self, frame: pl.DataFrame) -> pl.Expr:
        """A filter for the document's rows, in a table with `collection` and `doc_id`."""
        doc_ids = {x for x in frame["doc_id"].unique() if page_of(x) == page_of(self.doc_id)}
        return (pl.col("collection") == self.collection) & pl.col("doc_id").is_in(doc_ids)

    def scrubbed(self, row: Mapping[str, Any]) -> dict[str, Any]:
        """The row with traces redacted. An editor's reason stays unless it quotes the document."""
        worded = (name for name in WORDED.intersection(row) if isinstance(row[name], str))
        is_about_it = self.is_about(row)
        gone = [x for x in worded if (is_about_it and x != "reason") or self.are_in(row[x])]
        return {**row, **dict.fromkeys(gone, PURGED)}


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text.casefold())


def _runs(letters: str) -> Iterable[str]:
    return (letters[at : at + RUN] for at in range(len(letters) - RUN + 1))
