"""The decisions in the review log that are in force, by unit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC
from functools import cache
from typing import Any, NamedTuple

import polars as pl

from veracity_assets.documents.plain_text import plain
from veracity_assets.jobs.ground.columns import OFFSETS, TEXT_ID, THEME, UNIT_ID
from veracity_assets.jobs.ground.cutting import covering, sentences
from veracity_assets.jobs.ground.review_log import Decision, standing
from veracity_assets.search.terms import terms, words
from veracity_assets.store.schema import BOOLEAN, DATASET, INTEGER, TEXT, TIMESTAMP, Column, Table

LAPSED = "lapsed"
MIN_CONTENT_WORDS = 3
"""Rejected text with fewer content words, such as "No.", matches only as a whole sentence."""

UNIT_REVIEWS = Table(
    "unit_reviews",
    "One row per unit that has a reviewer's decision in force, or words rejected earlier.",
    key=("unit_id",),
    public=True,
    columns=(
        DATASET,
        TEXT_ID,
        UNIT_ID,
        Column(
            "decision",
            TEXT,
            "The decision. `lapsed` means its words were rejected before an edit, or in "
            "another text.",
            nullable=True,
            among=("approve", "reject", LAPSED),
        ),
        Column("reason", TEXT, "The reviewer's reason.", nullable=True),
        Column("reviewer", TEXT, "Who decided, or else who last corrected it."),
        Column("reviewed_at", TIMESTAMP, "When, in UTC."),
        Column("has_own_evidence", BOOLEAN, "Whether a reviewer chose its evidence."),
        THEME,
    ),
)
CORRECTED_EVIDENCE = Table(
    "corrected_evidence",
    "One row per passage that a reviewer gave as a unit's evidence.",
    key=("unit_id", "rank"),
    columns=(DATASET, UNIT_ID, Column("rank", INTEGER, "In the reviewer's order."), *OFFSETS),
)


class Reviews(NamedTuple):
    log: Sequence[Decision]
    moved: frozenset[str]
    """Bindings of rejections whose text has left its row. These apply to every row."""

    @classmethod
    def of(cls, log: Sequence[Decision], texts: pl.DataFrame) -> "Reviews":
        """`texts` has the `text_id` and `text` of every row of the dataset."""
        rejections = [line for line in log if line.action == "reject"]
        named = texts.filter(pl.col("text_id").is_in([line.text_id for line in rejections]))
        rows = dict(named["text_id", "text"].iter_rows())
        moved = (x.binding for x in rejections if x.text.strip() not in rows.get(x.text_id, ""))
        return cls(log, frozenset(moved))


def in_force(
    units: pl.DataFrame, reviews: Reviews, submissions: pl.DataFrame
) -> tuple[pl.DataFrame, ...]:
    latest = standing(reviews.log)
    rulings = [decisions["ruling"] for decisions in latest.values() if "ruling" in decisions]
    lapsed = dict(_rejected_before(units, rulings, reviews.moved, set(submissions["id"])))
    is_decided = pl.col("binding").is_in(list(latest)) | pl.col("unit_id").is_in(list(lapsed))
    rows: list[dict[str, Any]] = []
    passages = []
    decided = units.filter(is_decided).select("text_id", "unit_id", "binding")
    for text_id, unit_id, binding in decided.iter_rows():
        ruling, evidence, theme = map(latest[binding].get, ("ruling", "evidence", "theme"))
        ruling = lapsed.get(unit_id, ruling)
        last = ruling or max(latest[binding].values(), key=_time)
        rows.append(
            {
                "text_id": text_id,
                "unit_id": unit_id,
                "decision": LAPSED if unit_id in lapsed else ruling and ruling.action,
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
    return UNIT_REVIEWS.frame(rows), CORRECTED_EVIDENCE.frame(passages)


def _rejected_before(
    units: pl.DataFrame, rulings: Sequence[Decision], moved: frozenset[str], submitted: set[str]
) -> Iterator[tuple[str, Decision]]:
    """Units that contain text rejected under another binding, each with that rejection.

    A rejection applies to its own row after an edit, to any submission, and to any row once it has
    `moved`. It stops applying to a row when someone approves that text there.
    """
    rejections, approvals = defaultdict(list), defaultdict(list)
    in_row = cache(lambda text_id: _words("\n".join(units.filter(text_id=text_id)["text"])))
    for ruling in rulings:
        if ruling.action == "approve":
            approvals[ruling.binding].append(ruling)
            approvals[ruling.text_id].append(ruling)
            continue
        # Its parts count too, in case the same words are now cut into smaller units.
        for part in {ruling.text, *(span.of(ruling.text) for span in covering(ruling.text))}:
            if (key := _words(part)).strip():
                rejections[key].append((part, ruling))
    if not rejections:
        return
    rejected = {line.binding for lines in rejections.values() for _, line in lines}
    in_rows = set(units["text_id", "binding"].iter_rows())
    normalised = units["text"].map_elements(_words, TEXT)
    found = normalised.str.extract_many([*rejections], overlapping=True)
    candidates = units.with_columns(found=found).filter(pl.col("found").list.len() > 0)
    for unit in candidates.remove(pl.col("binding").is_in(rejected)).iter_rows(named=True):
        text_id, text = unit["text_id"], unit["text"]
        approved = [*approvals[unit["binding"]], *approvals[text_id]]
        since = max((_time(x) for x in approved if _words(x.text) == _words(text)), default=0)
        reaching = [
            line
            for key in unit["found"]
            for part, line in rejections[key]
            if line.text_id == text_id or line.binding in moved or text_id in submitted
            if (text_id, line.binding) not in in_rows and _time(line) > since
            if len(terms(key)) >= MIN_CONTENT_WORDS or _by_sentence(part) in _by_sentence(text)
            if part == line.text or _words(line.text) in in_row(text_id)
        ]
        if reaching:
            yield unit["unit_id"], max(reaching, key=_time)


def _words(text: str) -> str:
    """Normalise case, punctuation, spacing and markup."""
    return f" {' '.join(words(plain(text)))} "


def _by_sentence(text: str) -> str:
    return f"|{'|'.join(_words(span.of(text)) for span in sentences(text))}|"


def _time(decision: Decision) -> float:
    return decision.at.timestamp()
