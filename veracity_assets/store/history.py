"""A dataset's history: its snapshots, their tags, and how often its pools were refreshed."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import field_validator

from veracity_assets.errors import VeracityError
from veracity_assets.project.file_names import require_storable
from veracity_assets.project.settings import Name
from veracity_assets.project.validation import Strict, validate
from veracity_assets.store.files import write_whole
from veracity_assets.store.schema import (
    DATASET,
    INTEGER,
    NOT_NEGATIVE,
    TEXT,
    TIMESTAMP,
    Column,
    Table,
)
from veracity_assets.store.snapshots import Entry, Json, read_json, write_snapshot
from veracity_assets.store.warehouse import Warehouse

SNAPSHOTS = Table(
    "snapshots",
    "One row for each time that a snapshot became the dataset's latest, so an id may repeat.",
    key=("age",),
    public=True,
    columns=(
        DATASET,
        Column("snapshot_id", TEXT, "A hash of its inputs and judgments."),
        Column("path", TEXT, "The snapshot's folder."),
        Column("created_at", TIMESTAMP, "When it became the latest, in UTC."),
        Column("age", INTEGER, "0 for the latest, 1 for the one before.", between=NOT_NEGATIVE),
    ),
)
OF_PUBLICATION = ("dataset", "published_at", "age")
"""The columns that a history view takes from `snapshots`."""
TAG = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
START_OF_ID = re.compile(r"[0-9a-f]{4,16}")


def history_of(name: str, noun: str, table: Table, kept: Sequence[str]) -> Table:
    """The view that has these columns of `table`, as they were in each snapshot."""
    columns = {column.name: column for column in (*table.columns, *SNAPSHOTS.columns)}
    return Table(
        name,
        f"One row per {noun}, repeated for each row of `snapshots`.",
        key=(),
        public=True,
        columns=(
            DATASET,
            Column("snapshot_id", TEXT, "The snapshot's id."),
            replace(columns["created_at"], name="published_at"),
            *(columns[column] for column in ("age", *kept)),
            Column("prompts", TEXT, "JSON: the version and hash of each call's prompt."),
            Column("dials", TEXT, "JSON: each dial's value."),
            Column("models", TEXT, "JSON: the models, by role and then by name."),
        ),
    )


class HistoryFile(Strict):
    refreshes: int = 0
    snapshots: tuple[tuple[Name, datetime], ...] = ()
    """The latest first."""

    @field_validator("snapshots", mode="before")
    @classmethod
    def _from_format_1(cls, snapshots: Any) -> Any:
        return list(snapshots.items()) if isinstance(snapshots, dict) else snapshots


class History:
    """Stored with the records rather than the tables, since it cannot be rebuilt."""

    def __init__(self, warehouse: Warehouse, dataset: str) -> None:
        self._warehouse, self._path = warehouse, warehouse.history / f"{dataset}.json"

    @property
    def refreshes(self) -> int:
        """How often `run --refresh` was given."""
        return self._read().refreshes

    @property
    def snapshot_ids(self) -> list[str]:
        """The latest first."""
        return [name for name, _ in self._read().snapshots]

    def count_a_refresh(self) -> None:
        self._write(HistoryFile(refreshes=self.refreshes + 1, snapshots=self._read().snapshots))

    def has_lost(self, rows: pl.LazyFrame) -> bool:
        """Whether these `snapshots` rows lag behind the history, or the latest one is missing."""
        ids = self.snapshot_ids
        is_listed = ids == rows.collect()["snapshot_id"].to_list()
        return not (ids and is_listed and (self._warehouse.snapshots / ids[0]).exists())

    def take_snapshot(self, manifest: Json, entries: Mapping[str, Entry]) -> pl.DataFrame:
        """Write a snapshot, make it the latest, and return the rows of the `snapshots` table."""
        home, stated = self._warehouse.snapshots, self._read()
        latest = next((home / name for name, _ in stated.snapshots), None)
        if (folder := write_snapshot(home, manifest, entries, latest)) != latest:
            self._warehouse.share(folder)
            now = folder.name, datetime.now(UTC).replace(tzinfo=None)
            stated = HistoryFile(refreshes=stated.refreshes, snapshots=(now, *stated.snapshots))
            self._write(stated)
        return SNAPSHOTS.frame(
            {"snapshot_id": name, "path": f"{home.name}/{name}", "created_at": at, "age": age}
            for age, (name, at) in enumerate(stated.snapshots)
        )

    def _read(self) -> HistoryFile:
        return validate(
            HistoryFile, read_json(self._path) if self._path.exists() else {}, self._path
        )

    def _write(self, stated: HistoryFile) -> None:
        write_whole(self._path, stated.model_dump_json(indent=1).encode())
        self._warehouse.share(self._path)


def tags(warehouse: Warehouse) -> dict[str, str]:
    """Each name, with its snapshot's id."""
    paths = sorted(warehouse.history.glob("tags/[!.]*"))
    return {path.name: path.read_text("utf-8").strip() for path in paths}


def add_tag(warehouse: Warehouse, name: str, snapshot_id: str, datasets: Collection[str]) -> None:
    if not TAG.fullmatch(name):
        raise VeracityError(
            f"'{name}' is not a tag: use up to 64 letters, digits, '.', '_' and '-'."
        )
    if name in datasets:
        raise VeracityError(f"'{name}' is a dataset, which stands for its latest snapshot already.")
    try:
        require_storable([*tags(warehouse), name])
    except ValueError as error:
        raise VeracityError(f"{error}.") from None
    write_whole(path := warehouse.history / "tags" / name, f"{snapshot_id}\n".encode())
    warehouse.share(path)


def find_snapshot(warehouse: Warehouse, reference: str) -> Path | None:
    """Find a snapshot by tag, or by a prefix that matches exactly one id."""
    start = tags(warehouse).get(reference, reference)
    found = list(warehouse.snapshots.glob(f"{start}*")) if START_OF_ID.fullmatch(start) else []
    return found[0] if len(found) == 1 else None
