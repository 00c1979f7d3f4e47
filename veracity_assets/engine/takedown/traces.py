"""What counts as a trace of a document: its own rows, and words that nothing else has."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from veracity_assets.documents.addresses import page_of
from veracity_assets.documents.sentences import sentence_spans
from veracity_assets.store.snapshots import PURGED

RUN = 24
"""Letters and digits in a row. Shorter runs are shared by chance."""
FEWEST_WORDS = 3
"""Of a whole sentence that is shorter than that."""
WORDED = {
    "text",
    "plain",
    "excerpt",
    "title",
    "heading",
    "quote",
    "terms",
    "detail",
    "reason",
    "error",
}
"""The columns that can hold a document's words. Its id, address and origins stay."""


class Traces:
    def __init__(self, collection: str, doc_id: str, versions: Iterable[str]) -> None:
        """`versions` is all the text that was ever stored of it."""
        self.collection, self.doc_id = collection, doc_id
        self._item_id = f"{collection}/{page_of(doc_id)}"
        texts = set(versions)
        self._runs = {run for text in texts for run in _runs(_letters(text))}
        sentences = (span.of(text) for text in texts for span in sentence_spans(text))
        whole = (_letters(one) for one in sentences if len(one.split()) >= FEWEST_WORDS)
        self._short = {one for one in whole if RUN // 3 <= len(one) < RUN}

    def spare(self, others: Iterable[list[tuple[str, str]]]) -> list[str]:
        """Words that these texts have too are theirs to keep. Names those with a fifth of them."""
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
        """In this text, or in any inside this JSON value."""
        if isinstance(value, dict | list):
            return any(map(self.are_in, value.values() if isinstance(value, dict) else value))
        letters = _letters(value) if isinstance(value, str) else ""
        return not self._runs.isdisjoint(_runs(letters)) or any(x in letters for x in self._short)

    def are_in_bytes(self, content: bytes) -> bool:
        """In a JSON file that can no longer be parsed."""
        return self.are_in(re.sub(r"\\[nrt]", " ", content.decode(errors="replace")))

    def is_about(self, row: Mapping[str, Any]) -> bool:
        item_id = row.get("item_id") or f"{row.get('collection')}/{row.get('doc_id')}"
        return page_of(item_id) == self._item_id

    def rows_of(self, frame: pl.DataFrame) -> pl.Expr:
        """Its own, in a table with a `collection` and a `doc_id`."""
        own = {x for x in frame["doc_id"].unique() if page_of(x) == page_of(self.doc_id)}
        return (pl.col("collection") == self.collection) & pl.col("doc_id").is_in(own)

    def scrubbed(self, row: Mapping[str, Any]) -> dict[str, Any]:
        """An editor's reason about it stays, unless it quotes it."""
        worded = (name for name in WORDED.intersection(row) if isinstance(row[name], str))
        is_own = self.is_about(row)
        gone = [x for x in worded if (is_own and x != "reason") or self.are_in(row[x])]
        return {**row, **dict.fromkeys(gone, PURGED)}


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text.casefold())


def _runs(letters: str) -> Iterable[str]:
    return (letters[at : at + RUN] for at in range(len(letters) - RUN + 1))
