"""The units that wait for a reviewer, and the decisions on them."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import Annotated

import polars as pl
from pydantic import BaseModel, ConfigDict, Field

from veracity_assets.documents.sentences import Span
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.ground.reports import review as of_units
from veracity_assets.jobs.ground.review_log import Action, Decision, standing
from veracity_assets.jobs.ground.scoring import REASONS
from veracity_assets.jobs.ground.sources import LACKING
from veracity_assets.jobs.ground.web import siblings
from veracity_assets.jobs.ground.web.advice import ADVICE, concern_of
from veracity_assets.store.logs import Words, reviews_of
from veracity_assets.store.snapshots import Json
from veracity_assets.web.job import Description, Overrule, ReviewForm, ReviewQueue
from veracity_assets.web.pages.marks import Mark, marked
from veracity_assets.web.results import Results
from veracity_assets.web.search import with_searched_words

SOURCE_CHARS = 20_000
"""Of a longer source, a reviewer is shown the evidence alone."""
DECISIONS = {
    "approve": "Unit approved",
    "reject": "Unit rejected",
    "evidence": "Unit's evidence chosen",
    "theme": "Theme set to {name}",
    "take_back": "Decision on a unit taken back",
}


class UnitReview(BaseModel):
    """A decision on a unit of a `ground` dataset."""

    model_config = ConfigDict(extra="forbid")

    action: Action
    unit_id: Words
    reason: Annotated[Words | None, Field(description="Required to approve or reject.")] = None
    quotations: Annotated[list[Words], Field(description="For `evidence`: from the source.")] = []
    theme: Words | None = None
    undoes: Annotated[str | None, Field(description="For `take_back`: a `review_id`.")] = None
    overrule: Overrule = False


class UnitQueue(ReviewQueue):
    request, line = UnitReview, Decision
    filters = MappingProxyType({"concern": "What to check"})

    def waiting(self, results: Results, failed: bool) -> pl.DataFrame:
        """Rejections are in the views already. An approval is, once its run has ended."""
        ruled = set(results.kept(siblings.rulings)["unit_id"])
        return results.kept(_units, failed).remove(pl.col("unit_id").is_in(ruled))

    def in_full(self, results: Results, rows: pl.DataFrame) -> list[Json]:
        return of_units.in_full(results.published, results.name, rows)

    def card(self, results: Results, row: Json) -> Json:
        source = _source(results, row["source_id"])
        marks = [Mark(Span(x["start_char"], x["end_char"])) for x in row["evidence"]]
        return siblings.in_context(results, row) | {
            "source": source and list(marked(source, marks)),
            "reasons": REASONS,
            "advice": ADVICE.get(concern_of(row["reason_codes"]) or ""),
            "can_pass": not LACKING.keys() & row["reason_codes"],
        }

    def read_form(self, results: Results, form: ReviewForm) -> Json:
        typed: Json = {
            "evidence": {"quotations": [form.words]},
            "theme": {"theme": form.words},
            "take_back": {"reason": form.words, "undoes": getattr(form, "undoes", None)},
        }
        stated: Json = {"unit_id": form.subject, "action": form.choice}
        return stated | dict(typed.get(form.choice, {"reason": form.words}))

    def line_for(self, results: Results, stated: Json) -> Decision:
        unit_id, quotations = stated.pop("unit_id"), stated.pop("quotations")
        if (stated["action"] == "take_back") != ("undoes" in stated):
            raise VeracityError("`undoes` goes with 'take_back', and with no other action.")
        if stated["action"] == "take_back":
            log = reviews_of(results.project, results.name, Decision)
            return of_units.take_back(log, unit_id, stated)
        if stated["action"] == "evidence" and not quotations:
            raise VeracityError("'evidence' needs its `quotations`.")
        return of_units.decide(results.published, results.name, unit_id, stated, quotations)

    def describe(self, results: Results, line: Decision) -> Description:
        is_there = line.unit_id in results.kept(_unit_ids)
        return Description(
            line.text.strip(),
            DECISIONS[line.action],
            name=line.theme or "",
            reason=line.reason,
            page=("units", line.unit_id) if is_there else None,
        )

    def reversal(self, results: Results, line: Decision, log: Sequence[Decision]) -> Json | None:
        about_it = [other for other in log if other.binding == line.binding]
        if line not in standing(about_it)[line.binding].values():
            return None
        return {"action": "take_back", "unit_id": line.unit_id, "undoes": line.line_id}


def _units(results: Results, failed: bool) -> pl.DataFrame:
    units = of_units.waiting(results.published, results.name, ["review", "fail"][: 1 + failed])
    concerns = [*map(concern_of, units["reason_codes"].to_list())]
    units = units.with_columns(concern=pl.Series(concerns, dtype=pl.String))
    return with_searched_words(units, "text", "text_id", "unit_id", "theme")


def _unit_ids(results: Results) -> set[str]:
    query = "SELECT unit_id FROM text_units WHERE dataset = ?"
    return set(results.published.query(query, results.name)["unit_id"])


def _source(results: Results, source_id: str) -> str | None:
    rows = results.published.table("stages.source_texts", results.name, source_id=source_id)
    return next((text for text in rows["text"] if len(text) <= SOURCE_CHARS), None)
