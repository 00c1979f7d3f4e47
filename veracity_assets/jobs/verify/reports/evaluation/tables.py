"""The `calibration` asset: how often a dataset's verdicts were right. Empty without labels."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import polars as pl

from veracity_assets.engine.reports.figures import intervals
from veracity_assets.jobs.verify.columns import CLAIM_ID, JUDGE
from veracity_assets.jobs.verify.conclusion import COMPUTED_AS
from veracity_assets.jobs.verify.dials import ScoringDials
from veracity_assets.jobs.verify.learning.folds import sources_of
from veracity_assets.jobs.verify.reports.evaluation import reliability
from veracity_assets.jobs.verify.reports.evaluation.metrics import (
    agreement,
    answered,
    document_label_f1,
    ndcg,
    of_answers,
    of_baseline,
    of_confidence,
    pairs_of_judges,
    selective,
)
from veracity_assets.models.training import Training, claim_hash
from veracity_assets.store.schema import DATASET, FLOAT, INTEGER, SHARE, TEXT, Column, Table

FIGURES = {
    "accuracy": "of all labelled claims",
    "macro_f1": "over supported, refuted and neither",
    "coverage": "the share of claims that it took a side on",
    "selective_accuracy": "of those",
    "abstention_correctness": "of the rest, the share labelled neither",
    "selective_brier": "of confidence against being right, where it took a side",
    "reliability": "the part of that from miscalibration; lower is better",
    "resolution": "what confidence takes off it; higher is better",
    "uncertainty": "what one constant confidence would score",
    "ece": "expected calibration error, where it took a side",
    "raw_brier": "the Brier score with the abstentions too",
    "raw_ece": "the calibration error with them",
    "judge_agreement": "the share of pairs of judges that vote alike",
    "ndcg_at_10": "of retrieval, where claims name their documents",
    "document_label_f1": "of the documents given a side, where evidence is labelled",
    "baseline_accuracy": "of the chat judges with no evidence",
    "baseline_macro_f1": "likewise",
    "baseline_coverage": "likewise",
    "baseline_selective_brier": "likewise",
    "f1_supported": "of one class",
    "f1_refuted": "likewise",
    "f1_neither": "likewise",
}
LOWER_IS_BETTER = ("reliability", *(x for x in FIGURES if x.endswith(("brier", "ece"))))
CONFIDENCE_BANDS = (0.5, 0.6, 0.7, 0.8, 0.9)
N = Column("n", INTEGER, "The number of claims.")
ACCURACY = Column(
    "accuracy", FLOAT, "The share of those claims whose verdict is right.", between=SHARE
)

CALIBRATION = Table(
    "calibration",
    "One row per evaluation metric of a labelled dataset.",
    key=("figure",),
    public=True,
    columns=(
        DATASET,
        Column("figure", TEXT, "The metric's name, as `eval` prints it.", among=tuple(FIGURES)),
        Column("value", FLOAT, "The metric's value. Null if it was not measured.", nullable=True),
        Column("low", FLOAT, "The lower end of its 95% confidence interval.", nullable=True),
        Column("high", FLOAT, "The upper end of its 95% confidence interval.", nullable=True),
    ),
)
RELIABILITY_DIAGRAM = Table(
    "reliability_diagram",
    "The verdicts that take a side, in five groups by confidence. One row per group.",
    key=("confidence",),
    public=True,
    columns=(
        DATASET,
        Column("confidence", FLOAT, "The group's mean confidence.", between=SHARE),
        N,
        ACCURACY,
    ),
)
RISK_COVERAGE = Table(
    "risk_coverage",
    "One row per confidence threshold: the effect of publishing only verdicts that reach it.",
    key=("coverage",),
    public=True,
    columns=(
        DATASET,
        Column("confidence", FLOAT, "The lowest confidence that is published.", between=SHARE),
        N,
        Column(
            "coverage", FLOAT, "The share of labelled claims that are published.", between=SHARE
        ),
        Column("risk", FLOAT, "The share of published verdicts that are wrong.", between=SHARE),
    ),
)
CUTS = Table(
    "calibration_cuts",
    "One row per group of labelled claims.",
    key=("cut", "group"),
    public=True,
    columns=(
        DATASET,
        Column(
            "cut",
            TEXT,
            "What the claims are grouped by.",
            among=("confidence", "domain", "verdict", "training"),
        ),
        Column("group", TEXT, "The value that the group's claims share."),
        N,
        ACCURACY,
        Column("macro_f1", FLOAT, "The mean F1 over the classes in the group.", between=SHARE),
        Column("confidence", FLOAT, "The group's mean confidence.", True, SHARE),
    ),
)
AGREEMENT = Table(
    "judge_agreement",
    "One row per pair of judges, over all the claims of a labelled dataset.",
    key=("judge", "other"),
    public=True,
    columns=(
        DATASET,
        JUDGE,
        Column("other", TEXT, "The other judge's name."),
        N,
        Column(
            "agreement",
            FLOAT,
            "The share of claims on which they vote the same way.",
            between=SHARE,
        ),
        Column(
            "kappa", FLOAT, "Cohen's kappa. Null if neither judge's vote varies.", nullable=True
        ),
    ),
)
EXPOSURE = Table(
    "exposure",
    "One row per labelled claim: what `train` showed the judges of it.",
    key=("claim_id",),
    columns=(DATASET, CLAIM_ID, Column("exposure", TEXT, "Null without a trained judge.", True)),
)
REPORTED_TABLES = (CALIBRATION, RELIABILITY_DIAGRAM, RISK_COVERAGE, CUTS, AGREEMENT)
CALIBRATION_TABLES = (*REPORTED_TABLES, EXPOSURE)
SEEN_CLAIM = "trained on the claim"


def calibrate(
    claims: pl.DataFrame,
    verdicts: pl.DataFrame,
    votes: pl.DataFrame,
    results: pl.DataFrame,
    judgments: pl.DataFrame,
    trainings: Sequence[Training],
    dials: ScoringDials,
) -> tuple[pl.DataFrame, ...]:
    shown = ("claim_id", "label", "baseline_p", "domain", *COMPUTED_AS)
    rows = answered(verdicts.select(shown)).sort("claim_id")
    if rows.is_empty():
        return tuple(table.frame() for table in CALIBRATION_TABLES)
    claims = claims.drop_nulls("label").sort("claim_id")
    figures = of_answers(rows) | of_confidence(rows) | of_baseline(rows, dials)
    figures |= {
        "judge_agreement": agreement(rows, votes),
        "ndcg_at_10": ndcg(claims, results),
        "document_label_f1": document_label_f1(claims, results, judgments),
    }
    values = {name: figure.value for name, figure in figures.items()}
    values |= reliability.murphy(*selective(rows))
    bounds = {name: {"low": low, "high": high} for name, (low, high) in intervals(figures).items()}
    exposure = pl.Series(list(_exposure(claims, trainings)), dtype=TEXT)
    return (
        CALIBRATION.frame(
            {"figure": n, "value": values.get(n)} | bounds.get(n, {}) for n in FIGURES
        ),
        RELIABILITY_DIAGRAM.frame(reliability.reliability_diagram(*selective(rows))),
        RISK_COVERAGE.frame(reliability.risk_coverage(*selective(rows))),
        CUTS.frame(_cuts(rows.with_columns(training=exposure))),
        AGREEMENT.frame(pairs_of_judges(votes)),
        claims.select("claim_id", exposure=exposure),
    )


def _exposure(claims: pl.DataFrame, trainings: Sequence[Training]) -> Iterator[str | None]:
    learned = {claim for training in trainings for claim in training.claims}
    read = {doc_id for training in trainings for doc_id in training.documents}
    for claim in claims.iter_rows(named=True):
        if claim_hash(claim["claim"]) in learned:
            yield SEEN_CLAIM
        elif read.intersection(sources_of(claim)):
            yield "trained on its documents"
        else:
            yield "unseen" if trainings else None


def _cuts(rows: pl.DataFrame) -> Iterator[dict[str, Any]]:
    edges = (0, *CONFIDENCE_BANDS, 1)
    names = [f"{low:.1f} to {high:.1f}" for low, high in pairwise(edges)]
    passed = sum((pl.col("confidence") >= edge).cast(INTEGER) for edge in CONFIDENCE_BANDS)
    bands = pl.lit(pl.Series(names)).gather(passed)
    groups = {"confidence": bands, "domain": pl.col("domain").str.to_lowercase()}
    for cut, group in (groups | {name: pl.col(name) for name in ("verdict", "training")}).items():
        grouped = rows.with_columns(group=group).drop_nulls("group")
        for (name,), members in grouped.group_by("group"):
            figures = {n: figure.value for n, figure in of_answers(members).items()}
            size = {"n": members.height, "confidence": members["confidence"].mean()}
            yield figures | size | {"cut": cut, "group": name}
