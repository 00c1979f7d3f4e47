"""A `verify` dataset's snapshot."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from veracity_assets.engine.reports.published import Published
from veracity_assets.jobs.verify.snapshots.manifest import Manifest
from veracity_assets.jobs.verify.snapshots.records import ClaimRecord
from veracity_assets.project.validation import validate
from veracity_assets.store.history import History
from veracity_assets.store.snapshots import MANIFEST, SnapshotFolder


class Snapshot(SnapshotFolder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.require("verify")
        self.manifest = validate(Manifest, self.stated, folder / MANIFEST)

    def claim(self, claim_id: str) -> ClaimRecord:
        return ClaimRecord(*self.entry(claim_id))


def snapshot_claims(
    manifest: Manifest, records: Sequence[ClaimRecord], history: History
) -> pl.DataFrame:
    entries = {record.claim_id: record for record in records}
    return history.take_snapshot(manifest.model_dump(mode="json"), entries)


def latest_snapshot(published: Published, dataset: str, age: int = 0) -> Snapshot:
    return Snapshot(published.folder(dataset, age))
