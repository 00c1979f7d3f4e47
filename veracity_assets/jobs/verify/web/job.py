"""The `verify` job's part of the server."""

from collections.abc import Callable, Mapping
from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError

from veracity_assets.jobs.verify.web import api, listing, views
from veracity_assets.jobs.verify.web.intake import ClaimIntake
from veracity_assets.jobs.verify.web.queue import ClaimQueue
from veracity_assets.jobs.verify.web.reading import require_visible
from veracity_assets.project.validation import Share
from veracity_assets.web.job import JobPages
from veracity_assets.web.pages.links import StaticLinks
from veracity_assets.web.pages.paging import Pager
from veracity_assets.web.pages.rendering import View
from veracity_assets.web.pages.responses import page
from veracity_assets.web.results import Results
from veracity_assets.web.state import Dataset, Reader

router = APIRouter()


class VerifyPages(JobPages):
    routers, queue, intake = (router, api.router), ClaimQueue(), ClaimIntake()
    public_moves = staticmethod(listing.only_listed)

    def index(self, results: Results, query: Mapping[str, str], pager: Pager) -> View:
        try:
            wanted = TypeAdapter(listing.Selection).validate_python(dict(query))
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        return views.claims_view(results, wanted, pager)

    def size(self, results: Results) -> dict[str, int]:
        return results.kept(listing.verdict_counts)

    def static_views(self, results: Results) -> Mapping[str, Callable[[], View]]:
        ids = results.kept(listing.claims)["claim_id"]
        claims = {StaticLinks.stem_of(x): partial(views.claim_view, results, x) for x in ids}
        return claims | {"calibration": partial(views.calibration_view, results)}


@router.get("/datasets/{dataset}/claims/{claim_id:text}")
def claim(
    request: Request,
    person: Reader,
    results: Dataset,
    claim_id: str,
    strictness: Share | None = None,
) -> Response:
    require_visible(results, person, claim_id)
    return page(request, views.claim_view(results, claim_id, strictness), results)


@router.get("/datasets/{dataset}/source")
def source(
    request: Request, person: Reader, results: Dataset, claim: str, leaf: str, item: str
) -> Response:
    require_visible(results, person, claim)
    return page(request, views.source_view(results, claim, leaf, item), results)


@router.get("/datasets/{dataset}/calibration")
def calibration(request: Request, results: Dataset) -> Response:
    return page(request, views.calibration_view(results), results)
