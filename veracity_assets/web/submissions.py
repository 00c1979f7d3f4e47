"""Rows that are sent in. They join the dataset's input, in a log of their own."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import polars as pl
from fastapi import HTTPException
from pydantic import BaseModel, RootModel

from veracity_assets.documents.rows import Row
from veracity_assets.documents.tables import Layout, read_table
from veracity_assets.errors import NotFound, VeracityError
from veracity_assets.hashing import digest
from veracity_assets.store.logs import append, editing_logs
from veracity_assets.store.snapshots import Json
from veracity_assets.web.job import Outcome
from veracity_assets.web.people import Person
from veracity_assets.web.results import Results
from veracity_assets.web.runs import RunState
from veracity_assets.web.state import AppState


class Progress(NamedTuple):
    id: str
    status: RunState
    outcome: Outcome = "waiting_for_run"
    result: Any = None


def is_open(state: AppState, results: Results) -> bool:
    return state.settings.submit_to is None or results.name in state.settings.submit_to


def submit(state: AppState, results: Results, person: Person, sent: BaseModel) -> Progress:
    intake = results.intake
    results.having(sent if isinstance(sent, intake.request) else None)
    if not is_open(state, results):
        raise HTTPException(403, f"'{results.name}' takes no submissions.")
    if seconds := state.submitting.seconds_to_wait(person):
        raise HTTPException(429, "Too many submissions.", {"Retry-After": str(seconds)})
    stated = sent.model_dump(mode="json", exclude_none=True)
    if not any(map(str.isalnum, stated[intake.noun])):
        raise HTTPException(422, "It has no words.")
    row = intake.as_row(results, stated)
    if known := intake.known_id(results, person, row):
        row["id"] = known
    else:  # an id of the sender's own, so that sending it shows nothing of anyone else's rows
        row["id"] = f"sent-{digest([row['id'], person.name])[:12]}"
    with editing_logs(results.project):
        is_known = row["id"] in _logged(results) or intake.is_published(results, row["id"])
        if not is_known:
            now = datetime.now(UTC).isoformat(timespec="seconds")
            line = RootModel[Json](row | {"submitter": person.name, "submitted_at": now})
            append(results.project.submission_log(results.name), line)
    if not (done := _finished(results, row["id"])) or not is_known:
        state.runs.ask_for(results.name)
    return done or Progress(row["id"], "queued")


def progress(state: AppState, results: Results, person: Person, submission_id: str) -> Progress:
    is_published = results.intake.is_published(results, submission_id)
    is_public = is_published and results.is_for(person, submission_id)
    if not is_public and submission_id not in sent_by(results, person):
        raise NotFound("There is no such submission.")
    return latest(state, results, submission_id)


def sent_by(results: Results, person: Person) -> dict[str, Row]:
    """Their submissions by id, or for a reviewer everyone's. The latest is last."""
    rows = _logged(results).items()
    return {x: row for x, row in rows if person.is_reviewer or row.text("submitter") == person.name}


def latest(state: AppState, results: Results, submission_id: str) -> Progress:
    # The state is read first: a run publishes before it ends.
    status = state.runs.state(results.name)
    newest = state.latest.current().results(results.name)
    if finished := _finished(newest, submission_id):
        return finished
    if status in ("done", "failed"):
        return Progress(submission_id, "failed", "run_failed")
    return Progress(submission_id, status)


def read_row(results: Results, reader: Callable[..., pl.DataFrame], stated: Json) -> Json:
    """`stated`, as a job's reader of input files reads it."""
    project = results.project
    settings = project.dataset(results.name).model_copy(update={"columns": {}, "where": None})
    with TemporaryDirectory() as scratch:
        (path := Path(scratch) / "row.jsonl").write_text(json.dumps(stated), "utf-8")
        try:
            return reader(path, settings, project.never_send).row(0, named=True)
        except VeracityError as error:
            raise HTTPException(422, str(error).partition(": ")[2]) from None


def _finished(results: Results, row_id: str) -> Progress | None:
    if (result := results.intake.result(results, row_id)) is None:
        return None
    return Progress(row_id, "done", results.intake.outcome(results, row_id), result)


def _logged(results: Results) -> dict[str, Row]:
    """By id. A row has its claim or text under `words`."""
    layout = Layout({"words": (results.intake.noun,)}, required="words")
    log = results.project.submission_log(results.name)
    rows = read_table(log, layout, {}, None) if log.exists() and log.stat().st_size else ()
    return {row_id: row for row in rows if (row_id := row.text("id"))}
