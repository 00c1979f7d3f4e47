"""The graph: every step, with what it reads."""

from graphlib import TopologicalSorter
from typing import NamedTuple

import polars as pl

from veracity_assets.documents.corpus import read_corpus
from veracity_assets.documents.document import CORPUS, REJECTED_INPUTS
from veracity_assets.documents.sections import SECTIONS, cut_sections
from veracity_assets.graph import sources as s
from veracity_assets.graph.step import CALLS, PREVIOUS, WAREHOUSE, Derived, Rows, Step
from veracity_assets.search.index import SEARCH_INDEX, build_index
from veracity_assets.search.library import Library
from veracity_assets.store.schema import Table
from veracity_assets.verify.claims import decomposition as trees
from veracity_assets.verify.claims.reading import CLAIMS
from veracity_assets.verify.gathering.clusters import CLUSTERS, build_clusters
from veracity_assets.verify.gathering.direction import DIRECTION, ask_direction
from veracity_assets.verify.gathering.directness import DIRECTNESS, ask_directness
from veracity_assets.verify.gathering.gate import GATE_SCORES, score_gate
from veracity_assets.verify.gathering.judgments import JUDGMENTS, build_judgments
from veracity_assets.verify.gathering.open_calls import open_calls
from veracity_assets.verify.gathering.results import (
    RETRIEVAL_RESULTS,
    SEARCHES,
    first_results,
    second_results,
)
from veracity_assets.verify.gathering.roots import ROOTS, find_roots
from veracity_assets.verify.scoring.leaves import score_leaves
from veracity_assets.verify.scoring.verdicts import (
    CLAIM_VERDICTS,
    LEAF_SCORES,
    SCORING_VERSION,
    build_verdicts,
)
from veracity_assets.verify.snapshots.history import SNAPSHOTS, is_lost, take_snapshot
from veracity_assets.verify.snapshots.manifest import describe_run
from veracity_assets.verify.snapshots.records import claim_records

corpus = Step(
    "documents", "collection", (CORPUS, REJECTED_INPUTS), read_corpus, (s.DOCUMENT_FILES, PREVIOUS)
)
sections = Step("documents", "collection", (SECTIONS,), cut_sections, (corpus.rows,))
search_index = Step(
    "documents",
    "collection",
    (SEARCH_INDEX,),
    build_index,
    (corpus.rows, sections.rows, s.EMBEDDER, CALLS),
)
library = Derived(Library, corpus.rows, sections.rows, search_index.rows)

claims = Step("claims", "shard", (CLAIMS,), lambda rows: rows, (s.CLAIM_ROWS,))
claim_trees = Step(
    "claims",
    "shard",
    (trees.CLAIM_TREES, trees.TREE_NODES, trees.LEAVES),
    trees.build_trees,
    (claims.rows, s.WRITER),
)
nodes, leaves = Rows(claim_trees, trees.TREE_NODES), Rows(claim_trees, trees.LEAVES)
queries = Step("claims", "shard", (trees.QUERIES,), trees.write_queries, (leaves,))


class Pass(NamedTuple):
    results: Rows
    searches: Rows
    directness: Rows
    direction: Rows
    roots: Rows


def gathering_pass(name: str, search: Derived, needed: Derived | None = None) -> Pass:
    """An asset graph has no loops, so each pass is a group of assets of its own."""

    def step(made: Derived, **tables: Table) -> Step:
        named = tuple(t.named(f"{name}_{part}") for part, t in tables.items())
        return Step(f"{name}_pass", "shard", named, made.function, made.inputs, needed=needed)

    found = step(search, results=RETRIEVAL_RESULTS, searches=SEARCHES)
    directness = step(
        Derived(ask_directness, leaves, found.rows, s.PANEL, s.DIRECTNESS_PROMPT, CALLS),
        directness=DIRECTNESS,
    )
    direction = step(
        Derived(
            ask_direction, leaves, found.rows, directness.rows, s.PANEL, s.DIRECTION_PROMPT, CALLS
        ),
        direction=DIRECTION,
    )
    roots = step(Derived(find_roots, found.rows, corpus.rows), roots=ROOTS)
    searches = Rows(found, found.tables[1])
    return Pass(found.rows, searches, directness.rows, direction.rows, roots.rows)


searching = (library, s.SEARCHERS, s.GATHERING, CALLS)
second_pass_is_on = Derived(lambda dials: dials.second_pass_items > 0, s.GATHERING)

first = gathering_pass("first", Derived(first_results, leaves, queries.rows, *searching))
gate_scores = Step(
    "second_pass", "shard", (GATE_SCORES,), score_gate, (*first, s.PANEL), needed=second_pass_is_on
)
second = gathering_pass(
    "second",
    Derived(second_results, leaves, first.results, gate_scores.rows, *searching),
    second_pass_is_on,
)


def from_every_pass(part: str) -> Derived:
    return Derived(lambda *frames: pl.concat(frames), *(getattr(p, part) for p in (first, second)))


retrieval_results = Step(
    "evidence",
    "shard",
    (RETRIEVAL_RESULTS, SEARCHES),
    lambda *tables: tables,
    (from_every_pass("results"), from_every_pass("searches")),
)
items, searches = retrieval_results.rows, Rows(retrieval_results, SEARCHES)
raw_answers = (from_every_pass("directness"), from_every_pass("direction"))
judgments = Step(
    "evidence", "shard", (JUDGMENTS,), build_judgments, (items, *raw_answers, s.LADDER, s.MAPPING)
)
clusters = Step(
    "evidence",
    "shard",
    (CLUSTERS,),
    build_clusters,
    (items, from_every_pass("roots"), s.CLUSTERING),
)

evidence = (searches, judgments.rows, clusters.rows)
judge_names = Derived(lambda panel: list(panel.judges), s.PANEL)
leaf_scores = Step(
    "verdicts",
    "shard",
    (LEAF_SCORES,),
    score_leaves,
    (*evidence, judge_names, s.SCORING),
    version=SCORING_VERSION,
)
verdicts = Step(
    "verdicts",
    "shard",
    (CLAIM_VERDICTS,),
    build_verdicts,
    (claims.rows, claim_trees.rows, nodes, *evidence, leaf_scores.rows, judge_names, s.SCORING),
    version=SCORING_VERSION,
)

manifest = Derived(
    describe_run,
    *(s.RUBRIC, s.LADDER, s.PANEL, s.SEARCHERS, s.DIRECTNESS_PROMPT, s.DIRECTION_PROMPT),
)
records = Derived(claim_records, verdicts.rows, items, *evidence, leaf_scores.rows)
snapshots = Step(
    "verdicts",
    "dataset",
    (SNAPSHOTS,),
    take_snapshot,
    (manifest, records, PREVIOUS, WAREHOUSE),
    version=SCORING_VERSION,
    lost=Derived(is_lost, PREVIOUS, WAREHOUSE),
)

OPEN_CALLS = Derived(open_calls, searches, *raw_answers, s.PANEL, s.GATHERING)
"""The most calls that a shard may still need."""


def _in_order(*last: Step) -> list[Step]:
    """Collections, then a dataset's settings, then its shards, then what sums them up."""
    upstream: dict[Step, list[Step]] = {}
    waiting = list(last)
    for step in waiting:
        if step not in upstream:
            upstream[step] = step.upstream
            waiting += step.upstream
    order = TopologicalSorter(upstream).static_order()
    return sorted(order, key=lambda step: (step.scope != "collection", phase(step)))


def phase(step: Step) -> int:
    return 1 if step.scope == "shard" else 2 if step.scope == "dataset" and step.upstream else 0


STEPS = _in_order(snapshots)
