"""Verdicts, served text, worksheets, reviews and submissions.

Where the server has tokens, send one as `Authorization: Bearer TOKEN`. An error is `{"detail"}`.
"""

from collections.abc import Sequence
from datetime import UTC
from typing import Annotated, Any, Union

from fastapi import APIRouter, Body, Depends

from veracity_assets.store.snapshots import Json
from veracity_assets.web import reviews
from veracity_assets.web.api import shapes, submitting
from veracity_assets.web.api.paging import Paging
from veracity_assets.web.api.shapes import Page
from veracity_assets.web.job import JobPages
from veracity_assets.web.state import Dataset, Reader, Reviewer, State, as_reviewer

PREFIX = "/api/v1"
OF_DATASET = "/datasets/{dataset}"
PROBLEMS: dict[int | str, Json] = {
    status: {"model": shapes.Problem} for status in (400, 401, 403, 404, 409, 413, 422, 429, 503)
}

router = APIRouter()
only_reviewers = [Depends(as_reviewer)]


@router.get("/datasets", response_model=list[shapes.DatasetSummary])
def list_datasets(state: State, _: Reader) -> Any:
    """The datasets that have results."""
    return [
        vars(results) | {"published_at": results.published_at.replace(tzinfo=UTC)}
        for results in state.latest.current().datasets.values()
    ]


@router.get(f"{OF_DATASET}/queue", response_model=Page[Json], dependencies=only_reviewers)
def list_queue(results: Dataset, paging: Paging, failed: bool = False) -> Any:
    """For reviewers: the claims or units that wait. `failed` adds the failed units."""
    queue = results.queue
    rows = queue.waiting(results, failed)
    return paging.page(queue.in_full(results, rows.slice(paging.offset, paging.limit)), len(rows))


@router.get(f"{OF_DATASET}/reviews", response_model=Page[Json], dependencies=only_reviewers)
def list_reviews(results: Dataset, paging: Paging) -> Any:
    """For reviewers: the review log, the latest first."""
    return paging.cut(reviews.logged(results))


def whole_api(jobs: Sequence[JobPages]) -> APIRouter:
    api = APIRouter(prefix=PREFIX, responses=PROBLEMS)
    api.include_router(router)
    requests: Any = Union[tuple(job.queue.request for job in jobs if job.queue)]  # noqa: UP007

    @api.post(f"{OF_DATASET}/reviews", status_code=202)
    def add_review(
        state: State,
        person: Reviewer,
        results: Dataset,
        review: Annotated[requests, Body(discriminator="action")],
    ) -> Json:
        """For reviewers: log a decision under the token's name, and queue the run to apply it."""
        return reviews.record(state, results, person, review)

    for job in jobs:
        api.include_router(job.routers[1], prefix=OF_DATASET)
    intakes = [job.intake for job in jobs if job.intake]
    api.include_router(submitting.routes(intakes), prefix=OF_DATASET)
    return api
