"""A dataset's published tables and snapshots."""

from pathlib import Path

import polars as pl

from veracity_assets.errors import NotFound
from veracity_assets.store import catalog
from veracity_assets.store.warehouse import Warehouse


class Published:
    """A consistent view of the published results, unaffected by runs in progress."""

    def __init__(self, warehouse: Warehouse) -> None:
        self._connection = catalog.connect(warehouse)
        self.listing = catalog.listing_in(self._connection)

    def undamaged(self, *owners: str) -> "Published":
        """Raise if any of `owners` (by default, all), such as `datasets.demo`, is damaged."""
        damaged = self.listing.get("damaged", {})
        catalog.require_whole(damaged[x] for x in owners or damaged if x in damaged)
        return self

    def query(self, sql: str, *values: object) -> pl.DataFrame:
        """Thread-safe: each query gets its own cursor."""
        with self._connection.cursor() as cursor:
            cursor.execute(catalog.ENTER)
            return pl.DataFrame(cursor.sql(sql, params=values).pl())

    def whole(self, view: str) -> pl.DataFrame:
        return self.query(f"FROM {view}")

    def table(self, view: str, dataset: str, **equal: object) -> pl.DataFrame:
        """A dataset's rows in a view, filtered to the column values in `equal`."""
        self.undamaged(f"datasets.{dataset}")
        conditions = " AND ".join(f"{name} = ?" for name in ("dataset", *equal))
        query = f"SELECT * EXCLUDE dataset FROM {view} WHERE {conditions}"
        return self.query(query, dataset, *equal.values())

    def folder(self, dataset: str, age: int = 0) -> Path:
        paths = self.table("snapshots", dataset).sort("age")["path"]
        if paths.is_empty():
            raise NotFound(f"'{dataset}' has no results yet. Run `veracity run {dataset}`.")
        if age >= len(paths):
            raise NotFound(f"'{dataset}' has no snapshot {age} back; it has had {len(paths)}.")
        return Path(paths[age])

    def document(self, dataset: str, collection: str, doc_id: str) -> str | None:
        """A document's full text, or None if it is not stored."""
        self.undamaged(f"collections.{collection}")
        query = """
            FROM (FROM corpus UNION ALL BY NAME FROM web_pages WHERE dataset = ?)
            SELECT text WHERE collection = ? AND doc_id = ?
        """
        return next(iter(self.query(query, dataset, collection, doc_id)["text"]), None)

    def rejected_inputs(self, collections: set[str]) -> pl.DataFrame:
        rejected = self.whole("rejected_inputs").filter(pl.col("collection").is_in(collections))
        return rejected.sort("collection", "input")
