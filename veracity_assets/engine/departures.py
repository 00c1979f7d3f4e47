"""The documents that left a dataset's collections between two runs, and the verdicts they bore."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from veracity_assets.documents.directory import ITEM_ID
from veracity_assets.documents.document import CORPUS
from veracity_assets.engine.publishing import Publication, owner_of
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Collection
from veracity_assets.store.files import is_intact
from veracity_assets.store.schema import Table
from veracity_assets.store.snapshots import Json
from veracity_assets.store.warehouse import Warehouse

NAMED = 10


class Tables(NamedTuple):
    """A dataset's tables and its collections', as they were once published."""

    warehouse: Warehouse
    publication: Publication
    owners: set[str]

    def read(self, table: Table, *columns: str | pl.Expr) -> pl.DataFrame:
        paths = (
            self.warehouse.file(*place, hashes[table.name])
            for place, hashes in self.publication.items()
            if table.name in hashes and owner_of(place) in self.owners
        )
        frames = [pl.scan_parquet(path, glob=False) for path in paths if is_intact(path)]
        return pl.concat(x.select(columns) for x in frames or [table.frame().lazy()]).collect()


def departures(
    project: Project, warehouse: Warehouse, dataset: str, before: Publication, after: Publication
) -> Json | None:
    every, job = project.settings.collections, project.job(dataset)
    names = [x for x in project.dataset(dataset).collections if isinstance(every[x], Collection)]
    owners = {f"datasets.{dataset}", *(f"collections.{name}" for name in names)}
    old, new = (Tables(warehouse, publication, owners) for publication in (before, after))
    had = old.read(CORPUS, ITEM_ID)
    # Another dataset's run may have published the corpus without them already.
    if (used := job.documents_used(old)) is not None:
        had = pl.concat([had, used.filter(pl.col("collection").is_in(names)).select("item_id")])
    left = had.unique().join(new.read(CORPUS, ITEM_ID), on="item_id", how="anti")["item_id"]
    if left.is_empty():
        return None
    return {"documents": sorted(left), "verdicts": job.resting_on(left, old, new)}


def in_words(dataset: str, departed: Json) -> Iterator[str]:
    documents, verdicts = departed["documents"], departed["verdicts"]
    count = f"{len(documents):,} document{'s' * (len(documents) > 1)}"
    names = ", ".join(documents[:NAMED] + ["..."] * (len(documents) > NAMED))
    yield f"{count} left the collections of '{dataset}' since its last run: {names}"
    for row_id, rested_on, old, new in (verdict.values() for verdict in verdicts[:NAMED]):
        moved = f"is still {new}" if old == new else f"was {old}, and is now {new}"
        yield f"  {row_id} rested on {', '.join(rested_on[:NAMED])}. It {moved}."
    if len(verdicts) > NAMED:
        yield f"  So did {len(verdicts) - NAMED:,} more verdicts; `veracity diff` shows what moved."
