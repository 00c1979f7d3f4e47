"""The text that may be served, and the API's route for it."""

from typing import Any

import polars as pl
from fastapi import APIRouter
from pydantic import BaseModel

from veracity_assets.jobs.ground.review_log import Decision
from veracity_assets.jobs.ground.serving import FOR_READERS, Detail, for_readers, renumbered, serve
from veracity_assets.jobs.ground.settings import GroundSettings
from veracity_assets.store.logs import reviews_of
from veracity_assets.web.api.shapes import Page, Paging, with_columns
from veracity_assets.web.results import Results
from veracity_assets.web.state import Dataset, Reader

router = APIRouter()


@with_columns(FOR_READERS)
class ServedUnit(BaseModel):
    """The optional fields come with `verification_detail=full`."""

    scoring_method: str | None = None
    scoring_components_ran: list[str] | None = None
    scores: dict[str, float | None] | None = None
    score_computed: bool | None = None
    reason_codes: list[str] | None = None
    thresholds: dict[str, str] | None = None


@router.get("/units", response_model=Page[ServedUnit], response_model_exclude_unset=True)
def list_units(
    person: Reader,
    results: Dataset,
    paging: Paging,
    text_id: str | None = None,
    verification_detail: Detail = "basic",
) -> Any:
    """The generated text that may be shown. A submission is given only by its `text_id`."""
    rows = results.kept(served)
    rows = rows if text_id is None else rows.filter(text_id=text_id)
    if text_id and text_id in results.private and results.is_for(person, text_id):
        rows = served_to_its_sender(results, text_id)
    some = rows.slice(paging.offset, paging.limit).to_dicts()
    return paging.page([for_readers(unit, verification_detail) for unit in some], rows.height)


def served(results: Results) -> pl.DataFrame:
    """All of a `ground` dataset that every reader is shown."""
    rows = results.require("ground").published.table("served_units", results.name)
    return renumbered(rows.remove(pl.col("text_id").is_in(list(results.private))))


def served_to_its_sender(results: Results, text_id: str) -> pl.DataFrame:
    reviews_of(results.project, results.name, Decision)  # with a damaged log nothing is served
    units = results.published.table("text_units", results.name, text_id=text_id)
    return renumbered(serve(units, results.project.dataset(results.name, GroundSettings).serve))
