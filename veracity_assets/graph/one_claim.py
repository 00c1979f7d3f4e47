"""One claim through the same steps, in memory. Only the models' answers are kept."""

import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from veracity_assets.documents.document import REJECTED_INPUTS
from veracity_assets.errors import VeracityError
from veracity_assets.graph import steps
from veracity_assets.graph.bench import Bench, tasks
from veracity_assets.graph.planner import make_plan
from veracity_assets.graph.reasons import why_stale
from veracity_assets.graph.step import Rows
from veracity_assets.models import lineup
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
    record: ClaimRecord
    rejected: list[Json]
    tally: Tally


def check_claim(
    claim: str, project: Project | None, corpus: Collection | None, rubric: str
) -> Checked:
    """Search `corpus`, or else the project's collections. A project lends its models and cache."""
    if not 0 < len(claim.strip()) <= MAX_CLAIM_CHARS:
        raise VeracityError(
            f"A claim has 1 to {MAX_CLAIM_CHARS:,} characters, not {len(claim.strip()):,}."
        )
    with TemporaryDirectory() as scratch:
        claims = Path(scratch) / "claim.jsonl"
        claims.write_text(json.dumps({"claim": claim}))
        settings = project.settings if project else Settings()
        collections = {"corpus": corpus} if corpus else settings.collections
        if not collections:
            raise VeracityError("There is nothing to search. Name documents with --corpus PATH.")
        dataset = {"input": str(claims), "collections": list(collections), "rubric": rubric}
        own = {"collections": collections, "datasets": {NAME: dataset}}
        temporary = Project(
            project.root if project else Path(scratch),
            validate(Settings, dict(settings) | own, "check"),
        )
        warehouse = Warehouse(temporary.warehouse)
        cache = warehouse.call_cache if project else user_cache_path("veracity") / "calls.sqlite"
        return _check(Bench(temporary, warehouse, CallCache(cache)))


def _check(bench: Bench) -> Checked:
    if missing := lineup.missing(bench.project, [NAME]):
        make_plan(bench, [NAME])  # a mistake in the input should not wait for a download
        lineup.download(missing)
        bench.reread()
    tally = Tally()
    *before, last = tasks(bench.project, [NAME])
    for task in before:
        if why_stale(bench, task):
            bench.drafts[task] = bench.compute(task)
            tally.add(bench.drafts[task].tally)
    (record,) = bench.value(steps.records, last)
    rejected = bench.value(Rows(steps.corpus, REJECTED_INPUTS), last).to_dicts()
    return Checked(bench.value(steps.manifest, last), record, rejected, tally)
