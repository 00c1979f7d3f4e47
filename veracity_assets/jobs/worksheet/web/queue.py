"""The rows that wait for a reviewer, and the reviews that the forms and the API take."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import Annotated

import polars as pl
from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field

from veracity_assets.hashing import digest
from veracity_assets.jobs.worksheet.facts import PLACEMENTS, TIME_FRAMES, VOICES
from veracity_assets.jobs.worksheet.reports.review import propose, waiting
from veracity_assets.jobs.worksheet.review_log import Action, RowReview, standing
from veracity_assets.jobs.worksheet.scoring import NOT_CARRIED
from veracity_assets.jobs.worksheet.web import api
from veracity_assets.store.logs import Words
from veracity_assets.store.snapshots import Json
from veracity_assets.web.job import Description, Overrule, ReviewForm, ReviewQueue
from veracity_assets.web.results import Results
from veracity_assets.web.search import with_searched_words

CONCERNS = {
    "review_not_in_force": "Undo this review, or make it again.",
    "fact_unread": "A fact was not read, so a gap may be hidden. Read it in the piece.",
    "gap_found": "Check that the piece really lacks this note.",
}
"""In the queue's order. An unread row may hide a gap, while a false gap is at least seen."""
DECISIONS = {
    "correct": "Facts of {name} corrected.",
    "dismiss": "{name} dismissed.",
    "add": "Claim added to {name}.",
    "annotate": "Comment on {name}.",
    "undo_row": "Review of {name} undone.",
}


class WorksheetReview(BaseModel):
    """A review of a row of a `worksheet` dataset."""

    model_config = ConfigDict(extra="forbid")

    action: Action
    piece_id: Words
    reason: Annotated[Words, Field(description="For `annotate`, the comment.")]
    claim_code: Words | None = None
    quote: Annotated[Words | None, Field(description="For `add`: the claim's words.")] = None
    claim_kind: Words | None = None
    asserted_by: Annotated[Words | None, Field(examples=[*VOICES])] = None
    note_placement: Annotated[Words | None, Field(examples=[*PLACEMENTS])] = None
    note: Annotated[Words | None, Field(description="The note's words.")] = None
    time_frame: Annotated[Words | None, Field(examples=[*TIME_FRAMES])] = None
    review_id: Annotated[Words | None, Field(description="For `undo_row`: only this one.")] = None
    overrule: Overrule = False


class RowQueue(ReviewQueue):
    request, line = WorksheetReview, RowReview
    filters = MappingProxyType({"concern": "Why"})

    def waiting(self, results: Results, failed: bool) -> pl.DataFrame:
        concern = (
            pl.when(pl.col("review_id").is_not_null())
            .then(pl.lit("review_not_in_force"))
            .when(pl.col("disclosure") == NOT_CARRIED)
            .then(pl.lit("gap_found"))
            .otherwise(pl.lit("fact_unread"))
        )
        rows = waiting(results.project, results.kept(api.sheets)).with_columns(concern=concern)
        rows = with_searched_words(rows, "piece_id", "claim_code", "claim_label")
        return rows.sort(pl.col("concern").cast(pl.Enum(list(CONCERNS))), maintain_order=True)

    def card(self, results: Results, row: Json) -> Json:
        return {"seen": seen(results, row["piece_id"]), "advice": CONCERNS[row["concern"]]}

    def read_form(self, results: Results, form: ReviewForm) -> Json:
        if form.seen and form.seen != seen(results, form.subject):
            raise HTTPException(
                409, "The piece was read anew after this page was shown. Reload it."
            )
        typed = {name: x for name, x in (form.model_extra or {}).items() if str(x).strip()}
        return typed | {"action": form.choice, "piece_id": form.subject, "reason": form.words}

    def line_for(self, results: Results, stated: Json) -> RowReview:
        return propose(results.project, results.published, results.name, stated)

    def describe(self, results: Results, line: RowReview) -> Description:
        name = f"{line.claim_code} ({line.piece_id})" if line.claim_code else line.piece_id
        page = ("pieces", line.piece_id) if line.piece_id in results.kept(_piece_ids) else None
        subject = line.claim_label or line.piece_id
        return Description(subject, DECISIONS[line.action], "", name, line.reason, page)

    def reversal(self, results: Results, line: RowReview, log: Sequence[RowReview]) -> Json | None:
        if all(change.line != line for change in standing(log, line.piece_id, line.piece_ref)):
            return None
        return {"action": "undo_row", "piece_id": line.piece_id, "review_id": line.review_id}


def _piece_ids(results: Results) -> set[str]:
    return {sheet["piece_id"] for sheet in results.kept(api.sheets)["worksheets"]}


def seen(results: Results, piece_id: str) -> str:
    """A hash that changes when a code may have come to mean another claim. Empty if it is gone."""
    piece, facts = (
        results.published.table(view, results.name, piece_id=piece_id)
        for view in ("pieces", "stages.claim_facts")
    )
    spans = sorted(facts["claim_code", "start_char", "end_char"].rows())
    return digest([piece["text"].item(), spans])[:32] if piece.height else ""
