"""How BM25 and dense scores become one, and what a way of working them out must offer."""

from collections.abc import Callable, Iterator
from datetime import date
from typing import Any, NamedTuple, Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from veracity_assets.documents.directory import ITEM_ID
from veracity_assets.models.local import STORED_AS

DENSE_WEIGHT = 2.0
"""Of a cosine, against BM25 scaled to a best of 1. Fitted on SciFact's training claims."""

Rows = NDArray[np.int64]
Scores = NDArray[np.floating]


class Ranking(NamedTuple):
    best_first: Iterator[tuple[int, float]]
    """Sections by their rows, with their scores."""
    scores: Callable[[Rows], Scores]
    """Of any rows. One published after `as_of` has minus infinity."""


class Ranker(Protocol):
    rows: pl.DataFrame
    """Each section's `item_id`, `copy_group` and `published`."""

    def rank(self, stems: list[str], vector: Scores, as_of: date | None) -> Ranking: ...

    def section(self, row: int) -> dict[str, Any]:
        """Its `heading`, `start_char` and `text`."""


def fused(lexical: Scores, best_lexical: float, cosines: Scores) -> Scores:
    """Rounded, so that equal texts tie although a matrix product sums rows in different orders."""
    return np.round(lexical / (best_lexical or 1) + DENSE_WEIGHT * cosines, 5)


def as_matrix(vectors: pl.Series) -> NDArray[np.float32]:
    stored = np.frombuffer(b"".join(vectors), STORED_AS["embed"])
    return stored.reshape(len(vectors), -1).astype(np.float32)


def keys_of(index: pl.LazyFrame, about: pl.DataFrame) -> pl.DataFrame:
    """A ranker's `rows`."""
    group = pl.concat_str("collection", "copy_group", separator="/")
    keys = index.select(ITEM_ID, copy_group=group).collect()
    return keys.join(about.select("item_id", "published"), on="item_id", maintain_order="left")
