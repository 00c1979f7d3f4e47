"""The graph: every step, with what it reads."""

from graphlib import TopologicalSorter

import polars as pl

from veracity_assets.documents.corpus import read_corpus
from veracity_assets.documents.document import CORPUS, REJECTED_INPUTS
from veracity_assets.documents.sections import SECTIONS, cut_sections
from veracity_assets.graph import sources as s
from veracity_assets.graph.passes import gathering_pass
from veracity_assets.graph.step import CALLS, PREVIOUS, WAREHOUSE, Derived, Rows, Step
from veracity_assets.search.index import SEARCH_INDEX, build_index
from veracity_assets.search.library import Library
from veracity_assets.search.web.pages import WEB_PAGES, latest
from veracity_assets.verify.claims import decomposition as trees
from veracity_assets.verify.claims.extraction import EXTRACTED_CLAIMS, extract_claims
from veracity_assets.verify.claims.reading import CLAIMS
from veracity_assets.verify.gathering.baseline import BASELINES, ask_baseline
from veracity_assets.verify.gathering.clusters import CLUSTERS, build_clusters
from veracity_assets.verify.gathering.gate import GATE_SCORES, score_gate
from veracity_assets.verify.gathering.judgments import JUDGMENTS, build_judgments
from veracity_assets.verify.gathering.open_calls import OpenCalls
from veracity_assets.verify.gathering.polarity import POLARITY_CHECKS, check_polarity
from veracity_assets.verify.gathering.queries import QUERIES, first_queries, second_queries
from veracity_assets.verify.gathering.results import RETRIEVAL_RESULTS, SEARCHES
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
    "documents",
    "collection",
    (CORPUS, REJECTED_INPUTS),
    read_corpus,
    (s.DOCUMENT_FILES, PREVIOUS),
    needed=Derived(bool, s.DOCUMENT_FILES),
)
sections = Step("documents", "collection", (SECTIONS,), cut_sections, (corpus.rows,))
search_index = Step(
    "documents",
    "collection",
    (SEARCH_INDEX,),
    build_index,
    (corpus.rows, sections.rows, s.EMBEDDER, CALLS),
)
excluded = Derived(lambda reach: reach.exclude_domains, s.REACH)
library = Derived(Library, corpus.rows, sections.rows, search_index.rows, excluded)

extracted_claims = Step(
    "claims",
    "shard",
    (EXTRACTED_CLAIMS,),
    extract_claims,
    (s.ARTICLES, s.WRITER, s.PROMPTS["extract"], CALLS),
    needed=Derived(bool, s.ARTICLES),
)
claims = Step(
    "claims",
    "shard",
    (CLAIMS,),
    lambda *frames: pl.concat(frames, how="diagonal"),
    (s.CLAIM_ROWS, extracted_claims.rows),
)
claim_trees = Step(
    "claims",
    "shard",
    (trees.CLAIM_TREES, trees.TREE_NODES, trees.LEAVES),
    trees.build_trees,
    (claims.rows, s.WRITER, s.PROMPTS["decompose"], CALLS),
)
nodes, leaves = Rows(claim_trees, trees.TREE_NODES), Rows(claim_trees, trees.LEAVES)
queries = Step(
    "claims",
    "shard",
    (QUERIES,),
    first_queries,
    (leaves, s.WRITER, s.PROMPTS["queries"], s.GATHERING, CALLS),
)

first = gathering_pass(1, queries.rows, leaves, corpus.rows, library)
second_is_on = Derived(lambda dials: dials.second_pass_items > 0, s.GATHERING)
gate_scores = Step(
    "second_pass", "shard", (GATE_SCORES,), score_gate, (*first[2:], s.PANEL), needed=second_is_on
)
side_queries = Step(
    "second_pass",
    "shard",
    (QUERIES.named("second_queries"),),
    second_queries,
    (
        leaves,
        queries.rows,
        gate_scores.rows,
        s.WRITER,
        s.PROMPTS["queries_side"],
        s.GATHERING,
        CALLS,
    ),
    needed=second_is_on,
)
second = gathering_pass(2, side_queries.rows, leaves, corpus.rows, library, first, second_is_on)


def from_every_pass(part: str) -> Derived:
    return Derived(lambda *frames: pl.concat(frames), *(getattr(p, part) for p in (first, second)))


retrieval_results = Step(
    "evidence",
    "shard",
    (RETRIEVAL_RESULTS, WEB_PAGES),
    lambda results, pages: (results, latest(pages)),
    (from_every_pass("results"), from_every_pass("pages")),
)
items = retrieval_results.rows
quality, directness, direction, roots, aliases = map(
    from_every_pass, ("quality", "directness", "direction", "roots", "aliases")
)
judgments = Step(
    "evidence",
    "shard",
    (JUDGMENTS,),
    build_judgments,
    (items, quality, directness, direction, s.LADDER, s.MAPPING),
)
clusters = Step(
    "evidence",
    "shard",
    (CLUSTERS, SEARCHES),
    build_clusters,
    (items, from_every_pass("searches"), roots, aliases, s.CLUSTERING),
)
polarity_checks = Step(
    "evidence",
    "shard",
    (POLARITY_CHECKS,),
    check_polarity,
    (leaves, items, direction, s.PANEL, s.PROMPTS["direction"], s.GATHERING, CALLS),
    needed=Derived(lambda dials: dials.polarity_sample > 0, s.GATHERING),
)
baselines = Step(
    "claims",
    "shard",
    (BASELINES,),
    ask_baseline,
    (claims.rows, s.PANEL, s.PROMPTS["baseline"], CALLS),
)

evidence = (Rows(clusters, SEARCHES), judgments.rows, clusters.rows)
judge_names = Derived(lambda panel: list(panel.judges), s.PANEL)
leaf_scores = Step(
    "verdicts",
    "shard",
    (LEAF_SCORES,),
    score_leaves,
    (*evidence, judge_names, s.SCORING),
    version=SCORING_VERSION,
)
stated = (claims.rows, claim_trees.rows, baselines.rows, nodes)
verdicts = Step(
    "verdicts",
    "shard",
    (CLAIM_VERDICTS,),
    build_verdicts,
    (*stated, *evidence, leaf_scores.rows, judge_names, s.SCORING),
    version=SCORING_VERSION,
)

manifest = Derived(
    describe_run, s.RUBRIC, s.LADDER, s.PANEL, s.WRITER, s.SEARCHERS, *s.PROMPTS.values()
)
on_record = (from_every_pass("queries"), polarity_checks.rows, baselines.rows)
records = Derived(claim_records, verdicts.rows, items, *evidence, leaf_scores.rows, *on_record)
snapshots = Step(
    "verdicts",
    "dataset",
    (SNAPSHOTS,),
    take_snapshot,
    (manifest, records, PREVIOUS, WAREHOUSE),
    version=SCORING_VERSION,
    lost=Derived(is_lost, PREVIOUS, WAREHOUSE),
)

OPEN_CALLS = Derived(
    OpenCalls,
    *(claims.rows, leaves, from_every_pass("searches"), quality, directness, direction, roots),
    *(s.PANEL, s.WRITER, s.GATHERING),
)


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
