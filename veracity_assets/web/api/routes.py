"""Verdicts, served text, worksheets, reviews and submissions.

Where the server has tokens, send one as `Authorization: Bearer TOKEN`. An error is `{"detail"}`.
"""

from datetime import UTC
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Body, Depends, HTTPException, Query, Response

from veracity_assets.engine.reports.changes import read_dial
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.ground.serving import Detail, for_readers
from veracity_assets.jobs.verify.reports.rescoring import rescore, rescored_rubric
from veracity_assets.jobs.verify.web import listing
from veracity_assets.project.validation import Share
from veracity_assets.store.snapshots import Json
from veracity_assets.web import reading, reviews, submissions
from veracity_assets.web.api import shapes
from veracity_assets.web.api.paging import Paging
from veracity_assets.web.api.shapes import Page
from veracity_assets.web.results import Results
from veracity_assets.web.state import Dataset, Reader, Reviewer, State, as_reviewer

PREFIX = "/api/v1"
OF_DATASET = "/datasets/{dataset}"
PROBLEMS: dict[int | str, Json] = {
    status: {"model": shapes.Problem} for status in (400, 401, 403, 404, 409, 413, 422, 429, 503)
}
ANSWERED: dict[int | str, Json] = {
    200: {"model": shapes.Submission, "description": "Answered from the store."}
}

router = APIRouter(prefix=PREFIX, responses=PROBLEMS)
only_reviewers = [Depends(as_reviewer)]


@router.get("/datasets", response_model=list[shapes.DatasetSummary])
def list_datasets(state: State, _: Reader) -> Any:
    """The datasets that have results."""
    return [
        vars(one) | {"published_at": one.published_at.replace(tzinfo=UTC)}
        for one in state.latest.current().datasets.values()
    ]


@router.get(f"{OF_DATASET}/verdicts", response_model=Page[shapes.Verdict])
def list_verdicts(results: Dataset, wanted: listing.Wanted, paging: Paging) -> Any:
    """Search, filter and sort a dataset's claims."""
    results.require("verify")
    return paging.page(*listing.find_claims(results, wanted, paging.offset, paging.limit))


@router.get(f"{OF_DATASET}/verdicts/{{claim_id:text}}", response_model=shapes.Explanation)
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


@router.get(f"{OF_DATASET}/rescore", response_model=shapes.Rescoring)
def rescore_verdicts(
    results: Dataset,
    paging: Paging,
    dials: Annotated[list[str], Query(alias="set", max_length=50, examples=[["strictness=0.8"]])],
) -> Any:
    """The claims that would move under `set=DIAL=VALUE`. Nothing is called or written."""
    report = results.require("verify").kept(_rescored, *dials)
    return report | paging.cut(report["moved"])


@router.get(
    f"{OF_DATASET}/units", response_model=Page[shapes.ServedUnit], response_model_exclude_unset=True
)
def list_units(
    person: Reader,
    results: Dataset,
    paging: Paging,
    text_id: str | None = None,
    verification_detail: Detail = "basic",
) -> Any:
    """The generated text that may be shown. A submission is given only by its `text_id`."""
    rows = results.kept(reading.served)
    rows = rows if text_id is None else rows.filter(text_id=text_id)
    if text_id and text_id in results.private and results.is_for(person, text_id):
        rows = reading.served_to_its_sender(results, text_id)
    some = rows.slice(paging.offset, paging.limit).to_dicts()
    return paging.page([for_readers(unit, verification_detail) for unit in some], rows.height)


@router.get(f"{OF_DATASET}/worksheets", response_model=Page[shapes.Worksheet])
def list_worksheets(results: Dataset, paging: Paging) -> Any:
    """Each piece with its rows, those that need most work first."""
    report = results.kept(reading.sheets)
    return paging.cut([one | {"notice": report["notice"]} for one in report["worksheets"]])


@router.get(f"{OF_DATASET}/worksheets/{{piece_id:text}}", response_model=shapes.Worksheet)
def get_worksheet(results: Dataset, piece_id: str) -> Any:
    """One piece with its rows."""
    return reading.sheet(results, piece_id) | {"notice": results.kept(reading.sheets)["notice"]}


@router.get(f"{OF_DATASET}/queue", response_model=Page[Json], dependencies=only_reviewers)
def list_queue(results: Dataset, paging: Paging, failed: bool = False) -> Any:
    """For reviewers: the claims or units that wait. `failed` adds the failed units."""
    rows = reviews.waiting(results, failed=failed)
    return paging.page(reviews.in_full(results, rows.slice(paging.offset, paging.limit)), len(rows))


@router.get(f"{OF_DATASET}/reviews", response_model=Page[Json], dependencies=only_reviewers)
def list_reviews(results: Dataset, paging: Paging) -> Any:
    """For reviewers: the review log, the latest first."""
    return paging.cut(reviews.logged(results))


@router.post(f"{OF_DATASET}/reviews", status_code=202)
def add_review(
    state: State,
    person: Reviewer,
    results: Dataset,
    review: Annotated[reviews.UnitReview | reviews.ClaimCorrection, Body(discriminator="action")],
) -> Json:
    """For reviewers: log a decision under the token's name, and queue the run that applies it."""
    return reviews.record(state, results, person, review)


@router.post(
    f"{OF_DATASET}/claims", status_code=202, response_model=shapes.Submission, responses=ANSWERED
)
def submit_claim(
    state: State, person: Reader, results: Dataset, claim: submissions.Claim, response: Response
) -> Any:
    """Add a claim to a `verify` dataset, and queue a run. `Location` gives its progress."""
    return _accepted(results, submissions.submit(state, results, person, claim), response)


@router.post(
    f"{OF_DATASET}/texts", status_code=202, response_model=shapes.Submission, responses=ANSWERED
)
def submit_text(
    state: State, person: Reader, results: Dataset, text: submissions.Text, response: Response
) -> Any:
    """Add a text to a `ground` dataset, and queue a run. `Location` gives its progress."""
    return _accepted(results, submissions.submit(state, results, person, text), response)


@router.get(f"{OF_DATASET}/submissions", response_model=Page[shapes.Submission])
def list_submissions(state: State, person: Reader, results: Dataset, paging: Paging) -> Any:
    """Your own submissions, the latest first. A reviewer gets everyone's."""
    ids = submissions.sent_by(results, person)[::-1]
    some = ids[paging.offset : paging.offset + paging.limit]
    return paging.page([_in_full(submissions.latest(state, results, x)) for x in some], len(ids))


@router.get(f"{OF_DATASET}/submissions/{{submission_id:text}}", response_model=shapes.Submission)
def get_submission(state: State, person: Reader, results: Dataset, submission_id: str) -> Any:
    """A submission's progress, and its result once it is `done`."""
    return _in_full(submissions.progress(state, results, person, submission_id))


def _accepted(results: Results, progress: submissions.Progress, response: Response) -> Json:
    response.status_code = 200 if progress.status == "done" else 202
    own = quote(progress.id, safe="")
    response.headers["Location"] = f"{PREFIX}/datasets/{results.name}/submissions/{own}"
    return _in_full(progress)


def _in_full(progress: submissions.Progress) -> Json:
    units = progress.units and [for_readers(unit, "full") for unit in progress.units]
    return progress._asdict() | {"units": units}


def _rescored(results: Results, *settings: str) -> Json:
    try:
        values = dict(map(read_dial, settings))
        rescored_rubric(results.kept(reading.snapshot).manifest, values)
    except VeracityError as error:
        raise HTTPException(422, str(error).replace("--set", "set")) from None
    return listing.only_listed(results, rescore(results.published, results.name, values))
