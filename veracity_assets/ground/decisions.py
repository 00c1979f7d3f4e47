"""The decisions in the review log that are in force, by unit."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC
from typing import Any

import polars as pl

from veracity_assets.ground.columns import OFFSETS, SENT, TEXT_ID, THEME, UNIT_ID
from veracity_assets.ground.review_log import Decision
from veracity_assets.search.terms import words as words_in
from veracity_assets.store.schema import BOOLEAN, DATASET, INTEGER, TEXT, TIMESTAMP, Column, Table

UNIT_REVIEWS = Table(
    "unit_reviews",
    "One row per unit that has a reviewer's decision in force.",
    key=("unit_id",),
    public=True,
    columns=(
        DATASET,
        TEXT_ID,
        UNIT_ID,
        Column("decision", TEXT, "The latest ruling.", True, among=("approve", "reject")),
        Column("reason", TEXT, "The reason given for it.", nullable=True),
        Column("reviewer", TEXT, "Who ruled, or else who last corrected it."),
        Column("reviewed_at", TIMESTAMP, "When, in UTC."),
        Column("has_own_evidence", BOOLEAN, "Whether its evidence was corrected."),
        THEME,
    ),
)
CORRECTED_EVIDENCE = Table(
    "corrected_evidence",
    "One row per passage that a reviewer gave as a unit's evidence.",
    key=("unit_id", "rank"),
    columns=(DATASET, UNIT_ID, Column("rank", INTEGER, "In the reviewer's order."), *OFFSETS),
)


def in_force(units: pl.DataFrame, log: Sequence[Decision]) -> tuple[pl.DataFrame, ...]:
    """The latest ruling, the latest evidence and the latest theme each stand on their own.

    Words that were rejected anywhere in the dataset cannot be brought back by submitting them.
    """
    rulings = {_words(one.text): one for one in log if one.action in ("approve", "reject")}
    rejected = {words: one for words, one in rulings.items() if one.action == "reject"}
    latest: dict[str, dict[str, Decision]] = defaultdict(dict)
    for one in log:
        subject = one.action if one.action in ("evidence", "theme") else "ruling"
        latest[one.binding] |= {subject: one, "any": one}
    reviews: list[dict[str, Any]] = []
    passages = []
    for text_id, unit_id, binding, text in units["text_id", "unit_id", "binding", "text"].rows():
        own = latest.get(binding, {})
        for words in rejected if text_id.startswith(SENT) else ():
            own = {"ruling": rejected[words]} | own if words in _words(text) else own
        if not own:
            continue
        ruling, evidence, theme = map(own.get, ("ruling", "evidence", "theme"))
        last = ruling or own["any"]
        reviews.append(
            {
                "text_id": text_id,
                "unit_id": unit_id,
                "decision": ruling and ruling.action,
                "reason": ruling and ruling.reason,
                "reviewer": last.reviewer,
                "reviewed_at": last.at.astimezone(UTC).replace(tzinfo=None),
                "has_own_evidence": evidence is not None,
                "theme": theme and theme.theme,
            }
        )
        passages += [
            {"unit_id": unit_id, "rank": rank, "start_char": start, "end_char": end}
            for rank, (start, end) in enumerate((evidence and evidence.passages) or (), 1)
        ]
    return UNIT_REVIEWS.frame(reviews), CORRECTED_EVIDENCE.frame(passages)


def _words(text: str) -> str:
    return f" {' '.join(words_in(text))} "
