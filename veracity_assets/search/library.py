"""The first stage of search: BM25 and dense scores, fused, over a dataset's collections."""

from collections.abc import Collection, Iterator
from datetime import date
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from veracity_assets.documents.addresses import domain_of
from veracity_assets.models.local import STORED_AS
from veracity_assets.search.outlets import Passage, merge_copies
from veracity_assets.search.terms import terms

DENSE_WEIGHT = 2.0
"""Of a cosine, against BM25 scaled to a best of 1. Fitted on SciFact's training claims."""
COPIES_COMPARED = 500


class Library:
    """Several collections are searched as one, so that their scores compare."""

    def __init__(
        self,
        corpus: pl.DataFrame,
        sections: pl.DataFrame,
        index: pl.DataFrame,
        exclude_domains: Collection[str] = (),
    ) -> None:
        if exclude_domains:
            kept = [not domain_of(url, exclude_domains) for url in corpus["url"]]
            corpus = corpus.filter(pl.Series(kept, dtype=pl.Boolean))
            index = index.join(corpus, on=["collection", "doc_id"], how="semi")
        self.corpus = corpus
        self._tables = corpus, sections, index
        self._is_empty = index.is_empty()
        self.is_whole = not index["vector"].has_nulls()

    @cached_property
    def _loaded(self) -> "_Loaded":
        return _Loaded(*self._tables)

    def search(
        self, query: str, vector: NDArray[np.float32], as_of: date | None
    ) -> Iterator[Passage]:
        """Items, best first, each as its best section. Nothing published after `as_of`."""
        return iter(()) if self._is_empty else self._loaded.search(query, vector, as_of)


class _Loaded:
    def __init__(self, corpus: pl.DataFrame, sections: pl.DataFrame, index: pl.DataFrame) -> None:
        import bm25s

        rows = (
            index.join(sections.drop("doc_id"), on=["collection", "section_id"])
            .join(corpus.drop("text"), on=["collection", "doc_id"])
            .sort("doc_id", "collection", "start_char")  # the order in which ties are broken
        )
        self._passages = rows.drop("terms", "vector")
        self._published = rows["published"].to_numpy()
        self._documents = _numbered(rows, "doc_id")
        self._groups = _numbered(rows, "copy_group")
        self._by_group = np.argsort(self._groups, kind="stable")
        self._group_starts = np.concatenate([[0], np.bincount(self._groups).cumsum()])
        stored = np.frombuffer(b"".join(rows["vector"]), STORED_AS["embed"])
        self._vectors = stored.reshape(rows.height, -1).astype(np.float32)
        self._bm25 = bm25s.BM25()
        self._bm25.index([text.split(" ") for text in rows["terms"]], show_progress=False)

    def search(
        self, query: str, vector: NDArray[np.float32], as_of: date | None
    ) -> Iterator[Passage]:
        stems = terms(query)
        lexical = self._bm25.get_scores(stems) if stems else np.zeros(len(self._vectors))
        # Rounded, so that equal texts tie although a matrix product sums rows in different orders.
        scores = np.round(lexical / (lexical.max() or 1) + DENSE_WEIGHT * self._vectors @ vector, 5)
        if as_of:
            scores[self._published > np.datetime64(as_of)] = -np.inf

        seen = set()
        for best in np.argsort(-scores, kind="stable"):
            if scores[best] == -np.inf:
                return
            if (group := self._groups[best]) not in seen:
                seen.add(group)
                for item in merge_copies(self._copies(group, scores), set(stems)):
                    yield item | {"score": float(scores[best])}

    def _copies(self, group: int, scores: NDArray[np.floating]) -> list[Passage]:
        """The best section of each document in a group, best first."""
        rows = self._by_group[self._group_starts[group] : self._group_starts[group + 1]]
        best: dict[int, int] = {}
        for row in rows[np.argsort(-scores[rows], kind="stable")]:
            if scores[row] > -np.inf and len(best) < COPIES_COMPARED:
                best.setdefault(self._documents[row], int(row))
        return [self._passages.row(row, named=True) for row in best.values()]


def _numbered(rows: pl.DataFrame, column: str) -> NDArray[np.int64]:
    names = rows.select(pl.concat_str("collection", column, separator="/")).to_series()
    return (names.rank("dense").cast(pl.Int64) - 1).to_numpy()
