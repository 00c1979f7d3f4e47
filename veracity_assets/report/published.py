"""A dataset's published tables and snapshots."""

import re
from pathlib import Path

import polars as pl

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.store import catalog
from veracity_assets.store.snapshots import starting_with
from veracity_assets.store.warehouse import Warehouse
from veracity_assets.verify.snapshots.folder import Snapshot


class Published:
    """All that one of these reads comes from the same run, whatever is built meanwhile."""

    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        self._connection = catalog.connect(warehouse)

    def whole(self, view: str) -> pl.DataFrame:
        return pl.DataFrame(self._connection.sql(f"FROM {view}").pl())

    def table(self, view: str, dataset: str) -> pl.DataFrame:
        query = f"SELECT * EXCLUDE dataset FROM {view} WHERE dataset = ?"
        return pl.DataFrame(self._connection.sql(query, params=[dataset]).pl())

    def latest(self, dataset: str, age: int = 0) -> Snapshot:
        """Of a `verify` dataset."""
        return Snapshot(self.folder(dataset, age))

    def folder(self, dataset: str, age: int = 0) -> Path:
        paths = self.table("snapshots", dataset).sort("age")["path"]
        if paths.is_empty():
            raise VeracityError(f"'{dataset}' has no results yet. Run `veracity run {dataset}`.")
        if age >= len(paths):
            raise VeracityError(f"'{dataset}' has no snapshot {age} back; it has had {len(paths)}.")
        return Path(paths[age])

    def snapshot(self, reference: str) -> Path:
        """By a dataset's name (`dev`, or `dev~1` for the one before), or by the start of an id."""
        datasets = set(self.whole("snapshots")["dataset"])
        named = re.fullmatch(r"(.*?)(?:~(\d{1,9}))?", reference, re.S)
        if named and named[1] in datasets:
            return self.folder(named[1], int(named[2] or 0))
        if folder := starting_with(self._warehouse.snapshots, reference):
            return folder
        raise VeracityError(
            f"'{reference}' is not a folder, a dataset that has run, or the start of just one "
            f"snapshot's id. {suggest(reference, datasets)}"
        )
