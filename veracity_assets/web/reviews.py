"""Recording what a reviewer decides."""

from fastapi import HTTPException
from pydantic import BaseModel

from veracity_assets.engine import deciding
from veracity_assets.errors import Conflict, NotFound, VeracityError
from veracity_assets.store.logs import read_log
from veracity_assets.store.snapshots import Json
from veracity_assets.web.people import Person
from veracity_assets.web.results import Results
from veracity_assets.web.state import AppState


def logged(results: Results) -> list[Json]:
    """The latest first."""
    lines = read_log(results.project.review_log(results.name), results.queue.line)
    return [line.model_dump(mode="json", exclude_none=True) for line in reversed(lines)]


def record(
    state: AppState,
    results: Results,
    person: Person,
    review: BaseModel,
    seen_until: str | None = None,
) -> Json:
    """A rejection is in effect when this returns, and any other after the run that it queues."""
    results.having(review if isinstance(review, results.queue.request) else None)
    stated = review.model_dump(exclude_none=True) | {"reviewer": person.name}
    stated["overrules"] = stated.pop("overrule")
    try:
        line = results.queue.line_for(results, stated)
    except VeracityError as error:
        raise HTTPException(404 if isinstance(error, NotFound) else 422, str(error)) from None
    try:
        (recorded,) = deciding.record(results.project, results.name, [line], seen_until)
    except Conflict as conflict:
        raise HTTPException(409, str(conflict)) from None
    state.runs.ask_for(results.name)
    return recorded.model_dump(mode="json", exclude_none=True)
