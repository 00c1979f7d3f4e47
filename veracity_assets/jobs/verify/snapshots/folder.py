"""A `verify` dataset's snapshot, and its manifest of the run's dials, prompts and models."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel

from veracity_assets.engine.reports.published import Published
from veracity_assets.jobs.verify.dials import Depth
from veracity_assets.jobs.verify.roles import Procedure, Writer
from veracity_assets.jobs.verify.rubric_files import Rubric
from veracity_assets.jobs.verify.snapshots.records import ClaimRecord
from veracity_assets.jobs.verify.verdicts import SCORING_VERSION
from veracity_assets.models.judge import Panel
from veracity_assets.models.registry import Searchers
from veracity_assets.models.vendors import Voter
from veracity_assets.project.ladder import Ladder
from veracity_assets.project.prompts import Prompt
from veracity_assets.store.formats import SNAPSHOT_FORMAT
from veracity_assets.store.history import History
from veracity_assets.store.snapshots import SnapshotFolder


class Manifest(BaseModel, frozen=True, defer_build=True):
    format: int
    job: str
    scoring_version: str
    rubric: Rubric
    ladder: Ladder
    judges: dict[str, dict[str, Any]]
    writer: dict[str, Any] | None
    search: dict[str, dict[str, Any]]
    prompts: dict[str, dict[str, Any]]
    depth: Depth
    advisor: dict[str, Any] | None
    voters: dict[str, Voter]


def describe_run(
    rubric: Rubric,
    ladder: Ladder,
    panel: Panel,
    writer: Writer,
    searchers: Searchers,
    procedure: Procedure,
    voters: dict[str, Voter],
    *prompts: Prompt[Any],
) -> Manifest:
    return Manifest(
        format=SNAPSHOT_FORMAT,
        job="verify",
        scoring_version=SCORING_VERSION,
        rubric=rubric,
        ladder=ladder,
        judges={name: judge.on_record for name, judge in panel.judges.items()},
        writer=writer.judge.on_record if writer.judge else None,
        depth=procedure.depth,
        advisor=procedure.advisor.on_record if procedure.advisor else None,
        voters=voters,
        search=searchers.model_dump(mode="json"),
        prompts={prompt.call: prompt.on_record for prompt in prompts},
    )


class Snapshot(SnapshotFolder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.manifest = self.manifest_of("verify", Manifest)

    def claim(self, claim_id: str) -> ClaimRecord:
        return ClaimRecord(*self.entry(claim_id))


def snapshot_claims(
    manifest: Manifest, records: Sequence[ClaimRecord], history: History
) -> pl.DataFrame:
    entries = {record.claim_id: record for record in records}
    return history.take_snapshot(manifest.model_dump(mode="json"), entries)


def latest_snapshot(published: Published, dataset: str, age: int = 0) -> Snapshot:
    return Snapshot(published.folder(dataset, age))
