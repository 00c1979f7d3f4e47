"""Looking up documents without loading the corpus's text into memory."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import polars as pl

from veracity_assets.documents.document import CORPUS

ITEM_ID = pl.concat_str("collection", "doc_id", separator="/").alias("item_id")
UNREAD = (
    "text",
    "listed_ends",
    "line_boxes",
    "unread",
    "stated_type",
    "stated_status",
    "read_from",
)


class Directory:
    def __init__(self, corpus: pl.LazyFrame) -> None:
        self._corpus = corpus

    def __contains__(self, item_id: object) -> bool:
        return item_id in self._places

    @cached_property
    def about(self) -> pl.DataFrame:
        """A row for each document, without its text."""
        return self._corpus.select(*(x for x in CORPUS.names if x not in UNREAD), ITEM_ID).collect()

    @cached_property
    def identities(self) -> pl.Series:
        """Each document's id, and a hash of its text by which a renamed one is recognised."""
        hashes = self._corpus.select(pl.col("text").hash().cast(pl.String))
        return pl.concat([self.about["item_id"], hashes.collect(engine="streaming")["text"]])

    def get(self, item_id: str) -> dict[str, Any] | None:
        """Its row of `about`."""
        return None if (at := self._places.get(item_id)) is None else self.about.row(at, named=True)

    def whole(self, doc_ids: Iterable[str]) -> pl.DataFrame:
        """The documents with these ids, including their text. This may scan the whole corpus."""
        wanted = pl.Series(list(set(doc_ids)), dtype=pl.String)
        rows = self._corpus.filter(pl.col("doc_id").is_in(wanted.implode())).with_columns(ITEM_ID)
        return (rows if len(wanted) else rows.clear()).collect(engine="streaming")

    @cached_property
    def _places(self) -> dict[str, int]:
        return {item_id: at for at, item_id in enumerate(self.about["item_id"])}
