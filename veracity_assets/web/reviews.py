"""Recording what a reviewer decides, and reading it back."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from fastapi import HTTPException, Request
from pydantic import BaseModel

from veracity_assets.engine import deciding
from veracity_assets.errors import NotFound, VeracityError
from veracity_assets.hashing import file_version
from veracity_assets.store.logs import Review, read_log, reviews_of
from veracity_assets.store.snapshots import Json
from veracity_assets.web.job import Description
from veracity_assets.web.people import Person
from veracity_assets.web.results import Results
from veracity_assets.web.state import AppState


class Log(NamedTuple):
    lines: list[Any]
    by_id: dict[str, Review]


class Entry(NamedTuple):
    """A line of the log, as a page shows it."""

    dataset: str
    line: Review
    at: str
    description: Description
    reversal: Json | None


class DecisionStands(HTTPException):
    def __init__(self, results: Results, conflict: deciding.Unseen) -> None:
        super().__init__(409, str(conflict))
        self.entry = _entry(results, conflict.earlier)
        self.seen_until = self.entry.at


def log_version(results: Results) -> Hashable:
    """It changes when a line is added to the log, or to one that the dataset inherits."""
    logs = map(results.project.review_log, results.project.lineage(results.name))
    return tuple(file_version(log) for log in logs if log.exists())


def log_of(results: Results) -> Log:
    return results.kept(_log, log_version(results))


def entry(results: Results, line_id: str) -> Entry | None:
    line = log_of(results).by_id.get(line_id)
    return _entry(results, line) if line else None


def just_recorded(request: Request, results: Results | None) -> Entry | None:
    """The line that `?done=` names, for a reviewer only."""
    person, line_id = getattr(request.state, "person", None), request.query_params.get("done")
    if not (line_id and person and person.is_reviewer and results and results.pages.queue):
        return None
    return entry(results, line_id)


def as_json(line: Review) -> Json:
    return {"review_id": line.line_id} | line.model_dump(mode="json", exclude_none=True)


def logged(results: Results) -> list[Json]:
    """The latest first."""
    lines = read_log(results.project.review_log(results.name), results.queue.line)
    return [as_json(line) for line in reversed(lines)]


def record(state: AppState, results: Results, person: Person, review: BaseModel) -> Json:
    return as_json(record_line(state, results, person, review))


def record_line(
    state: AppState,
    results: Results,
    person: Person,
    review: BaseModel,
    seen_until: str | None = None,
) -> Review:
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
    except deciding.Unseen as conflict:
        raise DecisionStands(results, conflict) from None
    state.runs.ask_for(results.name)
    return recorded


def _log(results: Results, version: Hashable) -> Log:
    lines = reviews_of(results.project, results.name, results.queue.line)
    return Log(lines, {line.line_id: line for line in lines})


def _entry(results: Results, line: Review) -> Entry:
    queue, at = results.queue, deciding.second_of(line)
    reversal = queue.reversal(results, line, log_of(results).lines)
    return Entry(results.name, line, at, queue.describe(results, line), reversal)
