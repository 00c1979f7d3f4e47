"""Judgments: the judges' raw answers, put on the rubric's scales."""

import polars as pl

from veracity_assets.jobs.verify.columns import (
    CLAIM_ID,
    ITEM,
    ITEM_ID,
    JUDGE,
    JUDGMENT,
    LEAF,
    LEAF_ID,
)
from veracity_assets.jobs.verify.dials import MappingDials
from veracity_assets.jobs.verify.gathering.direction import QUOTE, QUOTE_PAGE, STATUS
from veracity_assets.jobs.verify.gathering.ladder_weight import ladder_weight
from veracity_assets.jobs.verify.gathering.mapping import direction_and_strength, directness
from veracity_assets.jobs.verify.scoring.leaves import BASES
from veracity_assets.project.ladder import Ladder
from veracity_assets.store.schema import DATASET, FLOAT, INTEGER, SHARE, TEXT, Column, Table

DECIMALS = 6
"""More than a model means, and few enough that every machine rounds alike."""

JUDGMENTS = Table(
    "judgments",
    "One row per leaf, item and judge. A failed judgment has no numbers.",
    key=JUDGMENT,
    public=True,
    columns=(
        DATASET,
        CLAIM_ID,
        LEAF_ID,
        ITEM_ID,
        JUDGE,
        Column("quality", FLOAT, "The quality of the source, from 0 to 1.", True, SHARE),
        Column(
            "directness",
            FLOAT,
            "How directly the excerpt addresses the leaf, from 0 to 1.",
            True,
            SHARE,
        ),
        Column(
            "direction",
            INTEGER,
            "+1 if it supports the leaf, -1 if it refutes it, 0 if neither.",
            True,
            (-1, 1),
        ),
        Column(
            "strength",
            FLOAT,
            "How strongly it supports or refutes the leaf, from 0 to 1.",
            True,
            SHARE,
        ),
        Column(
            "basis",
            TEXT,
            "Whether the excerpt reports a finding or only asserts.",
            True,
            among=(*BASES, "unknown"),
        ),
        STATUS,
        QUOTE,
        QUOTE_PAGE,
        Column("directness_prompt", TEXT, "The directness prompt's version and hash."),
        Column("direction_prompt", TEXT, "The direction prompt's version and hash."),
    ),
)


def raw_answers(
    results: pl.DataFrame,
    provenance: pl.DataFrame,
    quality_answers: pl.DataFrame,
    directness_answers: pl.DataFrame,
    direction_answers: pl.DataFrame,
    ladder: Ladder,
) -> pl.DataFrame:
    """All that is known of each judgment before the mapping's dials are applied."""
    asked = quality_answers.with_columns(no_quality=pl.col("stated_quality").is_null())
    return (
        direction_answers.join(directness_answers.drop("status"), on=JUDGMENT)
        .join(asked, on=JUDGMENT, how="left")
        .join(results.select(*ITEM, "rank", "retracted"), on=ITEM)
        .join(provenance.select(*ITEM, ladder_weight=ladder_weight(ladder)), on=ITEM)
        .with_columns(status=pl.when("no_quality").then(pl.lit("failed")).otherwise("status"))
        .pipe(_among_peers)
        .sort(JUDGMENT)
    )


def _among_peers(answers: pl.DataFrame) -> pl.DataFrame:
    """An item's rank, not counting weaker sources above it: posts cannot push a study down."""
    pool, columns = [*LEAF, "judge"], [*JUDGMENT, "rank", "ladder_weight"]
    is_weaker = pl.col("ladder_weight_right") < 0.75 * pl.col("ladder_weight")
    passed = (
        answers.select(columns)
        .join(answers.select(columns), on=pool)
        .group_by(JUDGMENT)
        .agg(weaker=(is_weaker & (pl.col("rank_right") < pl.col("rank"))).sum())
    )
    return answers.join(passed, on=JUDGMENT).with_columns(rank=pl.col("rank") - pl.col("weaker"))


def build_judgments(answers: pl.DataFrame, mapping: MappingDials) -> pl.DataFrame:
    ladder = pl.col("ladder_weight").round(DECIMALS)
    stated = pl.coalesce("stated_quality", ladder)
    quality = {"model": stated, "ladder": ladder, "lower": pl.min_horizontal(stated, ladder)}
    numbers = {
        "quality": pl.when("retracted").then(0).otherwise(quality[mapping.quality_from]),
        "directness": directness(mapping),
        **direction_and_strength(mapping),
        "basis": pl.col("stated_basis").fill_null("unknown"),
    }
    answered = pl.col("status") != "failed"
    return (
        answers.with_columns(**{name: pl.when(answered).then(x) for name, x in numbers.items()})
        .with_columns(pl.col("directness", "strength").round(DECIMALS))
        .select(JUDGMENTS.names[1:])
    )
