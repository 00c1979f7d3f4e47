"""Applying corrections: to the evidence before scoring, and to the verdict after it."""

from dataclasses import replace
from typing import Any

import polars as pl

from veracity_assets.jobs.verify.columns import JUDGMENT, by_claim
from veracity_assets.jobs.verify.corrections.log import NUMBERS
from veracity_assets.jobs.verify.corrections.standing import IN_FORCE
from veracity_assets.jobs.verify.scoring.evidence import Evidence
from veracity_assets.jobs.verify.trust.action import OUT_OF_SCOPE, SAFE

RATING_OF = {
    "supported": "true",
    "leans_supported": "mostly_true",
    "unclear": "mixed",
    "leans_refuted": "mostly_false",
    "refuted": "false",
}
BY_AN_EDITOR = {
    **dict.fromkeys(("confidence", "ceiling", "footnote")),
    **dict.fromkeys(("verified", "provisional"), False),
    "rated_by": "editor",
    "action_reason": "An editor set the verdict.",
}

Row = dict[str, Any]


def corrected(evidence: Evidence, corrections: pl.DataFrame) -> Evidence:
    if (in_force := corrections.filter(status=IN_FORCE).sort("number")).is_empty():
        return evidence
    changes = by_claim(in_force.filter(action="judgment"))
    touched = evidence.judgments.filter(pl.col("claim_id").is_in(list(changes)))
    rows = [_changed(row, changes[row["claim_id"]]) for row in touched.iter_rows(named=True)]
    changed = pl.DataFrame(rows, schema=touched.schema)
    judgments = evidence.judgments.update(changed, on=JUDGMENT, include_nulls=True)
    excluded = in_force.filter(action="exclude")
    judgments, clusters = (
        frame.join(excluded, on=["claim_id", "item_id"], how="anti", maintain_order="left")
        for frame in (judgments, evidence.clusters)
    )
    return replace(evidence, judgments=judgments, clusters=clusters)


def overruled(verdicts: pl.DataFrame, corrections: pl.DataFrame) -> pl.DataFrame:
    """Apply editors' verdicts. p is unchanged, and the computed confidence is cleared."""
    rulings = corrections.filter(status=IN_FORCE, action="verdict")
    rows = [
        BY_AN_EDITOR
        | {"claim_id": claim_id, "verdict": verdict}
        | {"rating": RATING_OF.get(verdict, "unverifiable")}
        | {"action": SAFE if verdict in RATING_OF else OUT_OF_SCOPE}
        for claim_id, verdict in rulings.select("claim_id", "verdict").iter_rows()
    ]
    if not rows:
        return verdicts
    ruled = pl.DataFrame(rows, schema={name: verdicts.schema[name] for name in rows[0]})
    return verdicts.update(ruled, on="claim_id", include_nulls=True)


def _changed(judgment: Row, changes: list[Row]) -> Row:
    """If an editor gives a neutral item a direction, strength and directness default to 1."""
    stated = {
        name: change[name]
        for change in changes
        if all(change[key] in (None, judgment[key]) for key in ("leaf_id", "item_id", "judge"))
        for name in NUMBERS
        if change[name] is not None
    }
    if not stated or judgment["status"] not in ("ok", "skipped"):
        return judgment
    implied = {}
    if stated.get("direction") and not judgment["direction"]:
        implied = {"strength": 1.0, "directness": 1.0, "status": "ok"}
    return judgment | implied | stated
