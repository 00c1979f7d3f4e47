"""Serialising a table to Parquet. Equal rows give equal bytes, and so the same hash."""

import hashlib
import io
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import duckdb
import polars as pl

from veracity_assets.hashing import file_digest
from veracity_assets.store import batches
from veracity_assets.store.schema import Table

SORTING_MEMORY = "1GB"


@dataclass(frozen=True)
class InMemory:
    frame: pl.DataFrame

    @cached_property
    def _parquet(self) -> bytes:
        buffer = io.BytesIO()
        self.frame.write_parquet(buffer, row_group_size=65_536)
        return buffer.getvalue()

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self._parquet).hexdigest()[:32]

    def scan(self) -> pl.LazyFrame:
        return self.frame.lazy()

    def copy_to(self, file: BinaryIO) -> None:
        file.write(self._parquet)


class Spooled:
    """A large table, held in a temporary file that is deleted with this object."""

    def __init__(self, table: Table, frames: Iterable[pl.DataFrame], owner: str) -> None:
        self._folder = TemporaryDirectory(prefix="veracity-")
        self._path = Path(self._folder.name) / "as-given.parquet"
        if not _write(table, frames, owner, self._path):
            unsorted, self._path = self._path, self._path.with_stem("sorted")
            _write(table, _sorted(unsorted, table.key), owner, self._path)
            unsorted.unlink()
        self.hash = file_digest(self._path)[:32]

    def scan(self) -> pl.LazyFrame:
        return pl.scan_parquet(self._path, glob=False)

    def copy_to(self, file: BinaryIO) -> None:
        with self._path.open("rb") as source:
            shutil.copyfileobj(source, file)


Content = InMemory | Spooled


def content_of(table: Table, made: pl.DataFrame | batches.Batches, owner: str) -> Content:
    rest = iter([made]) if isinstance(made, pl.DataFrame) else made
    first = list(islice(rest, 2)) or [table.frame()]
    if len(first) == 1:
        return InMemory(table.conform(first[0], owner))
    return Spooled(table, chain(first, rest), owner)


def _write(table: Table, frames: Iterable[pl.DataFrame], owner: str, path: Path) -> bool:
    """Write the frames, and return whether they were already sorted by key."""
    from pyarrow.parquet import ParquetWriter

    schema, ends = table.frame().to_arrow().schema, []
    with ParquetWriter(path, schema, compression="zstd", write_statistics=table.key) as file:
        for frame in frames:
            rows = table.conform(frame, owner)
            ends += rows.select(table.key)[[0, -1]].rows()
            file.write_table(rows.to_arrow())
    return ends == sorted(ends)


def _sorted(path: Path, key: Iterable[str]) -> batches.Batches:
    config = {"memory_limit": SORTING_MEMORY, "temp_directory": str(path.parent), "threads": "1"}
    with duckdb.connect(config={**config}) as connection:
        connection.execute("SET enable_progress_bar = false")
        in_order = connection.read_parquet(str(path)).order(", ".join(key))
        yield from map(pl.DataFrame, in_order.to_arrow_reader(batches.BATCH_ROWS))
