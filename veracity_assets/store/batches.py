"""Iterating in batches over tables that may be larger than memory."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

import polars as pl

from veracity_assets.store.schema import Table

BATCH_ROWS = 2048

Thing = TypeVar("Thing")
Batches = Iterator[pl.DataFrame]


def batched(things: Iterable[Thing], size: int | None = None) -> Iterator[list[Thing]]:
    rest = iter(things)
    while some := list(islice(rest, size or BATCH_ROWS)):
        yield some


def in_batches(table: Table, rows: Iterable[Mapping[str, Any]]) -> Batches:
    return map(table.frame, batched(rows))


def rows_of(frame: pl.LazyFrame) -> Iterator[dict[str, Any]]:
    """In order, with only a few batches in memory at a time."""
    for batch in frame.collect_batches(chunk_size=BATCH_ROWS):
        yield from batch.iter_rows(named=True)


def height(frame: pl.LazyFrame) -> int:
    return int(frame.select(pl.len()).collect().item())
