"""From a dataset's input to its leaves and their first searches."""

import polars as pl

from veracity_assets.engine.document_steps import directory
from veracity_assets.engine.inputs import SUBMISSIONS, InputRows
from veracity_assets.engine.step import CALLS, Derived, Rows, Step
from veracity_assets.jobs.verify.claims.decomposition import (
    CLAIM_TREES,
    LEAVES,
    TREE_NODES,
    build_trees,
)
from veracity_assets.jobs.verify.claims.extraction import EXTRACTED_CLAIMS, extract_claims
from veracity_assets.jobs.verify.claims.reading import BY_SUBMITTER, CLAIMS, read_claims
from veracity_assets.jobs.verify.claims.triage import TRIAGE, in_their_circumstances, triage_claims
from veracity_assets.jobs.verify.gathering.baseline import BASELINES, ask_baseline
from veracity_assets.jobs.verify.gathering.queries import QUERIES, first_queries
from veracity_assets.jobs.verify.snapshots.vanished import VANISHED, find_vanished
from veracity_assets.jobs.verify.steps import config as s

extracted_claims = Step(
    "claims",
    "shard",
    (EXTRACTED_CLAIMS,),
    extract_claims,
    (s.ARTICLES, s.WRITER, s.PROMPTS["extract"], CALLS),
    version="2",
    needed=Derived(bool, s.ARTICLES),
)
CLAIM_ROWS = InputRows(CLAIMS, read_claims, pl.col("claim_id"), BY_SUBMITTER)
claims = Step(
    "claims",
    "shard",
    (CLAIMS, SUBMISSIONS),
    CLAIM_ROWS.tables,
    (*CLAIM_ROWS.inputs(), extracted_claims.rows),
)
to_triage = s.PROMPTS["triage"], s.PROMPTS["guidance"], CALLS
triage = Step("claims", "shard", (TRIAGE,), triage_claims, (claims.rows, s.PROCEDURE, *to_triage))
claim_trees = Step(
    "claims",
    "shard",
    (CLAIM_TREES, TREE_NODES, LEAVES),
    build_trees,
    (claims.rows, s.WRITER, s.PROMPTS["decompose"], CALLS),
    version="3",
)
nodes, bare_leaves = Rows(claim_trees, TREE_NODES), Rows(claim_trees, LEAVES)
leaves = Derived(in_their_circumstances, bare_leaves, triage.rows)
queries = Step(
    "claims",
    "shard",
    (QUERIES,),
    first_queries,
    (leaves, s.WRITER, s.PROMPTS["queries"], s.GATHERING, CALLS),
)
baselines = Step(
    "claims",
    "shard",
    (BASELINES,),
    ask_baseline,
    (claims.rows, s.PANEL, s.PROMPTS["baseline"], CALLS),
)
vanished = Step(
    "claims",
    "shard",
    (VANISHED,),
    find_vanished,
    (s.BASELINE_SNAPSHOT, claims.rows, directory),
    needed=Derived(bool, s.BASELINE_SNAPSHOT),
)
