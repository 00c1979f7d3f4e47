"""The `verify` job's part of the server, and its pages."""

from collections.abc import Callable, Mapping
from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError

from veracity_assets.jobs.verify.reports.rating_notes import rating_note
from veracity_assets.jobs.verify.web import api, calibration, changes, listing
from veracity_assets.jobs.verify.web.claim_pages import claim_view, method_view, source_view
from veracity_assets.jobs.verify.web.intake import ClaimIntake
from veracity_assets.jobs.verify.web.queue import ClaimQueue
from veracity_assets.jobs.verify.web.reading import require_visible
from veracity_assets.project.validation import Share
from veracity_assets.store.snapshots import Json
from veracity_assets.web.job import JobPages
from veracity_assets.web.pages.links import StaticLinks
from veracity_assets.web.pages.rendering import Pager, View
from veracity_assets.web.pages.responses import page
from veracity_assets.web.results import Results
from veracity_assets.web.state import Dataset, Reader

router = APIRouter()
router.include_router(calibration.router)


class VerifyPages(JobPages):
    routers, queue, intake = (router, api.router), ClaimQueue(), ClaimIntake()
    compare, searched = staticmethod(changes.compare), staticmethod(listing.searched)

    def index(self, results: Results, query: Mapping[str, str], pager: Pager) -> View:
        try:
            wanted = TypeAdapter(listing.Selection).validate_python(dict(query))
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        return claims_view(results, wanted, pager)

    def size(self, results: Results) -> dict[str, int]:
        return results.kept(listing.verdict_counts)

    def static_views(self, results: Results) -> Mapping[str, Callable[[], View]]:
        ids = results.kept(listing.claims)["claim_id"]
        claims = {
            StaticLinks.stem_of(x): partial(claim_view, results, x, is_static=True) for x in ids
        }
        others = {"calibration": calibration.calibration_view, "method": method_view}
        return claims | {stem: partial(view, results) for stem, view in others.items()}


@router.get("/datasets/{dataset}/claims/{claim_id:text}")
def claim(
    request: Request,
    person: Reader,
    results: Dataset,
    claim_id: str,
    strictness: Share | None = None,
    shown: str = "",
) -> Response:
    require_visible(results, person, claim_id)
    return page(request, claim_view(results, claim_id, strictness, shown), results)


@router.get("/datasets/{dataset}/source")
def source(
    request: Request, person: Reader, results: Dataset, claim: str, leaf: str, item: str
) -> Response:
    require_visible(results, person, claim)
    return page(request, source_view(results, claim, leaf, item), results)


@router.get("/datasets/{dataset}/method")
def method(request: Request, results: Dataset) -> Response:
    return page(request, method_view(results), results)


def claims_view(results: Results, wanted: listing.Selection, pager: Pager) -> View:
    rows, total = listing.find_claims(results, wanted, pager.offset, pager.size)
    counts = results.kept(listing.verdict_counts)
    about = {"counts": counts, "wanted": wanted, "choices": listing.CHOICES}
    rows = [row | {"rating_note": _listed_note(row)} for row in rows]
    return View("verify/index", about | {"rows": rows, "pager": pager.of(total)})


def _listed_note(row: Json) -> str | None:
    """A list gives a rating only where it qualifies the verdict, and then says why."""
    agrees = (row["verdict"], row["rating"]) == ("supported", "mostly_true")
    return None if agrees else rating_note(row)
