"""Where `purge` finds a document that generated texts were checked against."""

from collections.abc import Iterator, Sequence

import polars as pl

from veracity_assets.engine.takedown.snapshots import Shared, document_texts
from veracity_assets.engine.takedown.tables import stored
from veracity_assets.engine.takedown.traces import Traces
from veracity_assets.store.batches import rows_of
from veracity_assets.store.history import History
from veracity_assets.store.snapshots import PURGED, TOMBSTONES, Json
from veracity_assets.store.warehouse import Warehouse


def worded_rows(inputs: Json) -> list[Json]:
    units = inputs.get("units", ())
    source = {"item_id": next((unit.get("source_item") for unit in units), None)}
    return [*units, *(row | source for row in inputs.get("unit_evidence", ()))]


def document_versions(
    warehouse: Warehouse, entries: Sequence[Shared], traces: Traces
) -> Iterator[str]:
    """The sources that are this document, and each snapshot entry's evidence from it.

    Snapshots from version 0.1.0 do not record which document a text was checked against. For those,
    it is the document that the text names now.
    """
    yield from _sources(warehouse, traces)
    checked = _checked_against(warehouse, traces.doc_id)
    for entry, _, folders, _ in entries:
        if not (evidence := entry.inputs.get("unit_evidence")):
            continue
        words = document_texts(entry, traces)
        is_named = any((folder.name, entry.inputs.get("text_id")) in checked for folder in folders)
        if is_named and not any("source_item" in unit for unit in entry.inputs["units"]):
            words = {row["text"]: entry.texts.get(row["text"], PURGED) for row in evidence}
        if found := [text for text in words.values() if text not in TOMBSTONES]:
            yield "\n\n".join(found)


def _sources(warehouse: Warehouse, traces: Traces) -> Iterator[str]:
    source_ids = {
        row["source_id"]
        for _, rows in stored(warehouse, "text_sources", "source_item")
        for row in rows_of(rows.drop_nulls("source_item"))
        if traces.is_about({"item_id": row["source_item"]})
    }
    for _, rows in stored(warehouse, "text_sources", "text"):
        yield from rows.filter(pl.col("source_id").is_in(source_ids)).collect()["text"]


def _checked_against(warehouse: Warehouse, doc_id: str) -> set[tuple[str, str]]:
    """(snapshot id, text id) for each generated text that names this document as its source."""
    return {
        (snapshot_id, text_id)
        for dataset, rows in stored(warehouse, "texts", "doc_id")
        for snapshot_id in History(warehouse, dataset).snapshot_ids
        for text_id in rows.filter(pl.col("source").is_null(), doc_id=doc_id).collect()["text_id"]
    }
