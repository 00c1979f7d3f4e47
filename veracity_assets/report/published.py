"""A dataset's published tables and snapshots."""

from pathlib import Path

import polars as pl

from veracity_assets.errors import VeracityError
from veracity_assets.store import catalog
from veracity_assets.store.warehouse import Warehouse
from veracity_assets.verify.snapshots.folder import Snapshot


class Published:
    """All that one of these reads comes from the same run, whatever is built meanwhile."""

    def __init__(self, warehouse: Warehouse) -> None:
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

    def document(self, dataset: str, collection: str, doc_id: str) -> str | None:
        """Its whole text."""
        query = """
            FROM (FROM corpus UNION ALL BY NAME FROM web_pages WHERE dataset = ?)
            SELECT text WHERE collection = ? AND doc_id = ?
        """
        found = self._connection.sql(query, params=[dataset, collection, doc_id]).fetchall()
        return next((str(text) for (text,) in found), None)
