"""A takedown in the Parquet files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from veracity_assets.graph.takedown.traces import WORDED, Traces
from veracity_assets.store.content import InMemory
from veracity_assets.store.files import remove
from veracity_assets.store.formats import POINTER
from veracity_assets.store.warehouse import Warehouse

OF_DOCUMENTS = ("sections", "search_index", "web_pages", "corpus")
"""Here its rows go. Elsewhere they stay, with their numbers."""
OF_INPUTS = {
    "claims": ("claim_id", "claim", "tree", "extracted_span"),
    "leaves": ("claim_id", "leaf"),
    **{f"{x}queries": ("claim_id", "query") for x in ("", "second_", "escalated_")},
    "texts": ("text_id", "text", "source"),
    "pieces": ("piece_id", "text"),
    "corpus": ("doc_id", "title", "text"),
    "web_pages": ("doc_id", "title", "text"),
}


def stored_words(warehouse: Warehouse, traces: Traces) -> Iterator[str]:
    """Of every version that any file still has."""
    for path in warehouse.tables.glob("*/*/*.parquet"):
        rows = pl.scan_parquet(path, glob=False)
        if {"collection", "doc_id"} <= (names := set(rows.collect_schema())):
            own = rows.filter(traces.rows_of(rows.select("doc_id").collect())).select(
                *names & WORDED
            )
            yield from (cell for row in own.collect().iter_rows() for cell in row if cell)


def inputs(warehouse: Warehouse, traces: Traces) -> Iterator[list[tuple[str, str]]]:
    """The project's other texts with their names, a file at a time."""
    for asset, partition, files in _built(warehouse):
        for table in files.keys() & OF_INPUTS.keys():
            key, *worded = OF_INPUTS[table]
            rows = warehouse.read(asset, partition, files[table].stem).iter_rows(named=True)
            yield [
                (
                    f"{row.get('collection', partition)}/{row[key]}",
                    " ".join(row[x] or "" for x in worded),
                )
                for row in rows
                if not traces.is_about(row)
            ]


def scrub_tables(warehouse: Warehouse, traces: Traces) -> int:
    """How many were changed. Each is stale afterwards, and replaced files are deleted at once."""
    changed = 0
    remove(warehouse.indexes)
    # The corpus goes last, so that a purge that was stopped finds the words again.
    for asset, partition, files in sorted(_built(warehouse), key=lambda one: one[0] == "corpus"):
        frames = {x: warehouse.read(asset, partition, path.stem) for x, path in files.items()}
        scrubbed = {name: _scrubbed(name, frame, traces) for name, frame in frames.items()}
        record = warehouse.record(asset, partition)
        if record and (
            tables := {k: InMemory(x) for k, x in scrubbed.items() if not x.equals(frames[k])}
        ):
            hashes = record.hashes | {name: content.hash for name, content in tables.items()}
            fingerprint = record.fingerprint | {"a purged document": "#"}
            warehouse.write(
                asset, partition, tables, replace(record, hashes=hashes, fingerprint=fingerprint)
            )
            changed += len(tables)
    in_use = {path for _, _, files in _built(warehouse) for path in files.values()}
    for path in warehouse.tables.glob("*/*/*"):
        if path not in in_use and path.name != POINTER:
            remove(path)
    return changed


def _built(warehouse: Warehouse) -> Iterator[tuple[str, str, dict[str, Path]]]:
    """Of datasets that the settings no longer have, too."""
    for folder in sorted(warehouse.tables.glob("*/*")):
        if record := warehouse.record(*(place := (folder.parent.name, folder.name))):
            yield *place, warehouse.files(*place, record)


def _scrubbed(table: str, frame: pl.DataFrame, traces: Traces) -> pl.DataFrame:
    if table.endswith(OF_DOCUMENTS):
        return frame.remove(traces.rows_of(frame))
    if table in OF_INPUTS or not WORDED.intersection(frame.columns):
        return frame
    return pl.DataFrame([*map(traces.scrubbed, frame.iter_rows(named=True))], schema=frame.schema)
