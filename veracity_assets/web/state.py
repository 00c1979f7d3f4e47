"""What a route is handed: the server's state, the person asking, and a dataset's results."""

from dataclasses import dataclass
from typing import Annotated, cast

from fastapi import Depends, HTTPException, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.convertors import PathConvertor, register_url_convertor

from veracity_assets.project.serving import ServeSettings
from veracity_assets.web.people import People, Person, RateLimit
from veracity_assets.web.results import LatestResults, Results
from veracity_assets.web.runs import Runs

TOKEN_COOKIE = "veracity_token"


class AnyText(PathConvertor):
    """`{name:text}` in a route: an id may hold slashes and line breaks."""

    regex = "(?s:.+)"


register_url_convertor("text", AnyText())


@dataclass(frozen=True)
class AppState:
    settings: ServeSettings
    latest: LatestResults
    people: People
    submitting: RateLimit
    runs: Runs


def state_of(request: Request) -> AppState:
    return cast(AppState, request.app.state.veracity)


def _reader(
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> Person:
    token = bearer.credentials if bearer else request.cookies.get(TOKEN_COOKIE)
    if not (person := state_of(request).people.find(token)):
        raise HTTPException(401, "This takes a token.", {"WWW-Authenticate": "Bearer"})
    request.state.person = person
    return person


Reader = Annotated[Person, Depends(_reader)]


def as_reviewer(person: Reader) -> Person:
    if not person.is_reviewer:
        raise HTTPException(403, "This is for reviewers.")
    return person


def _results(
    request: Request, _: Reader, dataset: Annotated[str, Path(description="The dataset's name.")]
) -> Results:
    return state_of(request).latest.current().results(dataset)


State = Annotated[AppState, Depends(state_of)]
Reviewer = Annotated[Person, Depends(as_reviewer)]
Dataset = Annotated[Results, Depends(_results)]
