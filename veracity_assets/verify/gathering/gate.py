"""Gate scores: what the evidence so far says under frozen values, to decide on gathering more."""

import polars as pl

from veracity_assets.models.lineup import Panel
from veracity_assets.project.settings import CONSENSUS
from veracity_assets.store.schema import BOOLEAN, DATASET, Column, Table
from veracity_assets.verify.columns import CLAIM_ID, LEAF, LEAF_ID
from veracity_assets.verify.gathering import frozen
from veracity_assets.verify.gathering.clusters import build_clusters
from veracity_assets.verify.gathering.judgments import build_judgments
from veracity_assets.verify.scoring.leaves import score_leaves

GATE_SCORES = Table(
    "gate_scores",
    "One row per leaf: whether the first pass left it one-sided, under the package's own values.",
    key=LEAF,
    columns=(
        DATASET,
        CLAIM_ID,
        LEAF_ID,
        Column("one_sided", BOOLEAN, "For most judges. Null after a failure.", nullable=True),
    ),
)


def score_gate(
    results: pl.DataFrame,
    searches: pl.DataFrame,
    directness: pl.DataFrame,
    direction: pl.DataFrame,
    roots: pl.DataFrame,
    panel: Panel,
) -> pl.DataFrame:
    judgments = build_judgments(
        results, directness, direction, frozen.GATE_LADDER, frozen.GATE_MAPPING
    )
    clusters = build_clusters(results, roots, frozen.GATE_CLUSTERING)
    scores = score_leaves(searches, judgments, clusters, list(panel.judges), frozen.GATE_SCORING)
    return scores.filter(pl.col("judge") == CONSENSUS)
