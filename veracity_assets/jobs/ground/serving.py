"""What readers may see: passed units, unless they depend on a unit that is withheld."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import polars as pl

from veracity_assets.documents.plain_text import LINE_MARKER
from veracity_assets.jobs.ground.scoring import IN_FULL, OF_SCORE
from veracity_assets.jobs.ground.settings import Serving
from veracity_assets.jobs.ground.thresholds import ThresholdSet
from veracity_assets.jobs.ground.units import OF_UNIT
from veracity_assets.store.schema import BOOLEAN, DATASET, TEXT, Column, Table

FEWEST_SIBLINGS = 3
SERVED_WHOLE = ("thesis", "summary")
OMISSION = "[\u2026]"
BLOCKS = ("```", "~~~", "|")
IS_A_CLAIM = (
    ~pl.col("reason_codes").list.eval(pl.element().is_in(["NOT_A_CLAIM", "REASONING"])).list.any()
)
SIBLING_GROUP = pl.coalesce("argument " + pl.col("argument_id"), "text " + pl.col("text_id"))
SCORES = ("entailment_forward", "contradiction")

Detail = Literal["basic", "full"]

OF_VERDICT = (
    Column("final_verdict", TEXT, "The verdict after any review.", among=("pass",)),
    Column("verification_path", TEXT, "How it passed.", among=("auto_pass", "human_override_pass")),
    *OF_SCORE,
    Column(
        "withheld_before", BOOLEAN, "Whether text just before it is withheld. If so, show a mark."
    ),
    Column(
        "withheld_after", BOOLEAN, "Whether text just after it is withheld. If so, show a mark."
    ),
)
FOR_READERS = tuple(x for x in (*OF_UNIT, *OF_VERDICT) if not x.name.endswith("_char"))
SERVED_UNITS = Table(
    "served_units",
    "One row per unit that may be shown to readers.",
    key=("text_id", "position"),
    public=True,
    columns=(DATASET, *OF_UNIT, *OF_VERDICT, *IN_FULL),
)


def serve(units: pl.DataFrame, how: Serving) -> pl.DataFrame:
    """The units to serve. One or two survivors of a longer argument may mislead, so they go too."""
    kept = pl.col("kept")
    is_enough = ((kept & IS_A_CLAIM).sum() >= FEWEST_SIBLINGS) & (how == "pruned")
    stands = (kept.all() | is_enough).over(SIBLING_GROUP)
    path = pl.when(auto_verdict="pass").then(pl.lit("auto_pass"))
    return (
        _in_whole_parts(units.sort("text_id", "position"))
        .remove(pl.col("reason_codes").list.contains("REASONING"))
        .with_columns(kept=kept & (stands | pl.col("kind").is_in(SERVED_WHOLE)))
        .with_columns(
            final_verdict="verdict",
            verification_path=path.otherwise(pl.lit("human_override_pass")),
            withheld_before=~kept.shift(1, fill_value=True).over("text_id"),
            withheld_after=~kept.shift(-1, fill_value=True).over("text_id"),
        )
        .filter(kept)
        .select(SERVED_UNITS.names[1:])
    )


def _in_whole_parts(units: pl.DataFrame) -> pl.DataFrame:
    """Adds `kept`: the unit passed, and so did its lead-in and all of its numbered list."""
    kept, position = pl.col("kept"), pl.col("position")
    lead_in = pl.int_range(pl.len()) - position + pl.coalesce("lead_in", position)
    is_whole = kept.all().over("text_id", "numbered_list") | pl.col("numbered_list").is_null()
    # A heading or a lead-in is checked with the claim after it.
    is_whole &= pl.when(IS_A_CLAIM).then(kept).backward_fill().fill_null(True).over("text_id")
    after = units.with_columns(kept=pl.col("verdict") == "pass")
    while True:
        before, after = after, after.with_columns(kept=kept & is_whole & kept.gather(lead_in))
        if after["kept"].equals(before["kept"]):
            return after


def to_everyone(
    units: pl.DataFrame, submissions: pl.DataFrame, are_public: bool, thresholds: ThresholdSet
) -> pl.DataFrame:
    """The units served to all. Submissions are private by default: their sources are unchecked."""
    served = serve(units, thresholds.serve)
    return served if are_public else served.remove(pl.col("text_id").is_in(set(submissions["id"])))


def renumbered(served: pl.DataFrame) -> pl.DataFrame:
    """Sort, drop offsets and renumber, so that nothing reveals how much was withheld."""
    in_order = served.drop("start_char", "end_char").sort("text_id", "position")
    return in_order.with_columns(position=pl.int_range(pl.len()).over("text_id"))


def served_text(units: Sequence[Mapping[str, Any]], mark: str = OMISSION) -> str:
    """One text's served units, with a mark wherever something is withheld."""
    parts: list[str] = []
    for unit in units:
        if unit["withheld_before"]:
            space = parts[-1][len(parts[-1].rstrip()) :] if parts else ""
            starts_a_line = LINE_MARKER.match(unit["text"]) or unit["text"].startswith(BLOCKS)
            line = "\n" if starts_a_line else " "
            parts.append(mark + (space.rstrip(" \t") or line))
        parts.append(unit["text"])
    return "".join(parts) + mark * any(unit["withheld_after"] for unit in units[-1:])


def for_readers(unit: dict[str, Any], detail: Detail) -> dict[str, Any]:
    """A row of `renumbered`, with the fields that readers get at this level of detail."""
    basic = {column.name: unit[column.name] for column in FOR_READERS}
    if detail == "basic":
        return basic
    more = {column.name: unit[column.name] for column in IN_FULL}
    scores = {name: more.pop(name) for name in SCORES} | {"primary_score": unit["primary_score"]}
    thresholds = {"threshold_set_id": more.pop("threshold_set_id")}
    return basic | more | {"scores": scores, "thresholds": thresholds}
