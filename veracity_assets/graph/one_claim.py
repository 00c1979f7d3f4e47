"""A claim or an article through the same steps, in memory. Only the models' answers are kept."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from veracity_assets.documents.document import REJECTED_INPUTS
from veracity_assets.errors import VeracityError
from veracity_assets.graph.bench import Bench, tasks
from veracity_assets.graph.reasons import why_stale
from veracity_assets.graph.running import prepare
from veracity_assets.graph.step import Rows
from veracity_assets.graph.steps import phase, results
from veracity_assets.graph.steps.documents import corpus as corpus_step
from veracity_assets.models.budget import Limits
from veracity_assets.models.calls import Tally
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Collection, Settings
from veracity_assets.project.validation import validate
from veracity_assets.store.call_cache import CallCache
from veracity_assets.store.warehouse import Warehouse
from veracity_assets.verify.claims.tree import MAX_CLAIM_CHARS
from veracity_assets.verify.snapshots.manifest import Manifest
from veracity_assets.verify.snapshots.records import ClaimRecord, Json

NAME = "check"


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
        settings = project.settings if project else Settings()
        collections = {"corpus": corpus} if corpus else settings.collections
        if not collections:
            raise VeracityError("There is nothing to search. Name documents with --corpus PATH.")
        dataset = dataset | _input(subject, Path(scratch)) | {"collections": list(collections)}
        own = {"collections": collections, "datasets": {NAME: dataset}}
        temporary = Project(
            project.root if project else Path(scratch),
            validate(Settings, dict(settings) | own, "check"),
        )
        warehouse = Warehouse(temporary.warehouse)
        cache = warehouse.call_cache if project else user_cache_path("veracity") / "calls.sqlite"
        return _check(Bench(temporary, warehouse, CallCache(cache), limits))


def _input(subject: str | Path, scratch: Path) -> dict[str, object]:
    if isinstance(subject, Path):
        return {"input": str(subject), "extract": True}
    if not 0 < len(subject.strip()) <= MAX_CLAIM_CHARS:
        raise VeracityError(
            f"A claim has 1 to {MAX_CLAIM_CHARS:,} characters, not {len(subject.strip()):,}."
        )
    (scratch / "claim.jsonl").write_text(json.dumps({"claim": subject}))
    return {"input": str(scratch / "claim.jsonl")}


def _check(bench: Bench) -> Checked:
    prepare(bench, [NAME])
    tally = Tally()
    *_, last = every = tasks(bench.project, [NAME])
    for task in every:
        if phase(task.step) < phase(last.step) and why_stale(bench, task):
            bench.drafts[task] = bench.compute(task)
            tally.add(bench.drafts[task].tally)
    rejected = bench.value(Rows(corpus_step, REJECTED_INPUTS), last).to_dicts()
    records = sorted(bench.value(results.records, last), key=_place_in_article)
    return Checked(bench.value(results.manifest, last), records, rejected, tally)


def _place_in_article(record: ClaimRecord) -> tuple[str, float]:
    start = record.inputs["extracted_start"]
    return record.inputs["extracted_from"] or "", math.inf if start is None else start
