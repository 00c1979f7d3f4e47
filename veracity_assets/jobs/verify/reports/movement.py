"""Which claims moved between two sets of verdicts."""

from typing import Any

import polars as pl

from veracity_assets.jobs.verify.reports.evaluation.verdicts import answered

SMALLEST_MOVE = 1e-9
OF_TRUST = ("confidence", "action", "rating")


def changed_in_trust(before: pl.DataFrame, after: pl.DataFrame) -> dict[str, int]:
    """How many of the shared claims changed in confidence, in action and in rating."""
    old, new = (side.with_columns(pl.col("confidence").round(9)) for side in (before, after))
    both = old.join(new, on="claim_id", suffix="_after")
    return {name: int(both[name].ne_missing(both[f"{name}_after"]).sum()) for name in OF_TRUST}


def against_labels(before: pl.DataFrame, after: pl.DataFrame) -> dict[str, Any]:
    """The labelled claims that became right, and those that became wrong."""
    then = before["claim_id", "verdict"].join(after["claim_id", "label"], on="claim_id")
    old, new = (answered(x.select("claim_id", "verdict", "label")) for x in (then, after))
    both = old.join(new, on="claim_id", suffix="_after").sort("claim_id")
    return {
        "labelled": both.height,
        "got_right": both.filter(right=False, right_after=True)["claim_id"].to_list(),
        "got_wrong": both.filter(right=True, right_after=False)["claim_id"].to_list(),
    }


def moved(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """Shared claims whose p or verdict differs: changed verdicts first, then by change in p."""
    flipped = pl.col("verdict_before") != pl.col("verdict_after")
    distance = (pl.col("p_after") - pl.col("p_before")).abs()
    return (
        after.select("claim_id", "claim", verdict_after="verdict", p_after="p")
        .join(before.select("claim_id", verdict_before="verdict", p_before="p"), on="claim_id")
        .filter(flipped | (distance > SMALLEST_MOVE))
        .with_columns(flipped=flipped)
        .sort(~flipped, -distance.round(9), "claim_id")
    )
