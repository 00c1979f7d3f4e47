"""Sources that a baseline snapshot relied on, and that have since left the corpus."""

from pathlib import Path

import polars as pl

from veracity_assets.documents.directory import Directory
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.columns import CLAIM_ID, ITEM_ID
from veracity_assets.jobs.verify.settings import VerifySettings
from veracity_assets.jobs.verify.snapshots.folder import Snapshot
from veracity_assets.project.project import SETTINGS_FILE, Project
from veracity_assets.store.history import find_snapshot
from veracity_assets.store.schema import DATASET, Table
from veracity_assets.store.snapshots import MANIFEST
from veracity_assets.store.warehouse import Warehouse

VANISHED = Table(
    "vanished",
    "One row per item that took a side in the `baseline_snapshot`, and is no longer in the corpus.",
    key=("claim_id", "item_id"),
    columns=(DATASET, CLAIM_ID, ITEM_ID),
)


def baseline_snapshot(project: Project, dataset: str) -> Snapshot | None:
    if not (reference := project.dataset(dataset, VerifySettings).baseline_snapshot):
        return None
    folder: Path | None = project.path(reference)
    if not (project.path(reference) / MANIFEST).exists():
        folder = find_snapshot(Warehouse.of(project), reference)
    if not folder:
        raise VeracityError(
            f"{project.root / SETTINGS_FILE}: datasets.{dataset}.baseline_snapshot: "
            f"'{reference}' is neither a snapshot's folder, a tag, nor the start of just one's id."
        )
    return Snapshot(folder)


def find_vanished(baseline: Snapshot, claims: pl.DataFrame, corpus: Directory) -> pl.DataFrame:
    """Covers only file collections in use. A web page missing from a search may still exist."""
    searched = set(corpus.about["collection"].unique())
    rows = []
    for claim_id in filter(baseline.index.__contains__, claims["claim_id"]):
        then = baseline.claim(claim_id).inputs
        sided = {judgment["item_id"] for judgment in then["judgments"] if judgment["direction"]}
        rows += [
            {"claim_id": claim_id, "item_id": item["item_id"]}
            for item in then["items"]
            if item["item_id"] in sided and item["collection"] in searched
            if item["item_id"] not in corpus
        ]
    return VANISHED.frame(rows).unique()
