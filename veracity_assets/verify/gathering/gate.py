"""Gate scores: what the evidence so far says under frozen values, to decide on gathering more."""

import polars as pl

from veracity_assets.models.lineup import Panel
from veracity_assets.project.settings import CONSENSUS
from veracity_assets.store.schema import BOOLEAN, DATASET, INTEGER, TEXT, Column, Table
from veracity_assets.verify.columns import CLAIM_ID, LEAF, LEAF_ID
from veracity_assets.verify.gathering import frozen
from veracity_assets.verify.gathering.clusters import build_clusters
from veracity_assets.verify.gathering.judgments import build_judgments
from veracity_assets.verify.scoring.bands import settled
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
        Column("weaker_side", TEXT, "The side with less mass.", among=("for", "against")),
        Column("items", INTEGER, "How many its pool holds."),
    ),
)


def score_gate(
    results: pl.DataFrame,
    searches: pl.DataFrame,
    quality: pl.DataFrame,
    directness: pl.DataFrame,
    direction: pl.DataFrame,
    roots: pl.DataFrame,
    aliases: pl.DataFrame,
    panel: Panel,
) -> pl.DataFrame:
    answers = quality, directness, direction
    judgments = build_judgments(results, *answers, frozen.GATE_LADDER, frozen.GATE_MAPPING)
    clusters, searches = build_clusters(results, searches, roots, aliases, frozen.GATE_CLUSTERING)
    scores = score_leaves(searches, judgments, clusters, list(panel.judges), frozen.GATE_SCORING)
    lacks_against = settled(pl.col("mass_against")) < settled(pl.col("mass_for"))
    return (
        scores.filter(judge=CONSENSUS)
        .join(results.group_by(LEAF).len("items"), on=LEAF, how="left")
        .with_columns(
            pl.col("items").fill_null(0),
            weaker_side=pl.when(lacks_against).then(pl.lit("against")).otherwise(pl.lit("for")),
        )
    )
