"""The tables of results."""

import polars as pl

from veracity_assets.jobs.verify.claims.decomposition import TREE
from veracity_assets.jobs.verify.claims.reading import CLAIM, CLAIMS, STATED
from veracity_assets.jobs.verify.columns import CLAIM_ID, LEAF, LEAF_COLUMNS
from veracity_assets.jobs.verify.conclusion import UNCORRECTED, Findings
from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.jobs.verify.scoring.bands import INCOMPLETE, VERDICTS
from veracity_assets.jobs.verify.scoring.evidence import COMPUTED
from veracity_assets.jobs.verify.trust.assessment import TRUST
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

SCORING_VERSION = "2"
"""Enters every snapshot. Raise it when the same judgments and dials would give other numbers."""

LEAF_SCORES = Table(
    "leaf_scores",
    "One row per leaf and judge, and one for their consensus. Numbers are null after a failure.",
    key=(*LEAF, "judge"),
    public=True,
    columns=(
        *LEAF_COLUMNS,
        Column("judge", TEXT, "The judge's name, or `consensus` for their median."),
        Column("log_odds", FLOAT, "The prior log-odds plus each item's contribution.", True),
        Column("p", FLOAT, "The probability that the leaf is true.", True, SHARE),
        Column("mass", FLOAT, "The total weight of the evidence.", True, NOT_NEGATIVE),
        Column("mass_for", FLOAT, "The weight of the supporting items.", True, NOT_NEGATIVE),
        Column("mass_against", FLOAT, "The weight of the refuting items.", True, NOT_NEGATIVE),
        Column(
            "mass_mixed",
            FLOAT,
            "The weight of relevant items that take no side.",
            True,
            NOT_NEGATIVE,
        ),
        Column("one_sided", BOOLEAN, "Whether one side has almost no weight.", True),
        Column(
            "verdict", TEXT, "The verdict that `p` gives, or why there is none.", among=VERDICTS
        ),
    ),
)

CLAIM_VERDICTS = Table(
    "verdicts",
    "One row per claim: its verdict, and how far to trust it. The input's other columns follow.",
    key=("claim_id",),
    public=True,
    carries_input_columns=True,
    columns=(
        DATASET,
        CLAIM_ID,
        CLAIM,
        Column(
            "verdict",
            TEXT,
            "The verdict from `p` or from a reviewer, or why there is none.",
            among=VERDICTS,
        ),
        Column("p", FLOAT, "The probability that the claim is true.", True, SHARE),
        *TRUST,
        Column(
            "reason", TEXT, "Why there is no `p`, or a note that the claim was translated.", True
        ),
        Column("baseline_p", FLOAT, "The chat judges' median p without evidence.", True, SHARE),
        TREE,
        Column(
            "decisive_cluster", TEXT, "The cluster of sources whose removal changes `p` most.", True
        ),
        Column("p_without", FLOAT, "p without that cluster.", True, SHARE),
        Column("verdict_without", TEXT, "The verdict without it.", True, among=VERDICTS),
        *UNCORRECTED,
        *STATED,
    ),
)

SUPPLIED = ("domain", "event_date")
"""By triage, where the input lacks them."""
RESERVED = set(CLAIM_VERDICTS.names)
"""An input column with one of these names travels on as `input_<name>`."""


def build_verdicts(
    claims: pl.DataFrame,
    trees: pl.DataFrame,
    baselines: pl.DataFrame,
    findings: Findings,
    leaf_scores: pl.DataFrame,
    dials: Dials,
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The verdicts, their flags and their votes."""
    concluded, flags, votes = findings.conclude(leaf_scores, dials)
    said = [*COMPUTED, *(column.name for column in (*TRUST, *UNCORRECTED))]
    clashing = RESERVED.intersection(claims.columns).difference(CLAIMS.names)
    cold = pl.when(~pl.col("p").has_nulls()).then(pl.col("p").median())
    missing = pl.lit("A search or a model's answer is missing. The next run asks again.")
    verdicts = (
        claims.drop("tree", *(set(CLAIMS.names) - RESERVED), *SUPPLIED)
        .rename({name: f"input_{name}" for name in clashing})
        .join(findings.signals.triage.select("claim_id", *SUPPLIED), on="claim_id")
        .join(trees, on="claim_id")
        .join(baselines.group_by("claim_id").agg(baseline_p=cold), on="claim_id", how="left")
        .join(concluded.select("claim_id", *said), on="claim_id")
        .with_columns(reason=pl.when(verdict=INCOMPLETE).then(missing).otherwise("reason"))
    )
    return verdicts, flags, votes
