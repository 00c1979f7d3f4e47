"""The pages that any reader may see."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from veracity_assets.jobs.verify.web import views as claim_views
from veracity_assets.jobs.verify.web.listing import Wanted
from veracity_assets.project.validation import Share
from veracity_assets.web.pages import views
from veracity_assets.web.pages.paging import Pager
from veracity_assets.web.pages.rendering import View
from veracity_assets.web.pages.responses import page
from veracity_assets.web.reading import require_visible
from veracity_assets.web.state import Dataset, Reader, State, as_reviewer

Number = Annotated[int, Query(alias="page", ge=1, le=10**7)]

router = APIRouter()


@router.get("/")
def home(request: Request, state: State, _: Reader) -> Response:
    return page(request, views.home_view(state.latest.current()))


@router.get("/api/v1")
def reference(request: Request, _: Reader) -> Response:
    return page(request, View("reference", {"api": request.app.openapi()}))


@router.get("/datasets/{dataset}")
def dataset(request: Request, results: Dataset, wanted: Wanted, number: Number = 1) -> Response:
    return page(request, views.dataset_view(results, wanted, Pager(number)), results)


@router.get("/datasets/{dataset}/claims/{claim_id:text}")
def claim(
    request: Request,
    person: Reader,
    results: Dataset,
    claim_id: str,
    strictness: Share | None = None,
) -> Response:
    require_visible(results, person, claim_id)
    return page(request, claim_views.claim_view(results, claim_id, strictness), results)


@router.get("/datasets/{dataset}/source")
def source(
    request: Request, person: Reader, results: Dataset, claim: str, leaf: str, item: str
) -> Response:
    require_visible(results, person, claim)
    return page(request, claim_views.source_view(results, claim, leaf, item), results)


@router.get("/datasets/{dataset}/calibration")
def calibration(request: Request, results: Dataset) -> Response:
    return page(request, claim_views.calibration_view(results), results)


@router.get("/datasets/{dataset}/changes")
def changes(
    request: Request,
    person: Reader,
    results: Dataset,
    before: str = "",
    after: str = "",
    number: Number = 1,
) -> Response:
    if results.job == "ground":  # a unit that moved was withheld before, or is now
        as_reviewer(person)
    return page(request, views.changes_view(results, before, after, Pager(number)), results)


@router.get("/datasets/{dataset}/pieces/{piece_id:text}")
def piece(request: Request, results: Dataset, piece_id: str) -> Response:
    return page(request, views.piece_view(results, piece_id), results)
