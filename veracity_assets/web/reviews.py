"""What waits for a reviewer, and recording what they decide."""

from typing import Annotated, Literal

import polars as pl
from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field

from veracity_assets.engine import deciding
from veracity_assets.errors import Conflict, NotFound, VeracityError
from veracity_assets.jobs.ground.decisions import LAPSED
from veracity_assets.jobs.ground.reports import review as of_units
from veracity_assets.jobs.ground.review_log import Decision, standing
from veracity_assets.jobs.verify.corrections.log import (
    NEEDS,
    NUMBERS,
    SETTABLE,
    Correction,
    Standing,
)
from veracity_assets.jobs.verify.reports import review as of_claims
from veracity_assets.project.validation import Share
from veracity_assets.store.logs import Words, read_log, reviews_of
from veracity_assets.store.snapshots import Json
from veracity_assets.web.people import Person
from veracity_assets.web.results import Results
from veracity_assets.web.state import AppState

TAKES = {**NEEDS, "judgment": (*NEEDS["judgment"], "judge", *NUMBERS), "undo": ("item_id",)}

Overrule = Annotated[bool, Field(description="Replace another reviewer's decision; else a 409.")]


class UnitReview(BaseModel):
    """A decision on a unit of a `ground` dataset."""

    model_config = ConfigDict(extra="forbid")

    action: Literal["approve", "reject", "evidence", "theme"]
    unit_id: Words
    reason: Annotated[Words | None, Field(description="Required to approve or reject.")] = None
    quotations: Annotated[list[Words], Field(description="For `evidence`: from the source.")] = []
    theme: Words | None = None
    overrule: Overrule = False


class ClaimCorrection(BaseModel):
    """An editor's correction of a claim of a `verify` dataset."""

    model_config = ConfigDict(extra="forbid")

    action: Literal["verdict", "exclude", "judgment", "undo"]
    claim_id: Words
    reason: Words
    verdict: Annotated[str | None, Field(examples=[*SETTABLE])] = None
    item_id: Words | None = None
    leaf_id: Words | None = None
    judge: Words | None = None
    direction: Literal[1, 0, -1] | None = None
    strength: Share | None = None
    directness: Share | None = None
    quality: Share | None = None
    overrule: Overrule = False


def waiting(results: Results, *, failed: bool = False) -> pl.DataFrame:
    """Less what the log has settled since, so that nobody waits for a run to go on working."""
    if results.require("verify", "ground").job == "ground":
        # Rejections are in the views already. An approval is, once its run has ended.
        rulings = (own.get("ruling") for own in standing(_decisions(results)).values())
        held = results.kept(_rejected_at)
        ruled = {x.unit_id for x in rulings if x and x.at.timestamp() > held.get(x.unit_id, 0)}
        return results.kept(_units, failed).remove(pl.col("unit_id").is_in(ruled))
    log, rows = reviews_of(results.project, results.name, Correction), results.kept(_claims)
    made, keys = Standing(log), {line.claim_id: line.claim_key for line in log}
    settled = [
        row["claim_id"]
        for row in rows.filter(pl.col("claim_id").is_in(list(keys))).iter_rows(named=True)
        if _is_settled(row, made.of(row["claim_id"], keys[row["claim_id"]]))
    ]
    return rows.remove(pl.col("claim_id").is_in(settled))


def in_full(results: Results, rows: pl.DataFrame) -> list[Json]:
    """Some rows of `waiting`, each with what it takes to decide it."""
    if results.job == "ground":
        return of_units.in_full(results.published, results.name, rows)
    return rows.to_dicts()


def logged(results: Results) -> list[Json]:
    """The latest first."""
    kind = Decision if results.require("verify", "ground").job == "ground" else Correction
    lines = read_log(results.project.review_log(results.name), kind)
    return [line.model_dump(mode="json", exclude_none=True) for line in reversed(lines)]


def record(
    state: AppState,
    results: Results,
    person: Person,
    review: UnitReview | ClaimCorrection,
    seen_until: str | None = None,
) -> Json:
    """A rejection is in effect when this returns, and any other after the run that it queues."""
    stated = review.model_dump(exclude_none=True) | {"reviewer": person.name}
    stated["overrules"] = stated.pop("overrule")
    try:
        line = (_decision if isinstance(review, UnitReview) else _correction)(results, stated)
    except VeracityError as error:
        raise HTTPException(404 if isinstance(error, NotFound) else 422, str(error)) from None
    try:
        (recorded,) = deciding.record(results.project, results.name, [line], seen_until)
    except Conflict as conflict:
        raise HTTPException(409, str(conflict)) from None
    state.runs.ask_for(results.name)
    return recorded.model_dump(mode="json", exclude_none=True)


def _decision(results: Results, stated: Json) -> Decision:
    unit_id, quotations = stated.pop("unit_id"), stated.pop("quotations")
    if stated["action"] == "evidence" and not quotations:
        raise VeracityError("'evidence' needs its `quotations`.")
    published = results.require("ground").published
    return of_units.decide(published, results.name, unit_id, stated, quotations)


def _correction(results: Results, stated: Json) -> Correction:
    results.require("verify")
    claim_id, action = stated.pop("claim_id"), stated["action"]
    if stray := stated.keys() - {"action", "reason", "reviewer", "overrules", *TAKES[action]}:
        raise VeracityError(f"`{min(stray)}` does not go with the action '{action}'.")
    if action in ("exclude", "judgment") and "item_id" not in stated:
        raise VeracityError(f"'{action}' needs its `item_id`.")
    log = reviews_of(results.project, results.name, Correction)
    return of_claims.propose(results.published, results.name, claim_id, stated, log)


def _decisions(results: Results) -> list[Decision]:
    return reviews_of(results.project, results.name, Decision)


def _rejected_at(results: Results) -> dict[str, float]:
    """For each unit whose words were rejected before, when that was."""
    rows = results.published.table("unit_reviews", results.name, decision=LAPSED)
    return dict(rows.select("unit_id", pl.col("reviewed_at").dt.epoch("us") / 1e6).iter_rows())


def _units(results: Results, failed: bool) -> pl.DataFrame:
    return of_units.waiting(results.published, results.name, ["review", "fail"][: 1 + failed])


def _claims(results: Results) -> pl.DataFrame:
    log = read_log(results.project.review_log(results.name), Correction)
    return of_claims.waiting(results.published, results.name, log)


def _is_settled(row: Json, made: list[Correction]) -> bool:
    """By a verdict set on today's words; or, for a claim that is gone, by undoing the last."""
    if row["claim"] is None:
        return not made
    verdicts = [x for x in made if x.action == "verdict" and x.is_about(row["claim"])]
    return len(verdicts) == 1 and not any(one["action"] != "verdict" for one in row["lapsed"])
