"""The units that wait for a reviewer, and the decisions on them."""

from typing import Annotated, Literal

import polars as pl
from pydantic import BaseModel, ConfigDict, Field

from veracity_assets.documents.sentences import Span
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.ground.decisions import LAPSED
from veracity_assets.jobs.ground.reports import review as of_units
from veracity_assets.jobs.ground.review_log import Decision, standing
from veracity_assets.jobs.ground.scoring import REASONS
from veracity_assets.store.logs import Words, reviews_of
from veracity_assets.store.snapshots import Json
from veracity_assets.web.job import Overrule, ReviewForm, ReviewQueue
from veracity_assets.web.pages.marks import Mark, marked
from veracity_assets.web.results import Results

SOURCE_CHARS = 20_000
"""Of a longer source, a reviewer is shown the evidence alone."""


class UnitReview(BaseModel):
    """A decision on a unit of a `ground` dataset."""

    model_config = ConfigDict(extra="forbid")

    action: Literal["approve", "reject", "evidence", "theme"]
    unit_id: Words
    reason: Annotated[Words | None, Field(description="Required to approve or reject.")] = None
    quotations: Annotated[list[Words], Field(description="For `evidence`: from the source.")] = []
    theme: Words | None = None
    overrule: Overrule = False


class UnitQueue(ReviewQueue):
    request, line = UnitReview, Decision

    def waiting(self, results: Results, failed: bool) -> pl.DataFrame:
        """Rejections are in the views already. An approval is, once its run has ended."""
        decisions = standing(reviews_of(results.project, results.name, Decision))
        rulings = (by_kind.get("ruling") for by_kind in decisions.values())
        held = results.kept(_rejected_at)
        ruled = {x.unit_id for x in rulings if x and x.at.timestamp() > held.get(x.unit_id, 0)}
        return results.kept(_units, failed).remove(pl.col("unit_id").is_in(ruled))

    def in_full(self, results: Results, rows: pl.DataFrame) -> list[Json]:
        return of_units.in_full(results.published, results.name, rows)

    def card(self, results: Results, row: Json) -> Json:
        source = results.kept(_source, row["source_id"])
        marks = [Mark(Span(x["start_char"], x["end_char"])) for x in row["evidence"]]
        return {"source": source and list(marked(source, marks)), "reasons": REASONS}

    def read_form(self, results: Results, form: ReviewForm) -> Json:
        typed: Json = {"evidence": {"quotations": [form.words]}, "theme": {"theme": form.words}}
        stated: Json = {"unit_id": form.subject, "action": form.choice}
        return stated | dict(typed.get(form.choice, {"reason": form.words}))

    def line_for(self, results: Results, stated: Json) -> Decision:
        unit_id, quotations = stated.pop("unit_id"), stated.pop("quotations")
        if stated["action"] == "evidence" and not quotations:
            raise VeracityError("'evidence' needs its `quotations`.")
        return of_units.decide(results.published, results.name, unit_id, stated, quotations)


def _rejected_at(results: Results) -> dict[str, float]:
    """For each unit whose words were rejected before, when that was."""
    rows = results.published.table("unit_reviews", results.name, decision=LAPSED)
    return dict(rows.select("unit_id", pl.col("reviewed_at").dt.epoch("us") / 1e6).iter_rows())


def _units(results: Results, failed: bool) -> pl.DataFrame:
    return of_units.waiting(results.published, results.name, ["review", "fail"][: 1 + failed])


def _source(results: Results, source_id: str) -> str | None:
    rows = results.published.table("stages.source_texts", results.name, source_id=source_id)
    return next((text for text in rows["text"] if len(text) <= SOURCE_CHARS), None)
