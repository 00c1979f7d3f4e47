"""The three passes, and the gates between them."""

import polars as pl

from veracity_assets.engine.document_steps import directory
from veracity_assets.engine.step import CALLS, Derived, Input, Step
from veracity_assets.jobs.verify.claims.triage import TRIAGE, in_their_circumstances, triage_claims
from veracity_assets.jobs.verify.gathering.citations import Citations
from veracity_assets.jobs.verify.gathering.gate import GATE_SCORES, frozen_evidence, score_gate
from veracity_assets.jobs.verify.gathering.provenance import trace_items
from veracity_assets.jobs.verify.gathering.queries import QUERIES, escalated_queries, second_queries
from veracity_assets.jobs.verify.second_look import escalation
from veracity_assets.jobs.verify.second_look.examination import EXAMINATIONS
from veracity_assets.jobs.verify.steps import config as s
from veracity_assets.jobs.verify.steps.claims import (
    bare_leaves,
    claims,
    leaves,
    nodes,
    queries,
    to_triage,
    triage,
    vanished,
)
from veracity_assets.jobs.verify.steps.passes import Pass, gathering_pass
from veracity_assets.jobs.verify.trust.cases import Signals
from veracity_assets.search.web.pages import latest


def traced(triaged: Input, pools: Pass) -> Derived:
    citations = Derived(Citations, directory, Derived(latest, pools.pages), s.WEB_REGISTRY)
    return Derived(trace_items, triaged, bare_leaves, pools.results, pools.roots, citations, s.KEPT)


def frozen(triaged: Input, pools: Pass, provenance: Input) -> Derived:
    return Derived(frozen_evidence, triaged, nodes, s.PANEL, provenance, *pools[2:])


def together(*passes: Pass) -> Pass:
    parts = zip(*passes, strict=True)
    return Pass(*(Derived(lambda *frames: pl.concat(frames), *part) for part in parts))


first = gathering_pass(1, queries.rows, leaves)

second_is_on = Derived(lambda dials: dials.second_pass_items > 0, s.GATHERING)
gate_scores = Step(
    "second_pass",
    "shard",
    (GATE_SCORES,),
    score_gate,
    (frozen(triage.rows, first, traced(triage.rows, first)),),
    needed=second_is_on,
)
side_queries = Step(
    "second_pass",
    "shard",
    (QUERIES.named("second_queries"),),
    second_queries,
    (
        *(leaves, queries.rows, gate_scores.rows),
        *(s.WRITER, s.PROMPTS["queries_side"], s.GATHERING, CALLS),
    ),
    needed=second_is_on,
)
both = together(first, gathering_pass(2, side_queries.rows, leaves, first, second_is_on))

escalation_is_on = Derived(escalation.escalates, s.PROCEDURE, s.GATHERING)
so_far = traced(triage.rows, both)
gate_flags = Step(
    "escalated_pass",
    "shard",
    (escalation.GATE_FLAGS,),
    escalation.flag_gate,
    (
        frozen(triage.rows, both, so_far),
        Derived(Signals, triage.rows, so_far, vanished.rows, Derived(EXAMINATIONS.frame), s.VOTERS),
    ),
    needed=escalation_is_on,
)
escalated_triage = Step(
    "escalated_pass",
    "shard",
    (TRIAGE.named("escalated_triage"),),
    triage_claims,
    (
        Derived(escalation.only_escalated, claims.rows, gate_flags.rows),
        Derived(escalation.at_full_depth, s.PROCEDURE),
        *to_triage,
    ),
    needed=escalation_is_on,
)
escalated_leaves = Derived(in_their_circumstances, bare_leaves, escalated_triage.rows)
new_queries = Step(
    "escalated_pass",
    "shard",
    (QUERIES.named("escalated_queries"),),
    escalated_queries,
    (escalated_leaves, both.queries, s.PROCEDURE, s.PROMPTS["queries"], s.GATHERING, CALLS),
    needed=escalation_is_on,
)
escalated = gathering_pass(3, new_queries.rows, escalated_leaves, needed=escalation_is_on)

every = together(both, escalated)
final = Pass(
    *(
        Derived(escalation.on_record, gate_flags.rows, *part)
        for part in zip(both, escalated, strict=True)
    )
)._replace(pages=every.pages)
final_triage = Derived(escalation.on_record, gate_flags.rows, triage.rows, escalated_triage.rows)
