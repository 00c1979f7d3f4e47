"""The API's routes for verdicts."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, Field

from veracity_assets.engine.reports.changes import read_dial
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.reports.comparison import rescore, rescored_rubric
from veracity_assets.jobs.verify.verdicts import CLAIM_VERDICTS
from veracity_assets.jobs.verify.web import listing, reading
from veracity_assets.jobs.verify.web.listing import LISTED
from veracity_assets.project.validation import Share
from veracity_assets.store import schema
from veracity_assets.store.snapshots import Json
from veracity_assets.web.api.shapes import Page, Paging, with_columns
from veracity_assets.web.results import Results
from veracity_assets.web.state import Dataset, Reader

OF_SCORE = ("verdict", "p", "confidence", "rating", "action", "verified", "provisional")
OF_TRUST = ("action_reason", "reason", "unchecked", "ceiling", "rated_by", "baseline_p")

router = APIRouter()


def _of_verdicts(*names: str) -> list[schema.Column]:
    return [column for column in CLAIM_VERDICTS.columns if column.name in names]


@with_columns(_of_verdicts(*LISTED))
class Verdict(BaseModel):
    """A claim, and how far to trust its verdict."""


@with_columns(_of_verdicts(*OF_SCORE))
class Rescored(BaseModel):
    strictness: float


@with_columns(_of_verdicts(*OF_TRUST))
class Explanation(Verdict):
    snapshot_id: str
    tree: Json
    leaves: Annotated[list[Json], Field(description="As `veracity explain --json` has them.")]
    findings: list[Json]
    votes: list[Json]
    corrections: list[Json]
    computed: Annotated[Json | None, Field(description="Without its corrections.")]
    rubric: Json
    rescored: Annotated[Rescored | None, Field(description="At the `strictness` asked for.")]


class Move(BaseModel):
    claim_id: str
    claim: str
    verdict_before: str
    verdict_after: str
    p_before: float | None
    p_after: float | None
    flipped: bool


class Rescoring(Page[Move]):
    claims: int
    flips: int
    macro_f1_before: float | None
    macro_f1_after: float | None


@router.get("/verdicts", response_model=Page[Verdict])
def list_verdicts(results: Dataset, wanted: listing.Wanted, paging: Paging) -> Any:
    """Search, filter and sort a dataset's claims."""
    results.require("verify")
    return paging.page(*listing.find_claims(results, wanted, paging.offset, paging.limit))


@router.get("/verdicts/{claim_id:text}", response_model=Explanation)
def get_verdict(
    person: Reader, results: Dataset, claim_id: str, strictness: Share | None = None
) -> Any:
    """One claim with its evidence, and its verdict at another `strictness`."""
    reading.require_visible(results, person, claim_id)
    claim, rescored = reading.explained(results, claim_id), None
    if strictness is not None:
        rescored = reading.explained(results, claim_id, strictness) | {"strictness": strictness}
    about = {"snapshot_id": results.snapshot_id, "corrected": claim["computed"] is not None}
    return claim | about | {"rescored": rescored}


@router.get("/rescore", response_model=Rescoring)
def rescore_verdicts(
    results: Dataset,
    paging: Paging,
    dials: Annotated[list[str], Query(alias="set", max_length=50, examples=[["strictness=0.8"]])],
) -> Any:
    """The claims that would move under `set=DIAL=VALUE`. Nothing is called or written."""
    report = results.require("verify").kept(_rescored, *dials)
    return report | paging.cut(report["moved"])


def _rescored(results: Results, *settings: str) -> Json:
    try:
        values = dict(map(read_dial, settings))
        rescored_rubric(results.kept(reading.snapshot).manifest, values)
    except VeracityError as error:
        raise HTTPException(422, str(error).replace("--set", "set")) from None
    return listing.only_listed(results, rescore(results.published, results.name, values))
