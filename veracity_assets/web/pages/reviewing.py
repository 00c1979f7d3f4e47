"""The review queue, and the form that records a decision."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from veracity_assets.errors import VeracityError
from veracity_assets.project.validation import validate
from veracity_assets.web import reviews
from veracity_assets.web.job import ReviewForm
from veracity_assets.web.pages.links import ServerLinks
from veracity_assets.web.pages.rendering import Number, Pager, View
from veracity_assets.web.pages.responses import page
from veracity_assets.web.state import Dataset, Reviewer, State

QUEUE_SIZE = 20

router = APIRouter()


@router.get("/datasets/{dataset}/review")
def list_waiting(
    request: Request, _: Reviewer, results: Dataset, number: Number = 1, failed: bool = False
) -> Response:
    queue = results.queue
    waiting = queue.waiting(results, failed)
    pager = Pager(number, QUEUE_SIZE, len(waiting))
    pager = pager._replace(number=min(number, pager.last))  # the last page may just have emptied
    rows = [row | queue.card(results, row) for row in queue.in_full(results, waiting[pager.shown])]
    view = View(f"{results.job}/queue", {"rows": rows, "pager": pager, "failed": failed})
    return page(request, view, results)


@router.post("/datasets/{dataset}/review")
def decide(
    state: State, person: Reviewer, results: Dataset, form: Annotated[ReviewForm, Form()]
) -> Response:
    stated = results.queue.read_form(results, form)
    try:
        review = validate(results.queue.request, stated, "")
    except VeracityError as error:
        raise HTTPException(422, str(error)) from None
    reviews.record(state, results, person, review, form.seen_until)
    links = ServerLinks({})
    if form.back:
        return RedirectResponse(links.row(results.name, form.back, form.subject), 303)
    there = links.dataset(results.name, "review", page=max(1, form.page), failed=int(form.failed))
    return RedirectResponse(f"{there}#place-{form.place}", 303)
