"""Verdicts, their snapshot, and how often they were right."""

from veracity_assets.engine.step import HISTORY, PREVIOUS, Derived, Input, Rows, Step
from veracity_assets.jobs.verify.conclusion import Findings
from veracity_assets.jobs.verify.corrections.applying import corrected
from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.jobs.verify.gathering.open_calls import OpenCalls
from veracity_assets.jobs.verify.reports.evaluation.tables import CALIBRATION_TABLES, calibrate
from veracity_assets.jobs.verify.scoring.evidence import Evidence
from veracity_assets.jobs.verify.snapshots.folder import describe_run, snapshot_claims
from veracity_assets.jobs.verify.snapshots.records import claim_records
from veracity_assets.jobs.verify.steps import config as s
from veracity_assets.jobs.verify.steps.claims import (
    bare_leaves,
    baselines,
    claim_trees,
    claims,
    nodes,
    vanished,
)
from veracity_assets.jobs.verify.steps.corrections import corrections
from veracity_assets.jobs.verify.steps.evidence import (
    advice,
    clusters,
    examinations,
    items,
    judgments,
    polarity_checks,
    provenance,
    searches,
    signals,
)
from veracity_assets.jobs.verify.steps.gathering import every, final, final_triage, gate_flags
from veracity_assets.jobs.verify.trust.assessment import RAISED_FLAGS, VOTES
from veracity_assets.jobs.verify.verdicts import (
    CLAIM_VERDICTS,
    LEAF_SCORES,
    SCORING_VERSION,
    build_verdicts,
)
from veracity_assets.store.history import SNAPSHOTS, History

evidence = Derived(
    Evidence, final_triage, nodes, searches, judgments.rows, clusters.rows, s.JUDGE_NAMES
)
leaf_scores = Step(
    "verdicts",
    "shard",
    (LEAF_SCORES,),
    Evidence.leaf_scores,
    (Derived(corrected, evidence, corrections.rows), s.SCORING),
    version=SCORING_VERSION,
)
findings = Derived(Findings, evidence, signals, advice.rows, corrections.rows, s.LADDER)
dials = Derived(lambda scoring, trust: Dials(**dict(scoring), **dict(trust)), s.SCORING, s.TRUST)
verdicts = Step(
    "verdicts",
    "shard",
    (CLAIM_VERDICTS, RAISED_FLAGS, VOTES),
    build_verdicts,
    (claims.rows, claim_trees.rows, baselines.rows, findings, leaf_scores.rows, dials),
    version=SCORING_VERSION,
)
flags, votes = Rows(verdicts, RAISED_FLAGS), Rows(verdicts, VOTES)

manifest = Derived(
    describe_run,
    *(s.RUBRIC, s.LADDER, s.PANEL, s.WRITER, s.SEARCHERS, s.PROCEDURE, s.VOTERS),
    *s.PROMPTS.values(),
)
parts: dict[str, Input] = {
    "triage": final_triage,
    "queries": final.queries,
    "searches": searches,
} | {
    step.name: step.rows
    for step in (
        *(judgments, provenance, polarity_checks, baselines),
        *(vanished, gate_flags, examinations, advice, corrections),
    )
}
records = Derived(
    claim_records,
    *(verdicts.rows, flags, votes, leaf_scores.rows, items, clusters.rows),
    Derived(lambda *frames: dict(zip(parts, frames, strict=True)), *parts.values()),
)
snapshots = Step(
    "verdicts",
    "dataset",
    (SNAPSHOTS,),
    snapshot_claims,
    (manifest, records, HISTORY),
    version=SCORING_VERSION,
    outputs_missing=Derived(History.has_lost, HISTORY, PREVIOUS),
)
calibration = Step(
    "verdicts",
    "dataset",
    CALIBRATION_TABLES,
    calibrate,
    (claims.rows, verdicts.rows, votes, items, judgments.rows, s.TRAININGS, s.SCORING),
)

OPEN_CALLS = Derived(
    OpenCalls,
    *(claims.rows, bare_leaves, every.searches, every.quality, every.directness, every.direction),
    *(every.roots, verdicts.rows, gate_flags.rows, s.PANEL, s.WRITER, s.PROCEDURE, s.GATHERING),
)
