"""The evidence on record, and what chat judges make of it as a whole."""

from veracity_assets.engine.step import CALLS, Derived, Rows, Step
from veracity_assets.jobs.verify.claims.triage import in_their_circumstances
from veracity_assets.jobs.verify.gathering.clusters import CLUSTERS, build_clusters
from veracity_assets.jobs.verify.gathering.judgments import JUDGMENTS, build_judgments, raw_answers
from veracity_assets.jobs.verify.gathering.polarity import POLARITY_CHECKS, check_polarity
from veracity_assets.jobs.verify.gathering.provenance import PROVENANCE
from veracity_assets.jobs.verify.gathering.results import RETRIEVAL_RESULTS, SEARCHES
from veracity_assets.jobs.verify.second_look.advisor import ADVICE, advise
from veracity_assets.jobs.verify.second_look.examination import EXAMINATIONS, examine
from veracity_assets.jobs.verify.steps import config as s
from veracity_assets.jobs.verify.steps.claims import bare_leaves, vanished
from veracity_assets.jobs.verify.steps.gathering import (
    escalation_is_on,
    final,
    final_triage,
    frozen,
    gate_flags,
    traced,
)
from veracity_assets.jobs.verify.trust.cases import Signals
from veracity_assets.search.web.pages import WEB_PAGES, latest

retrieval_results = Step(
    "evidence",
    "shard",
    (RETRIEVAL_RESULTS, WEB_PAGES),
    lambda results, pages: (results, latest(pages)),
    (final.results, final.pages),
)
items, pages = retrieval_results.rows, Rows(retrieval_results, WEB_PAGES)
tracing = traced(final_triage, final)
provenance = Step("evidence", "shard", (PROVENANCE,), tracing.function, tracing.inputs)
answers = items, provenance.rows, final.quality, final.directness, final.direction
judgments = Step(
    "evidence",
    "shard",
    (JUDGMENTS,),
    build_judgments,
    (Derived(raw_answers, *answers, s.LADDER), s.MAPPING),
    version="2",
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
        *(Derived(in_their_circumstances, bare_leaves, final_triage), items, final.direction),
        *(s.PANEL, s.PROMPTS["direction"], s.GATHERING, CALLS),
    ),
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
