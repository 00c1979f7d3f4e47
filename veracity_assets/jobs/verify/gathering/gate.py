"""Gate scores: what the evidence so far says under frozen values, to decide on gathering more."""

import polars as pl

from veracity_assets.jobs.verify.columns import LEAF, LEAF_COLUMNS
from veracity_assets.jobs.verify.gathering.clusters import build_clusters
from veracity_assets.jobs.verify.gathering.frozen import GATE_DIALS, GATE_LADDER
from veracity_assets.jobs.verify.gathering.judgments import build_judgments, raw_answers
from veracity_assets.jobs.verify.scoring.bands import settled
from veracity_assets.jobs.verify.scoring.evidence import Evidence
from veracity_assets.models.judge import Panel
from veracity_assets.project.settings import CONSENSUS
from veracity_assets.store.schema import BOOLEAN, INTEGER, TEXT, Column, Table

GATE_SCORES = Table(
    "gate_scores",
    "One row per leaf: whether the first pass left it one-sided, under the package's own values.",
    key=LEAF,
    columns=(
        *LEAF_COLUMNS,
        Column("one_sided", BOOLEAN, "For most judges. Null after a failure.", nullable=True),
        Column("weaker_side", TEXT, "The side with less mass.", among=("for", "against")),
        Column("items", INTEGER, "How many its pool holds."),
    ),
)


def frozen_evidence(
    triage: pl.DataFrame,
    nodes: pl.DataFrame,
    panel: Panel,
    provenance: pl.DataFrame,
    results: pl.DataFrame,
    searches: pl.DataFrame,
    quality: pl.DataFrame,
    directness: pl.DataFrame,
    direction: pl.DataFrame,
    roots: pl.DataFrame,
    aliases: pl.DataFrame,
) -> Evidence:
    answers = raw_answers(results, provenance, quality, directness, direction, GATE_LADDER)
    clusters, searches = build_clusters(results, searches, roots, aliases, GATE_DIALS)
    judgments = build_judgments(answers, GATE_DIALS)
    return Evidence(triage, nodes, searches, judgments, clusters, list(panel.judges))


def score_gate(evidence: Evidence) -> pl.DataFrame:
    scores = evidence.leaf_scores(GATE_DIALS)
    lacks_against = settled(pl.col("mass_against")) < settled(pl.col("mass_for"))
    return (
        scores.filter(judge=CONSENSUS)
        .join(evidence.clusters.group_by(LEAF).len("items"), on=LEAF, how="left")
        .with_columns(
            pl.col("items").fill_null(0),
            weaker_side=pl.when(lacks_against).then(pl.lit("against")).otherwise(pl.lit("for")),
        )
    )
