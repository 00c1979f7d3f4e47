"""Each generated text as a whole: its verdict, how much of it is supported, and what is not."""

import polars as pl

from veracity_assets.jobs.ground.columns import LABEL, TEXT_ID, VERDICTS
from veracity_assets.jobs.ground.serving import IS_A_CLAIM
from veracity_assets.store.schema import (
    BOOLEAN,
    DATASET,
    FLOAT,
    INTEGER,
    SHARE,
    TEXT,
    Column,
    Table,
    records,
)

ANSWERS = Table(
    "answers",
    "One row per generated text, whether it passed or not. `texts` has the text itself.",
    key=("text_id",),
    public=True,
    columns=(
        DATASET,
        TEXT_ID,
        Column(
            "verdict", TEXT, "The worst verdict among its units, after any review.", among=VERDICTS
        ),
        Column(
            "faithfulness",
            FLOAT,
            "The share of its claims that pass. Null if it has none, or one could not be judged.",
            True,
            SHARE,
        ),
        Column("refused", BOOLEAN, "Whether any part of it says that the source has no answer."),
        Column("claims", INTEGER, "How many of its units assert something, other than a refusal."),
        Column(
            "unsupported_spans",
            records(start_char=INTEGER, end_char=INTEGER, text=TEXT),
            "The units that do not pass.",
        ),
        LABEL,
    ),
)


def answers_of(units: pl.DataFrame) -> pl.DataFrame:
    def has(*codes: str) -> pl.Expr:
        return pl.col("reason_codes").list.eval(pl.element().is_in(codes)).list.any()

    passes, counts = pl.col("verdict") == "pass", IS_A_CLAIM & ~has("REFUSAL")
    is_unjudged = has("CALL_FAILED", "LANGUAGE_NOT_COVERED") & ~passes
    rows = units.sort("text_id", "position").with_columns(
        counts=counts | ~passes, unjudged=is_unjudged
    )
    return rows.group_by("text_id", maintain_order=True).agg(
        verdict=pl.col("verdict").cast(pl.Enum(VERDICTS)).max().cast(TEXT),
        faithfulness=pl.when(~pl.col("unjudged").any()).then(passes.filter("counts").mean()),
        refused=has("REFUSAL", "FALSE_REFUSAL").any(),
        claims=pl.col("counts").sum().cast(INTEGER),
        unsupported_spans=pl.struct("start_char", "end_char", "text").filter(~passes),
        label=pl.col("label").first(),
    )
