"""The pages that every job has, and any reader may see."""

from fastapi import APIRouter, Request, Response

from veracity_assets.web.pages.changes import changes_view
from veracity_assets.web.pages.paging import Number, Pager
from veracity_assets.web.pages.rendering import View
from veracity_assets.web.pages.responses import page
from veracity_assets.web.state import Dataset, Reader, State, as_reviewer

router = APIRouter()


@router.get("/")
def home(request: Request, state: State, _: Reader) -> Response:
    return page(request, View("home", {"datasets": state.latest.current().datasets.values()}))


@router.get("/api/v1")
def reference(request: Request, _: Reader) -> Response:
    return page(request, View("reference", {"api": request.app.openapi()}))


@router.get("/datasets/{dataset}")
def dataset(request: Request, results: Dataset, number: Number = 1) -> Response:
    return page(request, results.pages.index(results, request.query_params, Pager(number)), results)


@router.get("/datasets/{dataset}/changes")
def changes(
    request: Request,
    person: Reader,
    results: Dataset,
    before: str = "",
    after: str = "",
    number: Number = 1,
) -> Response:
    if results.pages.changes_are_private:
        as_reviewer(person)
    return page(request, changes_view(results, before, after, Pager(number)), results)
