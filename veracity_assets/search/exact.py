"""Ranking by scoring every section, in memory."""

from datetime import date
from typing import Any

import numpy as np
import polars as pl

from veracity_assets.search.bm25 import BM25
from veracity_assets.search.fusion import Ranking, Scores, as_matrix, fused, keys_of


class ExactRanker:
    def __init__(self, about: pl.DataFrame, sections: pl.LazyFrame, index: pl.LazyFrame) -> None:
        place = "doc_id", "collection", "start_char"  # the order in which ties are broken
        both = index.join(sections, on=place).sort(place).collect()
        self.rows = keys_of(both.lazy(), about)
        self._sections = both.select("heading", "start_char", "text")
        self._published = self.rows["published"].to_numpy()
        self._vectors = as_matrix(both["vector"])
        self._bm25 = BM25(both["terms"])

    def rank(self, stems: list[str], vector: Scores, as_of: date | None) -> Ranking:
        lexical = self._bm25.scores(stems)
        scores = fused(lexical, lexical.max(), self._vectors @ vector)
        if as_of:
            scores[self._published > np.datetime64(as_of)] = -np.inf
        order = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
        return Ranking(((int(row), float(scores[row])) for row in order), scores.__getitem__)

    def section(self, row: int) -> dict[str, Any]:
        return self._sections.row(row, named=True)
