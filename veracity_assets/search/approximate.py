"""Ranking a large corpus: the best by BM25 (Tantivy) and the best by vector, scored by both."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import tantivy
from tantivy import FieldType, Occur, Query

from veracity_assets.progress import progress
from veracity_assets.search.fusion import Ranking, Rows, Scores, as_matrix, fused, keys_of
from veracity_assets.search.inverted_file import InvertedFile, Vectors, write_inverted_file
from veracity_assets.store.batches import BATCH_ROWS, rows_of
from veracity_assets.store.files import build_once

DEPTHS = (100, 1_000, 10_000)
"""How many each index is asked for. The next is tried when copies have used those up."""
CELLS_PROBED = 32
VECTORS = "vectors"


class ApproximateRanker:
    """Its files in `folder` derive from the tables, and are built when first needed."""

    def __init__(
        self, about: pl.DataFrame, sections: pl.LazyFrame, index: pl.LazyFrame, folder: Path
    ) -> None:
        self.rows = keys_of(index, about)
        self._days = self.rows["published"].cast(pl.Int64).fill_null(-(10**7)).to_numpy()
        build_once(folder, partial(_write_words, sections, index, self._days))
        build_once(folder / VECTORS, partial(_write_vectors, index, len(self.rows)))
        with suppress(PermissionError):
            os.utime(folder)  # `gc` counts its grace period from here
        words = tantivy.Index.open(str(folder))
        self._schema, self._words = words.schema, words.searcher()
        self._vectors = InvertedFile(folder / VECTORS)
        self._until = lru_cache(maxsize=8)(self._days.__le__)

    def rank(self, stems: list[str], vector: Scores, as_of: date | None) -> Ranking:
        terms = [(Occur.Should, Query.term_query(self._schema, "terms", x, "freq")) for x in stems]
        last_day = (as_of - date(1970, 1, 1)).days if as_of else None
        lexical = self._matches(terms, DEPTHS[0], last_day)
        best = max(lexical.values(), default=0)

        def scores(rows: Rows) -> Scores:
            if unknown := [row for row in rows.tolist() if row not in lexical]:
                among = Query.const_score_query(
                    Query.term_set_query(self._schema, "row", unknown), 0
                )
                lexical.update(self._matches([(Occur.Must, among), *terms], len(unknown)))
            cosines = self._vectors.cosines(rows, vector)
            row_scores = fused(np.array([lexical[row] for row in rows.tolist()]), best, cosines)
            if last_day is None:
                return row_scores
            return np.where(self._days[rows] > last_day, -np.inf, row_scores)

        def best_first() -> Iterator[tuple[int, float]]:
            for depth in DEPTHS:
                lexical.update(self._matches(terms, depth, last_day) if depth > DEPTHS[0] else {})
                rows = np.union1d(self._nearest(vector, depth, last_day), [*lexical]).astype(int)
                row_scores = scores(rows) if len(rows) else np.zeros(0)
                order = np.argsort(-row_scores, kind="stable")[: np.isfinite(row_scores).sum()]
                yield from zip(rows[order].tolist(), row_scores[order].tolist(), strict=True)

        return Ranking(best_first(), scores)

    def section(self, row: int) -> dict[str, Any]:
        [(_, address)] = self._words.search(Query.term_query(self._schema, "row", row), 1).hits
        return dict(json.loads(self._words.doc(address)["section"][0]))

    def _matches(
        self, clauses: list[tuple[Occur, Query]], depth: int, last_day: int | None = None
    ) -> dict[int, float]:
        query = Query.boolean_query(clauses)
        if last_day is not None:
            dated = Query.range_query(self._schema, "day", FieldType.Integer, -(10**7), last_day)
            query = query.and_must_match(Query.const_score_query(dated, 0))
        hits = self._words.search(query, depth, count=False).hits
        rows: Any = self._words.fast_field_values("row", [address for _, address in hits])
        return dict(zip(rows, (score for score, _ in hits), strict=True))

    def _nearest(self, vector: Scores, depth: int, last_day: int | None) -> Rows:
        allowed = None if last_day is None else self._until(last_day)
        return self._vectors.nearest(vector, depth, CELLS_PROBED * depth // DEPTHS[0], allowed)


def _write_words(sections: pl.LazyFrame, index: pl.LazyFrame, days: Rows, folder: Path) -> None:
    """The two tables have the same sections, in the same order."""
    fields = tantivy.SchemaBuilder()
    fields.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    fields.add_integer_field("row", indexed=True, fast=True)
    fields.add_integer_field("day", fast=True)
    fields.add_bytes_field("section", stored=True)
    writer = tantivy.Index(fields.build(), str(folder)).writer(num_threads=1)
    tables = sections.select("heading", "start_char", "text"), index.select("terms")
    with progress("Building the word index", len(days)) as advance:
        for row, (section, scored) in enumerate(zip(*map(rows_of, tables), strict=True)):
            stored = json.dumps(section).encode()
            writer.add_document(
                tantivy.Document(**scored, row=row, day=int(days[row]), section=stored)
            )
            advance(1)
    writer.commit()
    writer.wait_merging_threads()


def _write_vectors(index: pl.LazyFrame, count: int, folder: Path) -> None:
    def batches() -> Iterator[Vectors]:
        chunks = index.select("vector").collect_batches(chunk_size=BATCH_ROWS)
        return (as_matrix(chunk["vector"]) for chunk in chunks if len(chunk))

    write_inverted_file(batches, count, folder)
