"""The polarity check: asked again under the negated leaf, a direction should flip."""

from dataclasses import replace

import polars as pl

from veracity_assets.hashing import digest
from veracity_assets.jobs.verify.columns import ITEM, JUDGMENT, JUDGMENT_COLUMNS, LEAF
from veracity_assets.jobs.verify.dials import GatheringDials
from veracity_assets.jobs.verify.gathering.direction import ASK_DIRECTION, DIRECTION, answers_of
from veracity_assets.jobs.verify.gathering.directness import with_siblings
from veracity_assets.jobs.verify.gathering.frozen import GATE_DIALS
from veracity_assets.jobs.verify.gathering.headers import DirectionHeader
from veracity_assets.jobs.verify.gathering.mapping import direction_and_strength
from veracity_assets.models.calls import Calls
from veracity_assets.models.judge import Panel
from veracity_assets.project.prompts import Prompt
from veracity_assets.store.schema import BOOLEAN, INTEGER, Column, Table

POLARITY_CHECKS = Table(
    "polarity_checks",
    "One row per sampled item and judge, judged again with the leaf negated. No verdict uses it.",
    key=JUDGMENT,
    public=True,
    columns=(
        *JUDGMENT_COLUMNS,
        Column("direction", INTEGER, "The direction for the leaf as written.", between=(-1, 1)),
        Column(
            "negated_direction",
            INTEGER,
            "The direction for the negated leaf. Null if the call failed.",
            True,
            (-1, 1),
        ),
        Column(
            "flipped",
            BOOLEAN,
            "Whether the direction reversed. Null if the call failed, or neither took a side.",
            True,
        ),
    ),
)
POLARITY = replace(ASK_DIRECTION, name="polarity", prompt="direction", counted_apart=True)


def check_polarity(
    leaves: pl.DataFrame,
    results: pl.DataFrame,
    documents: pl.DataFrame,
    directions: pl.DataFrame,
    panel: Panel,
    prompt: Prompt[DirectionHeader],
    dials: GatheringDials,
    calls: Calls,
) -> pl.DataFrame:
    draws = [int(digest(pair)[:8], 16) / 16**8 for pair in results.select(ITEM).iter_rows()]
    sample = results.filter(pl.Series(draws, dtype=pl.Float64) < dials.polarity_sample)
    direction = direction_and_strength(GATE_DIALS)["direction"]
    asked = (
        directions.filter(status="ok")
        .select(*JUDGMENT, direction=direction)
        .join(sample, on=ITEM)
        .join(with_siblings(leaves), on=LEAF)
        .sort(JUDGMENT)
    )
    negations = pl.Series([*map(prompt.header.negated, asked["leaf"])], dtype=pl.String)
    negated_items = asked.with_columns(statement=negations)
    answers = answers_of(POLARITY, negated_items, documents, panel, prompt, calls)
    negated = DIRECTION.frame(answers).select(
        *JUDGMENT, negated_direction=pl.when(status="ok").then(direction)
    )
    before, after = pl.col("direction"), pl.col("negated_direction")
    return asked.join(negated, on=JUDGMENT).with_columns(
        flipped=pl.when((before != 0) | (after != 0)).then(before == -after)
    )
