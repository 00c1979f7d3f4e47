"""BM25 in memory, in Lucene's form."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

K1, B = 1.5, 0.75


class BM25:
    def __init__(self, texts: pl.Series) -> None:
        """Each text is its terms, with a space between them."""
        terms = texts.str.split(" ")
        rows = pl.DataFrame({"term": terms}).with_row_index("row").explode("term")
        postings = rows.group_by("term", "row").len().sort("term")
        self._count, self._rows = len(texts), postings["row"].to_numpy()

        names, in_texts = postings["term"].rle().struct.unnest().select("value", "len")
        found_in, ends = in_texts.to_numpy(), in_texts.cum_sum()
        self._postings = dict(zip(names, map(slice, ends - in_texts, ends), strict=True))

        idf = np.log(1 + (self._count - found_in + 0.5) / (found_in + 0.5)).astype(np.float32)
        frequency, lengths = postings["len"].to_numpy(), terms.list.len().to_numpy()
        saturation = K1 * (1 - B + B * lengths[self._rows] / lengths.mean())
        weights = idf.repeat(found_in) * (frequency / (saturation + frequency))
        self._weights = weights.astype(np.float32)

    def scores(self, terms: Iterable[str]) -> NDArray[np.float32]:
        scores = np.zeros(self._count, np.float32)
        for postings in filter(None, map(self._postings.get, terms)):
            scores[self._rows[postings]] += self._weights[postings]
        return scores
