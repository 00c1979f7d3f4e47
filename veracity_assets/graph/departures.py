"""The documents that left a dataset's collections between two runs, and the verdicts they bore."""

from collections.abc import Iterator

import polars as pl

from veracity_assets.documents.directory import ITEM_ID
from veracity_assets.documents.document import CORPUS
from veracity_assets.graph.publishing import Publication, owner_of
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Collection
from veracity_assets.store.files import is_intact
from veracity_assets.store.schema import Table
from veracity_assets.store.snapshots import Json
from veracity_assets.store.warehouse import Warehouse
from veracity_assets.verify.gathering.judgments import JUDGMENTS
from veracity_assets.verify.gathering.results import RETRIEVAL_RESULTS
from veracity_assets.verify.verdicts import CLAIM_VERDICTS

NAMED = 10


def departures(
    project: Project, warehouse: Warehouse, dataset: str, before: Publication, after: Publication
) -> Json | None:
    every = project.settings.collections
    names = [x for x in project.dataset(dataset).collections if isinstance(every[x], Collection)]
    owners = {f"datasets.{dataset}", *(f"collections.{name}" for name in names)}

    def rows(publication: Publication, table: Table, *columns: str | pl.Expr) -> pl.DataFrame:
        paths = (
            warehouse.file(*place, hashes[table.name])
            for place, hashes in publication.items()
            if table.name in hashes and owner_of(place) in owners
        )
        frames = [pl.scan_parquet(path, glob=False) for path in paths if is_intact(path)]
        return pl.concat(x.select(columns) for x in frames or [table.frame().lazy()]).collect()

    # Its pools count too: another dataset's run may have published the corpus without them.
    pooled = rows(before, RETRIEVAL_RESULTS, "collection", "item_id")
    had = (
        rows(before, CORPUS, ITEM_ID),
        pooled.filter(pl.col("collection").is_in(names))[["item_id"]],
    )
    left = pl.concat(had).unique().join(rows(after, CORPUS, ITEM_ID), on="item_id", how="anti")
    if left.is_empty():
        return None
    verdicts = (
        rows(before, JUDGMENTS, "claim_id", "item_id", "direction")
        .filter(pl.col("direction") != 0)
        .join(left, on="item_id")
        .group_by("claim_id")
        .agg(documents=pl.col("item_id").unique().sort())
    )
    for when, publication in {"before": before, "after": after}.items():
        verdict = pl.col("verdict").alias(f"verdict_{when}")
        verdicts = verdicts.join(rows(publication, CLAIM_VERDICTS, "claim_id", verdict), "claim_id")
    in_order = verdicts.sort(pl.col("verdict_before") == pl.col("verdict_after"), "claim_id")
    return {"documents": sorted(left["item_id"]), "verdicts": in_order.to_dicts()}


def in_words(dataset: str, departed: Json) -> Iterator[str]:
    documents, verdicts = departed["documents"], departed["verdicts"]
    count = f"{len(documents):,} document{'s' * (len(documents) > 1)}"
    names = ", ".join(documents[:NAMED] + ["..."] * (len(documents) > NAMED))
    yield f"{count} left the collections of '{dataset}' since its last run: {names}"
    for one in verdicts[:NAMED]:
        old, new = one["verdict_before"], one["verdict_after"]
        moved = f"is still {new}" if old == new else f"was {old}, and is now {new}"
        yield f"  {one['claim_id']} rested on {', '.join(one['documents'][:NAMED])}. It {moved}."
    if len(verdicts) > NAMED:
        yield f"  So did {len(verdicts) - NAMED:,} more verdicts; `veracity diff` shows what moved."
