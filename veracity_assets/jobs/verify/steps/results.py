"""From the evidence on record to the verdicts, their snapshot, and how often they were right."""

from veracity_assets.engine.config import read_reviews, review_log
from veracity_assets.engine.document_steps import directory
from veracity_assets.engine.step import CALLS, HISTORY, PREVIOUS, Derived, Input, Rows, Step
from veracity_assets.jobs.verify.claims.triage import in_their_circumstances
from veracity_assets.jobs.verify.conclusion import Findings
from veracity_assets.jobs.verify.corrections.applying import corrected
from veracity_assets.jobs.verify.corrections.log import Correction
from veracity_assets.jobs.verify.corrections.standing import CORRECTIONS, find_corrections
from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.jobs.verify.gathering.clusters import CLUSTERS, build_clusters
from veracity_assets.jobs.verify.gathering.judgments import JUDGMENTS, build_judgments, raw_answers
from veracity_assets.jobs.verify.gathering.open_calls import OpenCalls
from veracity_assets.jobs.verify.gathering.polarity import POLARITY_CHECKS, check_polarity
from veracity_assets.jobs.verify.gathering.provenance import PROVENANCE
from veracity_assets.jobs.verify.gathering.results import RETRIEVAL_RESULTS, SEARCHES
from veracity_assets.jobs.verify.gathering.roots import documents_by_item
from veracity_assets.jobs.verify.reports.evaluation.tables import CALIBRATION_TABLES, calibrate
from veracity_assets.jobs.verify.scoring.evidence import Evidence
from veracity_assets.jobs.verify.second_look.advisor import ADVICE, advise
from veracity_assets.jobs.verify.second_look.examination import EXAMINATIONS, examine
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
from veracity_assets.jobs.verify.steps.gathering import (
    escalation_is_on,
    every,
    final,
    final_triage,
    frozen,
    gate_flags,
    traced,
)
from veracity_assets.jobs.verify.trust.assessment import RAISED_FLAGS, VOTES
from veracity_assets.jobs.verify.trust.cases import Signals
from veracity_assets.jobs.verify.verdicts import (
    CLAIM_VERDICTS,
    LEAF_SCORES,
    SCORING_VERSION,
    build_verdicts,
)
from veracity_assets.search.web.pages import WEB_PAGES, latest
from veracity_assets.store.history import SNAPSHOTS, History

retrieval_results = Step(
    "evidence",
    "shard",
    (RETRIEVAL_RESULTS, WEB_PAGES),
    lambda results, pages: (results, latest(pages)),
    (final.results, final.pages),
)
items, pages = retrieval_results.rows, Rows(retrieval_results, WEB_PAGES)
tracing = traced(final_triage, final)
provenance = Step("evidence", "shard", (PROVENANCE,), tracing.function, tracing.inputs, version="2")
answers = items, provenance.rows, final.quality, final.directness, final.direction
judgments = Step(
    "evidence",
    "shard",
    (JUDGMENTS,),
    build_judgments,
    (Derived(raw_answers, *answers, s.LADDER), s.MAPPING),
    version="3",
)
clusters = Step(
    "evidence",
    "shard",
    (CLUSTERS, SEARCHES),
    build_clusters,
    (items, final.searches, final.roots, final.aliases, s.CLUSTERING),
    version="2",
)
searches = Rows(clusters, SEARCHES)
polarity_checks = Step(
    "evidence",
    "shard",
    (POLARITY_CHECKS,),
    check_polarity,
    (
        *(Derived(in_their_circumstances, bare_leaves, final_triage), items),
        *(Derived(documents_by_item, directory, pages, items), final.direction),
        *(s.PANEL, s.PROMPTS["direction"], s.GATHERING, CALLS),
    ),
    version="2",
    needed=Derived(lambda dials: dials.polarity_sample > 0, s.GATHERING),
)

at_the_gate = frozen(final_triage, final, provenance.rows)
examinations = Step(
    "second_look",
    "shard",
    (EXAMINATIONS,),
    examine,
    (
        *(at_the_gate, items, gate_flags.rows),
        *(s.PROCEDURE, s.PROMPTS["wording"], s.PROMPTS["context"], CALLS),
    ),
    needed=Derived(
        lambda settings, escalates: escalates or (settings.is_deep and settings.examiner),
        *(s.PROCEDURE, escalation_is_on),
    ),
)
signals = Derived(
    Signals, final_triage, provenance.rows, vanished.rows, examinations.rows, s.VOTERS
)
advice = Step(
    "second_look",
    "shard",
    (ADVICE,),
    advise,
    (at_the_gate, signals, items, s.PROCEDURE, s.PROMPTS["advisor"], CALLS),
    needed=Derived(lambda procedure: procedure.advisor, s.PROCEDURE),
)


# Editors' corrections come after every gate, so none calls a model.
CORRECTION_LOG = review_log(
    "correction_log",
    lambda project, dataset: read_reviews(project, dataset, Correction),
    lambda log: [line.model_dump_json() for line in log],
)

corrections = Step(
    "reviews",
    "shard",
    (CORRECTIONS,),
    find_corrections,
    (
        CORRECTION_LOG,
        claims.rows,
        bare_leaves,
        items,
        Derived(documents_by_item, directory, pages, items),
        s.JUDGE_NAMES,
    ),
    version="2",
    needed=Derived(bool, CORRECTION_LOG),
)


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
    version="2",
)

OPEN_CALLS = Derived(
    OpenCalls,
    *(claims.rows, bare_leaves, every.searches, every.quality, every.directness, every.direction),
    *(every.roots, verdicts.rows, gate_flags.rows, s.PANEL, s.WRITER, s.PROCEDURE, s.GATHERING),
)
