"""The review queue, and the forms that record a decision."""

from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import AfterValidator, BaseModel

from veracity_assets.documents.decoding import unix_newlines
from veracity_assets.documents.sentences import Span
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.ground.scoring import REASONS
from veracity_assets.jobs.verify.corrections.applying import corrected
from veracity_assets.jobs.verify.corrections.log import DIRECTIONS, SETTABLE, binding
from veracity_assets.jobs.verify.corrections.standing import CORRECTIONS
from veracity_assets.jobs.verify.snapshots.records import evidence_of, part_of
from veracity_assets.project.validation import validate
from veracity_assets.store.snapshots import Json
from veracity_assets.web import reading, reviews
from veracity_assets.web.pages.links import ServerLinks
from veracity_assets.web.pages.marks import Mark, marked
from veracity_assets.web.pages.paging import Pager
from veracity_assets.web.pages.rendering import View
from veracity_assets.web.pages.responses import page
from veracity_assets.web.pages.routes import Number
from veracity_assets.web.results import Results
from veracity_assets.web.state import Dataset, Reviewer, State

QUEUE_SIZE = 20
SOURCE_CHARS = 20_000
"""Of a longer source, a reviewer is shown the evidence alone."""

router = APIRouter()


class Filled(BaseModel):
    """A form: `choice` is an action, a verdict or a direction, and `words` what was typed."""

    subject: Annotated[str, AfterValidator(unix_newlines)]
    choice: str
    words: str
    item_id: str | None = None
    leaf_id: str | None = None
    seen: str | None = None
    """The `binding` of the claim as it was shown."""
    seen_until: str | None = None
    """The time of the latest decision on it that was shown, or `0` if none was."""
    back: Literal["queue", "claim"] = "queue"
    page: int = 1
    place: int = 1
    failed: bool = False


@router.get("/datasets/{dataset}/review")
def queue(
    request: Request, _: Reviewer, results: Dataset, number: Number = 1, failed: bool = False
) -> Response:
    waiting = reviews.waiting(results, failed=failed)
    pager = Pager(number, QUEUE_SIZE, len(waiting))
    pager = pager._replace(number=min(number, pager.last))  # the last page may just have emptied
    rows = reviews.in_full(results, waiting[pager.shown])
    for row in rows:
        row |= (
            _in_its_source(results, row)
            if results.job == "ground"
            else _with_evidence(results, row)
        )
    values = {
        "rows": rows,
        "pager": pager,
        "failed": failed,
        "reasons": REASONS,
        "settable": SETTABLE,
    }
    return page(request, View("queue", values), results)


@router.post("/datasets/{dataset}/review")
def decide(
    state: State, person: Reviewer, results: Dataset, form: Annotated[Filled, Form()]
) -> Response:
    if form.seen and form.seen != binding(reading.record(results, form.subject).inputs["claim"]):
        raise HTTPException(409, "The claim was edited after this page was shown. Read it again.")
    try:
        review = _of_unit(form) if results.job == "ground" else _of_claim(form)
    except VeracityError as error:
        raise HTTPException(422, str(error)) from None
    reviews.record(state, results, person, review, form.seen_until)
    links = ServerLinks({})
    if form.back == "claim":
        return RedirectResponse(links.claim(results.name, form.subject), 303)
    there = links.dataset(results.name, "review", page=max(1, form.page), failed=int(form.failed))
    return RedirectResponse(f"{there}#place-{form.place}", 303)


def _of_unit(form: Filled) -> reviews.UnitReview:
    typed: Json = {"evidence": {"quotations": [form.words]}, "theme": {"theme": form.words}}
    stated = {"unit_id": form.subject, "action": form.choice}
    return validate(reviews.UnitReview, stated | typed.get(form.choice, {"reason": form.words}), "")


def _of_claim(form: Filled) -> reviews.ClaimCorrection:
    stated: Json = {"action": form.choice, "item_id": form.item_id}
    if form.choice in DIRECTIONS:
        stated |= {"action": "judgment", "leaf_id": form.leaf_id}
        stated["direction"] = DIRECTIONS[form.choice]
    elif form.choice in SETTABLE:
        stated = {"action": "verdict", "verdict": form.choice}
    about = {"claim_id": form.subject, "reason": form.words}
    return validate(reviews.ClaimCorrection, stated | about, "")


def _in_its_source(results: Results, unit: Json) -> Json:
    source = results.kept(_source, unit["source_id"])
    marks = [Mark(Span(one["start_char"], one["end_char"])) for one in unit["evidence"]]
    return {"source": source and list(marked(source, marks))}


def _source(results: Results, source_id: str) -> str | None:
    rows = results.published.table("stages.source_texts", results.name, source_id=source_id)
    return next((text for text in rows["text"] if len(text) <= SOURCE_CHARS), None)


def _with_evidence(results: Results, claim: Json) -> Json:
    """The two items that were read most surely for it, and the two against."""
    if claim["claim"] is None:
        return {"evidence": [], "seen": "", "corrections": claim["lapsed"]}
    record = reading.record(results, claim["claim_id"])
    titles = {item["item_id"]: item["title"] or item["doc_id"] for item in record.rows("items")}
    given = evidence_of([record], results.kept(reading.snapshot).manifest.judges)
    judgments = corrected(given, part_of([record], CORRECTIONS)).judgments
    sided = sorted(
        judgments.filter(pl.col("direction") != 0).to_dicts(),
        key=lambda one: one["strength"] * one["directness"] * one["quality"],
    )
    surest = {(x["direction"], x["item_id"]): x | {"title": titles[x["item_id"]]} for x in sided}
    sides = ([x for x in reversed(surest.values()) if x["direction"] == side] for side in (1, -1))
    return {
        "evidence": [x for side in sides for x in side[:2]],
        "seen": binding(claim["claim"]),
        "corrections": record.rows("corrections"),
    }
