"""The three gathering passes, and the gates between them.

An asset graph has no loops, so each pass has steps of its own.
"""

from functools import partial
from typing import NamedTuple

import polars as pl

from veracity_assets.documents.registry import Registry
from veracity_assets.engine.document_steps import directory, search_index, sections
from veracity_assets.engine.step import CALLS, FOLDER, Derived, Input, Rows, Step
from veracity_assets.jobs.verify.claims.triage import TRIAGE, in_their_circumstances, triage_claims
from veracity_assets.jobs.verify.columns import LEAF
from veracity_assets.jobs.verify.dials import GatheringDials
from veracity_assets.jobs.verify.gathering.aliases import ALIASES, find_aliases
from veracity_assets.jobs.verify.gathering.citations import Citations
from veracity_assets.jobs.verify.gathering.direction import DIRECTION, ask_direction
from veracity_assets.jobs.verify.gathering.directness import DIRECTNESS, ask_directness
from veracity_assets.jobs.verify.gathering.gate import GATE_SCORES, frozen_evidence, score_gate
from veracity_assets.jobs.verify.gathering.provenance import trace_items
from veracity_assets.jobs.verify.gathering.quality import QUALITY, ask_quality
from veracity_assets.jobs.verify.gathering.queries import QUERIES, escalated_queries, second_queries
from veracity_assets.jobs.verify.gathering.results import (
    PASSES,
    RETRIEVAL_RESULTS,
    SEARCHES,
    find_items,
)
from veracity_assets.jobs.verify.gathering.roots import ROOTS, documents_by_item, find_roots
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
from veracity_assets.jobs.verify.trust.cases import Signals
from veracity_assets.models.calls import Calls
from veracity_assets.search.library import Library
from veracity_assets.search.reach import Reach
from veracity_assets.search.web.hit import Query
from veracity_assets.search.web.pages import WEB_PAGES, WEB_SEARCHES, latest, search_web
from veracity_assets.search.web.result_index import WebResultIndex
from veracity_assets.store.schema import Table

excluded = Derived(lambda reach: reach.exclude_domains, s.REACH)
library = Derived(Library, directory, sections.rows, search_index.rows, excluded, FOLDER)


class Pass(NamedTuple):
    """One pass's tables, or those of several together."""

    queries: Input
    pages: Input
    results: Input
    searches: Input
    quality: Input
    directness: Input
    direction: Input
    roots: Input
    aliases: Input


def gathering_pass(
    number: int,
    queries: Rows,
    leaves: Derived,
    before: Pass | None = None,
    needed: Derived | None = None,
) -> Pass:
    """`before` is the pass whose pools this one adds to."""
    name = PASSES[number - 1]

    def step(made: Derived, *tables: Table, called: str = "", version: str = "1") -> list[Rows]:
        named = [table.named(f"{name}_{table.name}") for table in tables]
        named[0] = tables[0].named(f"{name}_{called}") if called else named[0]
        gathered = Step(
            f"{name}_pass", "shard", tuple(named), made.function, made.inputs, version, needed
        )
        return [Rows(gathered, table) for table in named]

    def earlier(part: str, table: Table) -> Input:
        return getattr(before, part) if before else Derived(table.frame)

    web = s.REACH, s.WEB_REGISTRY, s.GATHERING, CALLS
    pages, web_searches = step(
        Derived(partial(_search_web, number), leaves, queries, *web),
        *(WEB_PAGES, WEB_SEARCHES),
        version="2",
    )
    where = library, Derived(WebResultIndex, pages, web_searches), s.SEARCHERS
    pools = leaves, queries, earlier("results", RETRIEVAL_RESULTS)
    results, searches = step(
        Derived(partial(find_items, number), *pools, *where, s.GATHERING, s.KEPT, CALLS),
        *(RETRIEVAL_RESULTS, SEARCHES),
        called="results",
        version="2",
    )
    documents = Derived(documents_by_item, directory, pages, results)
    topics = before.queries if before else queries

    def ask(call: str, who: Input = s.PANEL) -> tuple[Input, ...]:
        return who, s.PROMPTS[call], CALLS

    (quality,) = step(
        Derived(ask_quality, leaves, topics, results, documents, *ask("quality")), QUALITY
    )
    (directness,) = step(
        Derived(ask_directness, leaves, results, documents, *ask("directness")),
        DIRECTNESS,
        version="2",
    )
    (direction,) = step(
        Derived(ask_direction, leaves, results, documents, directness, *ask("direction")),
        DIRECTION,
        version="3",
    )
    (roots,) = step(
        Derived(find_roots, results, documents, s.KEPT, *ask("roots", s.WRITER)), ROOTS, version="2"
    )
    (aliases,) = step(
        Derived(find_aliases, earlier("roots", ROOTS), roots, *ask("roots_canon", s.WRITER)),
        ALIASES,
    )
    return Pass(queries, pages, results, searches, quality, directness, direction, roots, aliases)


def _search_web(
    number: int,
    leaves: pl.DataFrame,
    queries: pl.DataFrame,
    reach: Reach,
    registry: Registry,
    dials: GatheringDials,
    calls: Calls,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The second pass looks further down, past what the pool holds already."""
    limit = dials.results_per_query + (dials.second_pass_items if number == 2 else 0)
    asked = queries.join(leaves, on=LEAF).drop_nulls("query").select("query", "as_of")
    return search_web({Query(*row) for row in asked.iter_rows()}, reach, registry, limit, calls)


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
    version="2",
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
