"""From the judges' answers, the objections and the reviews to each unit's verdict."""

from dataclasses import dataclass

import polars as pl

from veracity_assets.jobs.ground.checks.objection import DOUBTING, FAILING
from veracity_assets.jobs.ground.columns import LABEL, SENTENCE, SOURCE_ID, VERDICTS
from veracity_assets.jobs.ground.decisions import LAPSED
from veracity_assets.jobs.ground.sources import LACKING
from veracity_assets.jobs.ground.statements import REFUSAL
from veracity_assets.jobs.ground.thresholds import MODES, Thresholds, ThresholdSet
from veracity_assets.jobs.ground.units import EXEMPT, IN_OUTLINE, OF_UNIT
from veracity_assets.store.schema import BOOLEAN, DATASET, FLOAT, SHARE, TEXT, TEXTS, Column, Table

SCORING_VERSION = "2"

OF_STATUS = {"failed": "CALL_FAILED", "foreign": "LANGUAGE_NOT_COVERED", "misquoted": "MISQUOTED"}
REASONS = {
    "AUTO_PASS": "It passed on its score, and no check objects.",
    **EXEMPT,
    "REFUSAL": "It says that the source does not tell.",
    "FALSE_REFUSAL": "It says that the source does not tell, but the source does.",
    "HUMAN_OVERRIDE": "A reviewer approved it.",
    "HUMAN_REJECTED": "A reviewer rejected it.",
    "REJECTED_BEFORE": "A reviewer rejected these words before, so it waits for a new ruling.",
    "RESCORED_AFTER_EDIT": "It was scored on evidence that a reviewer chose.",
    "LOW_SCORE": "Its score is under the threshold for a pass.",
    "CONTRADICTED": "A judge finds that its evidence contradicts it.",
    "CALL_FAILED": "A model gave no answer. The next run asks again.",
    "LANGUAGE_NOT_COVERED": "A judge does not read its language, or its source's.",
    "MISQUOTED": "Nothing that a chat judge quoted for it is in the source.",
    **LACKING,
    **FAILING,
    **DOUBTING,
}

OF_SCORE = (
    Column("was_human_reviewed", BOOLEAN, "Whether a reviewer decided it or chose its evidence."),
    Column(
        "scoring_mode",
        TEXT,
        "`nli` for the kind `claim`, and `regression` for the others.",
        among=MODES,
    ),
    Column(
        "primary_score",
        FLOAT,
        "Entailment under `nli`, else faithfulness. Null if a judge gave no score.",
        True,
        SHARE,
    ),
)
IN_FULL = (
    Column("scoring_method", TEXT, "The scoring mode, and the version of its formula."),
    Column("scoring_components_ran", TEXTS, "Which of `nli`, `chat` and `checks` ran."),
    Column(
        "entailment_forward", FLOAT, "The probability that its evidence entails it.", True, SHARE
    ),
    Column(
        "contradiction", FLOAT, "The probability that its evidence contradicts it.", True, SHARE
    ),
    Column("score_computed", BOOLEAN, "Whether it has a `primary_score`."),
    Column("reason_codes", TEXTS, "The reasons for its verdict."),
    Column("threshold_set_id", TEXT, "The threshold set's name, and a hash of its values."),
)
TEXT_UNITS = Table(
    "text_units",
    "One row per unit of a generated text, whether it passed or not.",
    key=("text_id", "position"),
    public=True,
    columns=(
        DATASET,
        *OF_UNIT,
        Column("verdict", TEXT, "The verdict after any review.", among=VERDICTS),
        Column("auto_verdict", TEXT, "The verdict before any review.", among=VERDICTS),
        *OF_SCORE,
        *IN_FULL,
        LABEL,
        SOURCE_ID,
        *IN_OUTLINE,
    ),
)


IS_CLAIM = pl.col("kind") == "claim"
IS_OVERRIDDEN = (
    (pl.col("decision") == "approve")
    & (pl.col("auto_verdict") != "pass")
    & pl.col("lack").is_null()
)


@dataclass(frozen=True)
class Findings:
    """The inputs of scoring, whether read from tables or from a snapshot."""

    units: pl.DataFrame
    unit_judgments: pl.DataFrame
    objections: pl.DataFrame
    unit_reviews: pl.DataFrame


def score_units(findings: Findings, thresholds: ThresholdSet) -> pl.DataFrame:
    dials = thresholds.dials
    codes = findings.objections.group_by("unit_id").agg(objected=pl.col("code").unique().sort())
    reviews = findings.unit_reviews.select(
        "unit_id", "decision", "has_own_evidence", new_theme="theme"
    )
    units = (
        findings.units.join(_scores(findings.unit_judgments), on="unit_id", how="left")
        .join(codes, on="unit_id", how="left")
        .join(reviews, on="unit_id", how="left")
        .with_columns(
            pl.col("objected", "unanswered").fill_null([]),
            pl.col("has_own_evidence", "refuses").fill_null(False),
            scoring_mode=pl.when(IS_CLAIM).then(pl.lit("nli")).otherwise(pl.lit("regression")),
            primary_score=pl.when(IS_CLAIM).then("entailment_forward").otherwise("faithfulness"),
        )
        .with_columns(**_by_thresholds(dials))
        .with_columns(auto_verdict=_auto_verdict())
    )
    scored = units.with_columns(
        verdict=pl.when(IS_OVERRIDDEN).then(pl.lit("pass")).otherwise("auto_verdict"),
        reason_codes=_reason_codes(),
        theme=pl.coalesce("new_theme", "theme"),
        was_human_reviewed=pl.col("decision").eq_missing("approve") | pl.col("has_own_evidence"),
        scoring_method=pl.col("scoring_mode") + f"_v{SCORING_VERSION}",
        scoring_components_ran=_names_if(
            nli=pl.col("nli"),
            chat=pl.col("chat"),
            checks=pl.col("lack").is_null(),
        ),
        score_computed=pl.col("primary_score").is_not_null(),
        threshold_set_id=pl.lit(thresholds.id),
    )
    return withheld_by_review(scored.select(TEXT_UNITS.names[1:]), findings.unit_reviews)


def withheld_by_review(units: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame:
    """Update `text_units`: rejected units fail, and those rejected before go to review."""
    is_rejected, has_lapsed = (pl.col("decision").eq_missing(x) for x in ("reject", LAPSED))
    superseded = ["AUTO_PASS", "HUMAN_OVERRIDE", "HUMAN_REJECTED", "REJECTED_BEFORE"]
    others = pl.col("reason_codes").list.filter(~pl.element().is_in(superseded))
    ruled = units.join(reviews["unit_id", "decision"], "unit_id", "left", maintain_order="left")
    return ruled.with_columns(
        verdict=pl.when(is_rejected | (has_lapsed & (pl.col("auto_verdict") == "fail")))
        .then(pl.lit("fail"))
        .when(has_lapsed)
        .then(pl.lit("review"))
        .otherwise("verdict"),
        reason_codes=pl.when(is_rejected | has_lapsed)
        .then(
            pl.concat_list(
                _names_if(HUMAN_REJECTED=is_rejected, REJECTED_BEFORE=has_lapsed), others
            )
        )
        .otherwise("reason_codes"),
        was_human_reviewed=pl.col("was_human_reviewed") | is_rejected,
    ).drop("decision")


def _scores(judgments: pl.DataFrame) -> pl.DataFrame:
    """A unit's scores: its worst statement's median over judges. Null if an answer is missing."""
    medians = judgments.group_by(SENTENCE).agg(
        pl.col("entailment", "faithfulness", "contradiction").median(), pl.col("role").first()
    )
    worst = medians.group_by("unit_id").agg(
        pl.col("faithfulness").min(),
        pl.col("contradiction").max(),
        entailment_forward=pl.col("entailment").min(),
        refusal=pl.col("entailment").filter(role=REFUSAL).min(),
    )
    codes = pl.col("status").replace_strict(OF_STATUS, default=None, return_dtype=TEXT)
    answers = judgments.group_by("unit_id").agg(
        **{name: (pl.col("scored_by") == name).any() for name in ("nli", "chat")},
        unanswered=codes.drop_nulls().unique().sort(),
    )
    incomplete = judgments.filter(pl.col("entailment").is_null())
    return answers.join(worst.join(incomplete, on="unit_id", how="anti"), on="unit_id", how="left")


def _by_thresholds(dials: Thresholds) -> dict[str, pl.Expr]:
    def is_under(for_claims: float, for_others: float) -> pl.Expr:
        return pl.col("primary_score") < pl.when(IS_CLAIM).then(for_claims).otherwise(for_others)

    return {
        "is_low": is_under(dials.nli_pass_min, dials.regression_pass_min),
        "is_very_low": is_under(dials.nli_fail_below, dials.regression_fail_below),
        "refuses_falsely": (pl.col("refusal") < dials.regression_pass_min).fill_null(False),
        "is_contradicted": pl.col("contradiction") > dials.contradiction_max,
    }


def _auto_verdict() -> pl.Expr:
    """A comparison with a missing score is null, which neither passes nor fails."""
    objected = pl.col("objected")
    is_refuted = objected.list.eval(pl.element().is_in(list(FAILING))).list.any()
    # The NLI model takes any figure that it has not seen for a contradiction.
    is_unsupported = pl.col("is_very_low") & ~objected.list.contains("QUANTITY_DERIVED")
    is_borne_out = pl.col("exemption").is_not_null() | ~(
        pl.col("is_low") | pl.col("is_contradicted")
    )
    is_clear = (objected.list.len() == 0) & (pl.col("unanswered").list.len() == 0)
    is_foreign = pl.col("unanswered").list.contains(OF_STATUS["foreign"])
    return (
        pl.when(
            pl.col("lack").is_not_null()
            | (is_refuted & ~is_foreign)
            | is_unsupported
            | pl.col("refuses_falsely")
        )
        .then(pl.lit("fail"))
        .when(is_clear & is_borne_out)
        .then(pl.lit("pass"))
        .otherwise(pl.lit("review"))
    )


def _reason_codes() -> pl.Expr:
    first = _names_if(
        HUMAN_OVERRIDE=IS_OVERRIDDEN,
        AUTO_PASS=(pl.col("auto_verdict") == "pass") & pl.col("exemption").is_null(),
        REFUSAL=pl.col("refuses") & ~pl.col("refuses_falsely"),
        FALSE_REFUSAL=pl.col("refuses_falsely"),
        RESCORED_AFTER_EDIT=pl.col("has_own_evidence"),
    )
    of_scores = _names_if(CONTRADICTED=pl.col("is_contradicted"), LOW_SCORE=pl.col("is_low"))
    return pl.concat_list(
        first, "exemption", "lack", "unanswered", "objected", of_scores
    ).list.drop_nulls()


def _names_if(**conditions: pl.Expr) -> pl.Expr:
    """The names of the conditions that hold."""
    names = [pl.when(holds).then(pl.lit(name)) for name, holds in conditions.items()]
    return pl.concat_list(names).list.drop_nulls()
