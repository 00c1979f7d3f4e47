"""The form that submits a claim or a text, and the pages that follow it."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import ValidationError

from veracity_assets.documents.decoding import unix_newlines
from veracity_assets.documents.rows import Row
from veracity_assets.store.snapshots import Json
from veracity_assets.web import submissions
from veracity_assets.web.pages.links import ServerLinks
from veracity_assets.web.pages.rendering import Number, Pager, View
from veracity_assets.web.pages.responses import page
from veracity_assets.web.people import Person
from veracity_assets.web.results import Results
from veracity_assets.web.state import AppState, Dataset, Reader, State, state_of

LISTED = 20
MISTAKES = {
    "missing": "It has no words.",
    "string_too_long": "It is too long. The limit is {max_length:,} characters.",
}

router = APIRouter(prefix="/datasets/{dataset}/submissions")


async def _typed(request: Request) -> dict[str, str]:
    """A blank field is one that was not given."""
    limit = state_of(request).settings.max_request_bytes
    async with request.form(max_files=0, max_part_size=limit) as form:
        return {name: unix_newlines(str(x)) for name, x in form.items() if str(x).strip()}


@router.get("")
def list_submissions(
    request: Request, state: State, person: Reader, results: Dataset, number: Number = 1
) -> Response:
    return page(request, _form(state, results, person, number, {}, None), results)


@router.post("")
def submit(
    request: Request,
    state: State,
    person: Reader,
    results: Dataset,
    typed: Annotated[dict[str, str], Depends(_typed)],
) -> Response:
    try:
        sent = results.intake.request.model_validate(typed)
        progress = submissions.submit(state, results, person, sent)
    except ValidationError as error:
        refusal = HTTPException(422, _mistake(error))
    except HTTPException as error:
        refusal = error
    else:
        return RedirectResponse(ServerLinks({}).row(results.name, "submissions", progress.id), 303)
    view = _form(state, results, person, 1, typed, refusal.detail)
    response = page(request, view, results, refusal.status_code)
    response.headers.update(refusal.headers or {})
    return response


@router.get("/{submission_id:text}")
def follow(
    request: Request, state: State, person: Reader, results: Dataset, submission_id: str
) -> Response:
    progress = submissions.progress(state, results, person, submission_id.rstrip(" "))
    submission = _described(progress, submissions.sent_by(results, person).get(progress.id))
    if progress.status == "done":
        submission["shown"] = results.intake.shown(progress.result)
    return page(request, View("submission", {"submission": submission}), results)


def _form(
    state: AppState, results: Results, person: Person, number: int, typed: Json, mistake: str | None
) -> View:
    sent = [*reversed(submissions.sent_by(results, person).items())]
    pager = Pager(number, LISTED, len(sent))
    rows = [_described(submissions.latest(state, results, x), row) for x, row in sent[pager.shown]]
    form = {"typed": typed, "mistake": mistake}
    is_open = submissions.is_open(state, results)
    return View("submissions", form | {"rows": rows, "pager": pager, "is_open": is_open})


def _described(progress: submissions.Progress, row: Row | None) -> Json:
    """There is no `row` of a claim that the dataset had already."""
    logged = {name: row and row.text(name) for name in ("words", "submitter", "submitted_at")}
    return progress._asdict() | logged | {"shown": None}


def _mistake(error: ValidationError) -> str:
    problem = error.errors()[0]
    if problem["type"] in MISTAKES:
        return MISTAKES[problem["type"]].format_map(problem.get("ctx", {}))
    return f"The field `{problem['loc'][0]}` has a value that cannot be used."
