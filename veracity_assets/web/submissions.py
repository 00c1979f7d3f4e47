"""Claims and texts that are sent in. They join the dataset's input, in a log of their own."""

import json
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, NamedTuple

import polars as pl
from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field, RootModel

from veracity_assets.documents.tables import Layout, read_table
from veracity_assets.errors import NotFound, VeracityError
from veracity_assets.hashing import digest
from veracity_assets.jobs.ground.reading import MAX_CHARS, read_texts
from veracity_assets.jobs.verify.claims.reading import read_claims
from veracity_assets.jobs.verify.claims.tree import MAX_CLAIM_CHARS
from veracity_assets.jobs.verify.claims.wording import wording
from veracity_assets.jobs.verify.settings import VerifySettings
from veracity_assets.jobs.verify.web import listing
from veracity_assets.store.logs import append, editing_logs
from veracity_assets.store.snapshots import Json
from veracity_assets.web import reading
from veracity_assets.web.people import Person
from veracity_assets.web.results import Results
from veracity_assets.web.runs import RunState
from veracity_assets.web.state import AppState

READERS: dict[str, Any] = {"verify": read_claims, "ground": read_texts}
LOGGED = Layout({"words": ("claim", "text")}, required="words")


class Claim(BaseModel):
    model_config = ConfigDict(extra="forbid")

    claim: Annotated[str, Field(min_length=1, max_length=MAX_CLAIM_CHARS)]
    as_of: Annotated[
        Annotated[date, Field(ge=date(1000, 1, 1))] | None,
        Field(description="Nothing later is retrieved."),
    ] = None


class Text(BaseModel):
    """Give `source`, or the `doc_id` of a document in the dataset's collections."""

    model_config = ConfigDict(extra="forbid")

    text: Annotated[str, Field(min_length=1, max_length=MAX_CHARS["text"])]
    source: str | list[str] | None = None
    doc_id: str | None = None
    kind: Literal["sentence", "claim", "thesis", "summary"] = "sentence"


class Progress(NamedTuple):
    id: str
    status: RunState
    verdict: Json | None = None
    units: list[Json] | None = None


def submit(state: AppState, results: Results, person: Person, sent: Claim | Text) -> Progress:
    results.require("verify" if isinstance(sent, Claim) else "ground")
    if state.settings.submit_to is not None and results.name not in state.settings.submit_to:
        raise HTTPException(403, f"'{results.name}' takes no submissions.")
    if seconds := state.submitting.seconds_to_wait(person):
        raise HTTPException(429, "Too many submissions.", {"Retry-After": str(seconds)})
    row = _as_row(results, sent)
    if isinstance(sent, Claim) and (known := _known_id(results, person, row)):
        row["id"] = known
    else:  # an id of the sender's own, so that sending it shows nothing of anyone else's rows
        row["id"] = f"sent-{digest([row['id'], person.name])[:12]}"
    with editing_logs(results.project):
        if is_new := row["id"] not in _logged(results) and not _published(results, row["id"]):
            now = datetime.now(UTC).isoformat(timespec="seconds")
            line = RootModel[Json](row | {"submitter": person.name, "submitted_at": now})
            append(results.project.submission_log(results.name), line)
    if not (done := _finished(results, row["id"])) or is_new:
        state.runs.ask_for(results.name)
    return done or Progress(row["id"], "queued")


def progress(state: AppState, results: Results, person: Person, submission_id: str) -> Progress:
    """Of a text, only what was submitted is found: that an id exists may itself be withheld."""
    is_a_claim = results.require(*READERS).job == "verify" and _published(results, submission_id)
    is_public = is_a_claim and results.is_for(person, submission_id)
    if not is_public and submission_id not in sent_by(results, person):
        raise NotFound("There is no such submission.")
    return latest(state, results, submission_id)


def sent_by(results: Results, person: Person) -> list[str]:
    """The ids of their submissions, or for a reviewer of everyone's."""
    senders = _logged(results.require(*READERS))
    return [
        x for x, sender in senders.items() if x and (person.is_reviewer or sender == person.name)
    ]


def latest(state: AppState, results: Results, submission_id: str) -> Progress:
    # The state is read first: a run publishes before it ends.
    status = state.runs.state(results.name)
    newest = state.latest.current().results(results.name)
    return _finished(newest, submission_id) or Progress(
        submission_id, "failed" if status == "done" else status
    )


def _as_row(results: Results, sent: Claim | Text) -> Json:
    """Read as the next run will read it, so that no bad row reaches the log, nor any section on
    the never-send list."""
    project, stated = results.project, sent.model_dump(mode="json", exclude_none=True)
    if isinstance(sent, Text) and bool(sent.source) == bool(sent.doc_id):
        raise HTTPException(422, "Give either `source` or `doc_id`.")
    if not any(map(str.isalnum, sent.claim if isinstance(sent, Claim) else sent.text)):
        raise HTTPException(422, "It has no words.")
    own = project.dataset(results.name)
    named = (results.published.document(results.name, x, stated["doc_id"]) for x in own.collections)
    if stated.get("doc_id") and not any(named):
        raise HTTPException(422, "None of the dataset's collections has that `doc_id`.")
    settings = own.model_copy(update={"columns": {}, "where": None})
    with TemporaryDirectory() as scratch:
        (path := Path(scratch) / "row.jsonl").write_text(json.dumps(stated))
        try:
            row = READERS[results.job](path, settings, project.never_send).row(0, named=True)
        except VeracityError as error:
            raise HTTPException(422, str(error).partition(": ")[2]) from None
    if isinstance(sent, Claim):
        return stated | {"id": row["claim_id"], "claim": row["claim"]}
    if not any(map(str.isalnum, row["text"])) or not (row["source"] or row["doc_id"]):
        raise HTTPException(422, "The text or its source is empty, or on the never-send list.")
    return {"id": row["text_id"]} | {name: row[name] for name in Text.model_fields}


def _known_id(results: Results, person: Person, row: Json) -> str | None:
    """Of a claim that they may see, with the same words and date. A public one comes first."""
    usual = results.project.dataset(results.name, VerifySettings).as_of
    as_of = date.fromisoformat(row["as_of"]) if "as_of" in row else usual
    same = results.kept(_wordings).filter(
        pl.col("as_of").eq_missing(as_of), claim=wording(row["claim"])
    )
    known = [x for x in same["claim_id"] if results.is_for(person, x)]
    return min(known, key=lambda x: x in results.private, default=None)


def _wordings(results: Results) -> pl.DataFrame:
    claims = results.published.table("claims", results.name).sort("claim_id")
    return claims.select("claim_id", "as_of", pl.col("claim").map_elements(wording, pl.String))


def _published(results: Results, name: str) -> Json | None:
    rows = results.published.table("verdicts", results.name, claim_id=name)
    return next(rows.select(listing.LISTED).iter_rows(named=True), None)


def _finished(results: Results, name: str) -> Progress | None:
    """A missing answer is no result, so sending it again asks again."""
    if results.job == "verify":
        row = _published(results, name)
        return (
            Progress(name, "done", verdict=row) if row and row["verdict"] != "incomplete" else None
        )
    codes = results.published.table("text_units", results.name, text_id=name)["reason_codes"]
    if codes.is_empty() or codes.list.contains("CALL_FAILED").any():
        return None
    return Progress(name, "done", units=reading.served_to_its_sender(results, name).to_dicts())


def _logged(results: Results) -> dict[str | None, str | None]:
    """Each submission's sender, by its id."""
    log = results.project.submission_log(results.name)
    rows = read_table(log, LOGGED, {}, None) if log.exists() and log.stat().st_size else ()
    return {row.text("id"): row.text("submitter") for row in rows}
