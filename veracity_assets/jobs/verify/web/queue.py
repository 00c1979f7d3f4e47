"""The claims that wait for an editor, and the corrections of them."""

from typing import Annotated, Literal

import polars as pl
from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field

from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.corrections.applying import corrected
from veracity_assets.jobs.verify.corrections.log import (
    DIRECTIONS,
    NEEDS,
    NUMBERS,
    SETTABLE,
    Correction,
    Standing,
    binding,
)
from veracity_assets.jobs.verify.corrections.standing import CORRECTIONS
from veracity_assets.jobs.verify.reports import review as of_claims
from veracity_assets.jobs.verify.snapshots.records import evidence_of, part_of
from veracity_assets.jobs.verify.web import reading
from veracity_assets.project.validation import Share
from veracity_assets.store.logs import Words, read_log, reviews_of
from veracity_assets.store.snapshots import Json
from veracity_assets.web.job import Overrule, ReviewForm, ReviewQueue
from veracity_assets.web.results import Results

TAKES = {**NEEDS, "judgment": (*NEEDS["judgment"], "judge", *NUMBERS), "undo": ("item_id",)}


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


class ClaimQueue(ReviewQueue):
    request, line = ClaimCorrection, Correction

    def waiting(self, results: Results, failed: bool) -> pl.DataFrame:
        log, rows = reviews_of(results.project, results.name, Correction), results.kept(_claims)
        made, keys = Standing(log), {line.claim_id: line.claim_key for line in log}
        settled = [
            row["claim_id"]
            for row in rows.filter(pl.col("claim_id").is_in(list(keys))).iter_rows(named=True)
            if _is_settled(row, made.of(row["claim_id"], keys[row["claim_id"]]))
        ]
        return rows.remove(pl.col("claim_id").is_in(settled))

    def card(self, results: Results, row: Json) -> Json:
        """The two items that were read most surely for it, and the two against."""
        if row["claim"] is None:
            return {"evidence": [], "settable": (), "seen": "", "corrections": row["lapsed"]}
        record = reading.record(results, row["claim_id"])
        titles = {item["item_id"]: item["title"] or item["doc_id"] for item in record.rows("items")}
        given = evidence_of([record], results.kept(reading.snapshot).manifest.judges)
        judgments = corrected(given, part_of([record], CORRECTIONS)).judgments
        sided = sorted(
            judgments.filter(pl.col("direction") != 0).to_dicts(),
            key=lambda x: x["strength"] * x["directness"] * x["quality"],
        )
        surest = {
            (x["direction"], x["item_id"]): x | {"title": titles[x["item_id"]]} for x in sided
        }
        sides = (
            [x for x in reversed(surest.values()) if x["direction"] == side] for side in (1, -1)
        )
        return {
            "evidence": [x for side in sides for x in side[:2]],
            "settable": SETTABLE,
            "seen": binding(row["claim"]),
            "corrections": record.rows("corrections"),
        }

    def read_form(self, results: Results, form: ReviewForm) -> Json:
        if form.seen and form.seen != binding(
            reading.record(results, form.subject).inputs["claim"]
        ):
            raise HTTPException(
                409, "The claim was edited after this page was shown. Read it again."
            )
        stated: Json = {"action": form.choice, "item_id": form.item_id}
        if form.choice in DIRECTIONS:
            stated |= {"action": "judgment", "leaf_id": form.leaf_id}
            stated["direction"] = DIRECTIONS[form.choice]
        elif form.choice in SETTABLE:
            stated = {"action": "verdict", "verdict": form.choice}
        return stated | {"claim_id": form.subject, "reason": form.words}

    def line_for(self, results: Results, stated: Json) -> Correction:
        claim_id, action = stated.pop("claim_id"), stated["action"]
        if stray := stated.keys() - {"action", "reason", "reviewer", "overrules", *TAKES[action]}:
            raise VeracityError(f"`{min(stray)}` does not go with the action '{action}'.")
        if action in ("exclude", "judgment") and "item_id" not in stated:
            raise VeracityError(f"'{action}' needs its `item_id`.")
        log = reviews_of(results.project, results.name, Correction)
        return of_claims.propose(results.published, results.name, claim_id, stated, log)


def _claims(results: Results) -> pl.DataFrame:
    log = read_log(results.project.review_log(results.name), Correction)
    return of_claims.waiting(results.published, results.name, log)


def _is_settled(row: Json, made: list[Correction]) -> bool:
    """By a verdict set on today's words; or, for a claim that is gone, by undoing the last."""
    if row["claim"] is None:
        return not made
    verdicts = [x for x in made if x.action == "verdict" and x.is_about(row["claim"])]
    return len(verdicts) == 1 and not any(x["action"] != "verdict" for x in row["lapsed"])
