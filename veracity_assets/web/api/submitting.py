"""The API's routes for submissions."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from pydantic import create_model

from veracity_assets.store.snapshots import Json
from veracity_assets.web import submissions
from veracity_assets.web.api import shapes
from veracity_assets.web.api.paging import Paging
from veracity_assets.web.job import Intake
from veracity_assets.web.results import Results
from veracity_assets.web.state import Dataset, Reader, State


def routes(intakes: Sequence[Intake]) -> APIRouter:
    """A submission has a field for each job's result, and all but its own are null."""
    router = APIRouter()
    fields: Json = {intake.result_field: (intake.result_type, None) for intake in intakes}
    answer: Any = create_model("Submission", __base__=shapes.Progress, **fields)
    for intake in intakes:
        router.post(
            f"/{intake.noun}s",
            name=f"submit_{intake.noun}",
            description=f"Add a {intake.noun}, and queue a run. `Location` gives its progress.",
            status_code=202,
            response_model=answer,
            responses={200: {"model": answer, "description": "Answered from the store."}},
        )(_submitting(intake.request))

    @router.get("/submissions", response_model=shapes.Page[answer])
    def list_submissions(state: State, person: Reader, results: Dataset, paging: Paging) -> Any:
        """Your own submissions, the latest first. A reviewer gets everyone's."""
        ids = submissions.sent_by(results, person)[::-1]
        some = ids[paging.offset : paging.offset + paging.limit]
        items = [_answer(results, submissions.latest(state, results, x)) for x in some]
        return paging.page(items, len(ids))

    @router.get("/submissions/{submission_id:text}", response_model=answer)
    def get_submission(state: State, person: Reader, results: Dataset, submission_id: str) -> Any:
        """A submission's progress, and its result once it is `done`."""
        return _answer(results, submissions.progress(state, results, person, submission_id))

    return router


def _submitting(model: Any) -> Any:
    def submit(
        state: State,
        person: Reader,
        results: Dataset,
        sent: model,
        request: Request,
        response: Response,
    ) -> Any:
        progress = submissions.submit(state, results, person, sent)
        response.status_code = 200 if progress.status == "done" else 202
        dataset = request.url.path.rpartition("/")[0]
        response.headers["Location"] = f"{dataset}/submissions/{quote(progress.id, safe='')}"
        return _answer(results, progress)

    return submit


def _answer(results: Results, progress: submissions.Progress) -> Json:
    return progress._asdict() | {results.intake.result_field: progress.result}
