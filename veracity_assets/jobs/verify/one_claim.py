"""A claim or an article checked against some documents, without a dataset."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from veracity_assets.documents.document import REJECTED_INPUTS
from veracity_assets.engine.document_steps import corpus as corpus_step
from veracity_assets.engine.in_memory import computed
from veracity_assets.engine.step import Rows
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.claims.tree import MAX_CLAIM_CHARS
from veracity_assets.jobs.verify.snapshots.folder import Manifest
from veracity_assets.jobs.verify.snapshots.records import ClaimRecord
from veracity_assets.jobs.verify.steps import results
from veracity_assets.models.budget import Limits
from veracity_assets.models.calls import Tally
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Collection
from veracity_assets.store.snapshots import Json


@dataclass(frozen=True)
class Checked:
    manifest: Manifest
    records: list[ClaimRecord]
    rejected: list[Json]
    tally: Tally


def check(
    subject: str | Path,
    project: Project | None,
    corpus: Collection | None,
    dataset: dict[str, object],
    limits: Limits,
) -> Checked:
    """A claim, or an article's claims, against `corpus` or else the project's collections.

    A project lends its judges, prompts and cache. `dataset` holds further settings.
    """
    with TemporaryDirectory() as scratch:
        sources = project.settings.collections if project else {}
        if not (collections := {"corpus": corpus} if corpus else sources):
            raise VeracityError("There is nothing to search. Name documents with --corpus PATH.")
        dataset = dataset | _input(subject, Path(scratch)) | {"collections": list(collections)}
        with computed("check", dataset, collections, project, Path(scratch), limits) as run:
            rejected = run.value(Rows(corpus_step, REJECTED_INPUTS)).to_dicts()
            records = sorted(run.value(results.records), key=_place_in_article)
            return Checked(run.value(results.manifest), records, rejected, run.tally)


def _input(subject: str | Path, scratch: Path) -> dict[str, object]:
    if isinstance(subject, Path):
        return {"input": str(subject), "extract": True}
    if not 0 < len(subject.strip()) <= MAX_CLAIM_CHARS:
        raise VeracityError(
            f"A claim has 1 to {MAX_CLAIM_CHARS:,} characters, not {len(subject.strip()):,}."
        )
    (scratch / "claim.jsonl").write_text(json.dumps({"claim": subject}), "utf-8")
    return {"input": str(scratch / "claim.jsonl")}


def _place_in_article(record: ClaimRecord) -> tuple[str, float]:
    start = record.inputs["extracted_start"]
    return record.inputs["extracted_from"] or "", math.inf if start is None else start
