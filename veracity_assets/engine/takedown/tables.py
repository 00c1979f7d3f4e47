"""A takedown in the Parquet files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from veracity_assets.documents.directory import ITEM_ID
from veracity_assets.documents.takedowns import Sketch, is_a_copy, sentence_hashes
from veracity_assets.engine.graph import all_tables
from veracity_assets.engine.publishing import Place, Publication, write_publication
from veracity_assets.engine.takedown.traces import WORDED, Traces
from veracity_assets.store.batches import rows_of
from veracity_assets.store.content import InMemory
from veracity_assets.store.files import is_intact, remove
from veracity_assets.store.formats import POINTER
from veracity_assets.store.warehouse import Warehouse

OF_DOCUMENTS = ("sections", "blocks", "table_cells", "search_index", "web_pages", "corpus")
"""Tables from which the document's rows are deleted. Other tables keep them, redacted."""


def stored_words(warehouse: Warehouse, traces: Traces) -> Iterator[str]:
    """The document's text, in every version that a table file still holds."""
    for _, rows in stored(warehouse, "*"):
        if {"collection", "doc_id"} <= (names := set(rows.collect_schema())):
            is_its_row = traces.rows_of(rows.select("doc_id").collect())
            matching = rows.filter(is_its_row).select(*names & WORDED)
            yield from (cell for row in matching.collect().iter_rows() for cell in row if cell)


def copies(warehouse: Warehouse, traces: Traces, sketches: Sequence[Sketch]) -> Iterator[str]:
    """The other documents that have most of its sentences."""
    for _, _, files in (built for built in _built(warehouse) if built[0] == "corpus"):
        for row in rows_of(pl.scan_parquet(files["corpus"], glob=False).select(ITEM_ID, "text")):
            if not traces.is_about(row) and is_a_copy(sentence_hashes(row["text"]), sketches):
                yield row["item_id"]


def inputs(warehouse: Warehouse, traces: Traces) -> Iterator[list[tuple[str, str]]]:
    """The names and texts of the project's other inputs, one table file at a time."""
    for asset, partition, files in _built(warehouse):
        for table in (name for name in files if _input_words(name)):
            worded = _input_words(table)
            key = next(name for name in all_tables()[table].key if name != "collection")
            rows = warehouse.read(asset, partition, files[table].stem).iter_rows(named=True)
            yield [
                (
                    f"{row.get('collection', partition)}/{row[key]}",
                    " ".join(row[x] or "" for x in worded),
                )
                for row in rows
                if not traces.is_about(row)
            ]


def scrub_tables(warehouse: Warehouse, publication: Publication, traces: Traces) -> int:
    """Redact tables, mark them stale, delete the old files, and return how many changed."""
    remove(warehouse.indexes)
    replaced: dict[Path, str] = {}

    def scrubbed(place: Place, hashes: dict[str, str]) -> dict[str, str]:
        paths = {table: warehouse.file(*place, old) for table, old in hashes.items()}
        for table, path in paths.items():
            if path not in replaced and is_intact(path):
                after = _scrubbed(table, before := warehouse.read(*place, path.stem), traces)
                clean = path if after.equals(before) else warehouse.add(*place, InMemory(after))
                replaced[path] = clean.stem
        return {table: replaced.get(path, path.stem) for table, path in paths.items()}

    publication = {place: scrubbed(place, hashes) for place, hashes in publication.items()}
    write_publication(warehouse, publication)
    for asset, partition, _ in list(_built(warehouse)):
        record = warehouse.record(asset, partition)
        if record and (hashes := scrubbed((asset, partition), record.hashes)) != record.hashes:
            fingerprint = record.fingerprint | {"a purged document": "#"}
            stale = replace(record, hashes=hashes, fingerprint=fingerprint)
            warehouse.write(asset, partition, {}, stale)
    in_use = {path.with_stem(new) for path, new in replaced.items()}
    # The corpus goes last, so that a purge that was stopped finds the words again.
    for path in sorted(warehouse.tables.glob("*/*/*"), key=lambda x: x.parts[-3] == "corpus"):
        if path not in in_use and path.name != POINTER:
            remove(path)
    return sum(path.stem != new for path, new in replaced.items())


def stored(warehouse: Warehouse, asset: str, *columns: str) -> Iterator[tuple[str, pl.LazyFrame]]:
    """Each readable file that has these columns, in use or not, with its dataset or collection."""
    for path in filter(is_intact, warehouse.tables.glob(f"{asset}/*/*.parquet")):
        if set(columns) <= set((rows := pl.scan_parquet(path, glob=False)).collect_schema()):
            yield path.parent.name.partition(".")[0], rows


def _built(warehouse: Warehouse) -> Iterator[tuple[str, str, dict[str, Path]]]:
    """Every built partition's files, including those of datasets removed from the settings."""
    for folder in sorted(warehouse.tables.glob("*/*")):
        if record := warehouse.record(*(place := (folder.parent.name, folder.name))):
            yield *place, warehouse.files(*place, record)


def _input_words(table: str) -> tuple[str, ...]:
    return known.input_words if (known := all_tables().get(table)) else ()


def _scrubbed(table: str, frame: pl.DataFrame, traces: Traces) -> pl.DataFrame:
    if table.endswith(OF_DOCUMENTS):
        return frame.remove(traces.rows_of(frame))
    if _input_words(table) or not WORDED.intersection(frame.columns):
        return frame
    return pl.DataFrame([*map(traces.scrubbed, frame.iter_rows(named=True))], schema=frame.schema)
