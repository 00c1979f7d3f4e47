"""The tables that scoring publishes."""

from collections.abc import Sequence

import polars as pl

from veracity_assets.project.dials import ScoringDials
from veracity_assets.project.settings import CONSENSUS
from veracity_assets.store.schema import (
    BOOLEAN,
    DATASET,
    FLOAT,
    NOT_NEGATIVE,
    SHARE,
    TEXT,
    Column,
    Table,
)
from veracity_assets.verify.claims.decomposition import TREE
from veracity_assets.verify.claims.reading import CLAIM, CLAIMS, STATED
from veracity_assets.verify.columns import CLAIM_ID, LEAF, LEAF_ID
from veracity_assets.verify.scoring.bands import INCOMPLETE, NOT_CHECKABLE, VERDICTS
from veracity_assets.verify.scoring.decisive import decisive_clusters
from veracity_assets.verify.scoring.fold import fold

SCORING_VERSION = "1"
"""Enters every snapshot. Raise it when the same judgments and dials would give other numbers."""

LEAF_SCORES = Table(
    "leaf_scores",
    "One row per leaf and judge, and one for their consensus. Numbers are null after a failure.",
    key=(*LEAF, "judge"),
    public=True,
    columns=(
        DATASET,
        CLAIM_ID,
        LEAF_ID,
        Column("judge", TEXT, "The judge's name, or `consensus` for their median."),
        Column("log_odds", FLOAT, "The prior's, plus the items' pushes.", True),
        Column("p", FLOAT, "The probability that the leaf is true.", True, SHARE),
        Column("mass", FLOAT, "How much evidence there is.", True, NOT_NEGATIVE),
        Column("mass_for", FLOAT, "The mass of the items for it.", True, NOT_NEGATIVE),
        Column("mass_against", FLOAT, "The mass of those against it.", True, NOT_NEGATIVE),
        Column("mass_mixed", FLOAT, "The mass of direct items on no side.", True, NOT_NEGATIVE),
        Column("one_sided", BOOLEAN, "Whether one side has almost no mass.", True),
        Column("verdict", TEXT, "The band that p falls in, or why none does.", among=VERDICTS),
    ),
)

CLAIM_VERDICTS = Table(
    "verdicts",
    "One row per claim: its probability and verdict. The input's other columns follow, as text.",
    key=("claim_id",),
    public=True,
    carries_input_columns=True,
    columns=(
        DATASET,
        CLAIM_ID,
        CLAIM,
        Column("verdict", TEXT, "The band that p falls in, or why none does.", among=VERDICTS),
        Column("p", FLOAT, "The probability that the claim is true.", True, SHARE),
        Column("reason", TEXT, "Why it has no p, or that it was translated.", True),
        Column("baseline_p", FLOAT, "The chat judges' median p without evidence.", True, SHARE),
        TREE,
        Column("decisive_cluster", TEXT, "The cluster whose removal moves p furthest.", True),
        Column("p_without", FLOAT, "p without that cluster.", True, SHARE),
        Column("verdict_without", TEXT, "The verdict without it.", True, among=VERDICTS),
        *STATED,
    ),
)
COMPUTED = ("verdict", "p", "decisive_cluster", "p_without", "verdict_without")

RESERVED = {*CLAIM_VERDICTS.names, "confidence", "action", "rating", "flags"}
"""An input column with one of these names travels on as `input_<name>`."""


def score_claims(
    claims: pl.DataFrame,
    nodes: pl.DataFrame,
    searches: pl.DataFrame,
    judgments: pl.DataFrame,
    clusters: pl.DataFrame,
    leaf_scores: pl.DataFrame,
    judges: Sequence[str],
    dials: ScoringDials,
) -> pl.DataFrame:
    """`claims` with the `COMPUTED` columns added."""
    folded = fold(nodes, leaf_scores.filter(pl.col("judge") == CONSENSUS), dials)
    decisive = decisive_clusters(nodes, searches, judgments, clusters, folded, judges, dials)
    return (
        claims.join(folded, on="claim_id", how="left")
        .join(decisive, on="claim_id", how="left")
        .with_columns(pl.col("verdict").fill_null(NOT_CHECKABLE))
    )


def build_verdicts(
    claims: pl.DataFrame,
    trees: pl.DataFrame,
    baselines: pl.DataFrame,
    nodes: pl.DataFrame,
    searches: pl.DataFrame,
    judgments: pl.DataFrame,
    clusters: pl.DataFrame,
    leaf_scores: pl.DataFrame,
    judges: Sequence[str],
    dials: ScoringDials,
) -> pl.DataFrame:
    clashing = RESERVED.intersection(claims.columns).difference(CLAIMS.names)
    cold = pl.when(~pl.col("p").has_nulls()).then(pl.col("p").median())
    stated = (
        claims.drop("tree", "relevant_doc_ids", "extraction_failed")
        .rename({name: f"input_{name}" for name in clashing})
        .join(trees, on="claim_id")
        .join(baselines.group_by("claim_id").agg(baseline_p=cold), on="claim_id", how="left")
    )
    scored = score_claims(stated, nodes, searches, judgments, clusters, leaf_scores, judges, dials)
    return scored.with_columns(
        reason=pl.when(pl.col("verdict") == INCOMPLETE)
        .then(pl.lit("A search or a model's answer is missing. The next run asks again."))
        .otherwise("reason")
    )
