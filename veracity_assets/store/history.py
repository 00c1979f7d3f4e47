"""The list of a dataset's snapshots."""

from datetime import UTC, datetime

import polars as pl

from veracity_assets.store.schema import (
    DATASET,
    INTEGER,
    NOT_NEGATIVE,
    TEXT,
    TIMESTAMP,
    Column,
    Table,
)
from veracity_assets.store.snapshots import Entry, Json, write_snapshot
from veracity_assets.store.warehouse import Warehouse

SNAPSHOTS = Table(
    "snapshots",
    "One row per snapshot that the dataset has had, the latest first.",
    key=("age",),
    public=True,
    columns=(
        DATASET,
        Column("snapshot_id", TEXT, "A hash of its inputs and judgments."),
        Column("path", TEXT, "Its folder."),
        Column("created_at", TIMESTAMP, "When it last became the latest, in UTC."),
        Column("age", INTEGER, "0 for the latest, 1 for the one before.", between=NOT_NEGATIVE),
    ),
)


def take_snapshot(
    manifest: Json, entries: dict[str, Entry], history: pl.DataFrame, warehouse: Warehouse
) -> pl.DataFrame:
    folder = write_snapshot(warehouse.snapshots, manifest, entries)
    if history["snapshot_id"].first() == folder.name:
        return history
    latest = {
        "snapshot_id": folder.name,
        "path": folder.relative_to(warehouse.root).as_posix(),
        "created_at": datetime.now(UTC).replace(tzinfo=None),
    }
    earlier = history.filter(pl.col("snapshot_id") != folder.name).to_dicts()
    return SNAPSHOTS.frame(row | {"age": age} for age, row in enumerate([latest, *earlier]))


def is_lost(history: pl.DataFrame, warehouse: Warehouse) -> bool:
    return not all((warehouse.root / path).exists() for path in history["path"].head(1))
