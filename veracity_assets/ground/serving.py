"""What may be shown to readers: passed units only, and of those only what is not left hanging."""

from typing import Any, Literal

import polars as pl

from veracity_assets.ground.scoring import IN_FULL, OF_SCORE
from veracity_assets.ground.units import OF_UNIT
from veracity_assets.store.schema import DATASET, TEXT, Column, Table

FEWEST_SIBLINGS = 3
SERVED_WHOLE = ("thesis", "summary")
SCORES = ("entailment_forward", "contradiction")

Detail = Literal["basic", "full"]

OF_VERDICT = (
    Column("final_verdict", TEXT, "Always `pass`.", among=("pass",)),
    Column("verification_path", TEXT, "How it passed.", among=("auto_pass", "human_override_pass")),
    *OF_SCORE,
)
FOR_READERS = tuple(x for x in (*OF_UNIT, *OF_VERDICT) if not x.name.endswith("_char"))
SERVED_UNITS = Table(
    "served_units",
    "One row per unit that may be shown to readers.",
    key=("text_id", "position"),
    public=True,
    columns=(DATASET, *OF_UNIT, *OF_VERDICT, *IN_FULL),
)


def serve(units: pl.DataFrame) -> pl.DataFrame:
    """A sentence or two out of a longer argument may mislead, though each is supported."""
    siblings = "argument_id", pl.when(pl.col("argument_id").is_null()).then("text_id")
    passed = pl.col("verdict") == "pass"
    stands = (passed.all() | (passed.sum() >= FEWEST_SIBLINGS)).over(siblings)
    path = pl.when(auto_verdict="pass").then(pl.lit("auto_pass"))
    return (
        units.filter(passed & (stands | pl.col("kind").is_in(SERVED_WHOLE)))
        .with_columns(
            final_verdict="verdict", verification_path=path.otherwise(pl.lit("human_override_pass"))
        )
        .select(SERVED_UNITS.names[1:])
    )


def without_gaps(served: pl.DataFrame) -> pl.DataFrame:
    """In order, with no offset or position that would show where a unit was withheld."""
    in_order = served.drop("start_char", "end_char").sort("text_id", "position")
    return in_order.with_columns(position=pl.int_range(pl.len()).over("text_id"))


def for_readers(unit: dict[str, Any], detail: Detail) -> dict[str, Any]:
    """A row of `without_gaps`."""
    basic = {column.name: unit[column.name] for column in FOR_READERS}
    if detail == "basic":
        return basic
    more = {column.name: unit[column.name] for column in IN_FULL}
    scores = {name: more.pop(name) for name in SCORES} | {"primary_score": unit["primary_score"]}
    thresholds = {"threshold_set_id": more.pop("threshold_set_id")}
    return basic | more | {"scores": scores, "thresholds": thresholds}
