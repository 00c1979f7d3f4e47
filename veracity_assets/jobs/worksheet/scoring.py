"""Computing disclosure, horizon and the author flag from the four facts. No model is called."""

from typing import NamedTuple

import polars as pl

from veracity_assets.jobs.worksheet.asking import CLAIM_FACTS
from veracity_assets.jobs.worksheet.checklist import UNREAD, Rules
from veracity_assets.jobs.worksheet.facts import (
    ELSEWHERE,
    ENDED,
    FIRM,
    FUTURE,
    HERE,
    IS_A_NOTICE,
    NOWHERE,
    PIECE_ID,
    STANDS_FOR_UNREAD,
    THIRD_PARTY,
)
from veracity_assets.jobs.worksheet.reading import PIECE_REF
from veracity_assets.jobs.worksheet.review_log import COMMENT, DISMISSED
from veracity_assets.jobs.worksheet.reviews import IN_FORCE
from veracity_assets.store.schema import BOOLEAN, DATASET, INTEGER, TEXT, TEXTS, Column, Table

SCORING_VERSION = "1"
NOTICE = "This worksheet is for a reviewer. It does not approve, reject or clear any piece."
DISCLAIMER = (
    "Each checklist that Veracity ships is illustrative: no regulator's rule, and no legal advice."
)

NOT_CARRIED, OPEN, CARRIED, NOT_REQUIRED = DISCLOSURES = (
    *("not_carried", "not_determined", "carried", "not_required"),
)
"""In the order in which a reviewer should see them."""
CALLS = {True: CARRIED, False: NOT_CARRIED}
HORIZONS = {ENDED: "historical", FUTURE: "forward_looking"}

WORKSHEET_ROWS = Table(
    "worksheet_rows",
    "One row per claim in a piece, and per required notice, after reviewers' changes.",
    key=CLAIM_FACTS.key,
    public=True,
    columns=(
        DATASET,
        *CLAIM_FACTS.columns[2:9],
        Column(
            "disclosure",
            TEXT,
            "Whether the required note is where the checklist wants it.",
            among=DISCLOSURES,
        ),
        Column(
            "horizon",
            TEXT,
            "Whether the claim is about the past or the future.",
            among=(*HORIZONS.values(), OPEN),
        ),
        Column("item", TEXT, "The checklist item for this kind of claim.", nullable=True),
        CLAIM_FACTS.columns[1],
        *CLAIM_FACTS.columns[9:],
        Column("changed", TEXTS, "The facts that reviewers corrected, or `added`.", nullable=True),
        Column("reviewers", TEXTS, "Who corrected it, added it or commented.", nullable=True),
    ),
)
WORKSHEETS = Table(
    "worksheets",
    "One row per piece.",
    key=("piece_id",),
    public=True,
    columns=(
        DATASET,
        PIECE_ID,
        PIECE_REF,
        Column(
            "needs_author_review",
            BOOLEAN,
            "Whether a claim about the future has no note anywhere. Null if that is undetermined.",
            nullable=True,
        ),
        Column("status", TEXT, "Whether it was read.", among=("read", "unanswered")),
        Column("cause", TEXT, "Why it could not be read or judged.", nullable=True),
        Column(
            "claims",
            INTEGER,
            "The number of claims found. Null if it is unanswered.",
            nullable=True,
        ),
        Column(
            "gaps",
            INTEGER,
            "The number of `not_carried` rows. Null, not 0, if part is unread.",
            nullable=True,
        ),
        Column(
            "reviewed_by",
            TEXTS,
            "The reviewers whose changes are in force. A review is not an approval.",
            True,
        ),
        Column("dismissed", INTEGER, "The number of rows that reviewers dismissed.", True),
        Column(
            "lapsed_reviews",
            INTEGER,
            "The number of reviewers' changes that are not in force.",
            True,
        ),
    ),
)


class Findings(NamedTuple):
    """The tables that the calls are computed from."""

    facts: pl.DataFrame
    readings: pl.DataFrame
    reviews: pl.DataFrame
    corrected_facts: pl.DataFrame

    def without_reviews(self) -> "Findings":
        return self._replace(reviews=self.reviews.clear(), corrected_facts=self.facts.clear())

    def reviewed_facts(self) -> pl.DataFrame:
        key, subject = ("piece_id", "claim_code"), pl.col("subject")
        in_force = self.reviews.filter(status=IN_FORCE)
        who = in_force.group_by(key).agg(
            changed=subject.filter(subject != COMMENT),
            reviewers=pl.col("reviewer").unique(maintain_order=True),
        )
        unchanged = self.facts.join(self.corrected_facts, on=key, how="anti")
        return (
            pl.concat([unchanged, self.corrected_facts], how="diagonal")
            .join(in_force.filter(subject=DISMISSED), on=key, how="anti")
            .join(who, on=key, how="left")
            .sort(CLAIM_FACTS.key)
        )


def make_worksheets(
    findings: Findings, pieces: pl.DataFrame, rules: Rules
) -> tuple[pl.DataFrame, ...]:
    rows, is_withheld = with_calls(findings.reviewed_facts(), rules), STANDS_FOR_UNREAD
    readings, is_in_force = findings.readings, pl.col("status") == IN_FORCE
    reviews = findings.reviews.group_by("piece_id").agg(
        reviewed_by=pl.col("reviewer").filter(is_in_force).unique(maintain_order=True),
        dismissed=(is_in_force & (pl.col("subject") == DISMISSED)).sum(),
        lapsed_reviews=(~is_in_force).sum(),
    )
    counts = rows.group_by("piece_id").agg(
        needs_author_review=author_flag(),
        claims=(~is_withheld & ~IS_A_NOTICE).sum(),
        is_partly_read=is_withheld.any(),
        gaps=(pl.col("disclosure") == NOT_CARRIED).sum(),
    )
    causes = readings.sort("judge").group_by("piece_id").agg(pl.col("cause").drop_nulls().first())
    is_read = pl.col("cause").is_null()
    sheets = (
        pieces.select("piece_id", "piece_ref")
        .join(causes, on="piece_id")
        .join(counts, on="piece_id", how="left")
        .join(reviews, on="piece_id", how="left")
        .with_columns(
            pl.when(is_read).then(pl.col("claims", "gaps").fill_null(0)),
            pl.col("dismissed", "lapsed_reviews").fill_null(0),
            status=pl.when(is_read).then(pl.lit("read")).otherwise(pl.lit("unanswered")),
            needs_author_review=pl.when(is_read & pl.col("claims").is_null())
            .then(False)
            .otherwise("needs_author_review"),
        )
    )
    may_hide_gaps = pl.col("is_partly_read").fill_null(False) & (pl.col("gaps") == 0)
    return rows, sheets.with_columns(pl.when(~may_hide_gaps).then("gaps"))


def with_calls(facts: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """A note that is wanted on the same page is `not_determined` where pages are not known."""
    kind, voice, note = map(pl.col, ("claim_kind", "asserted_by", "note_placement"))
    items = {name: rule.item for name, rule in rules.by_kind.items()}
    allows = {name: rule.note for name, rule in rules.by_kind.items()}
    wanted = kind.replace_strict(allows, default=None, return_dtype=TEXT)
    any_voice = kind.is_in([name for name, rule in rules.by_kind.items() if rule.any_voice])
    page, note_page = (pl.col(x) if x in facts else pl.lit(None) for x in ("page", "note_page"))
    is_near_enough = (wanted == "anywhere") | ((wanted == "same_page") & (page == note_page))
    is_carried = (note == HERE) | ((note == ELSEWHERE) & is_near_enough)
    return facts.with_columns(
        item=kind.replace_strict(items, default=None, return_dtype=TEXT),
        disclosure=pl.when((voice == THIRD_PARTY) & ~any_voice)
        .then(pl.lit(NOT_REQUIRED))
        .when(wanted.is_null() | ((voice != FIRM) & ~any_voice) | (note == UNREAD))
        .then(pl.lit(OPEN))
        .otherwise(is_carried.replace_strict(CALLS, default=OPEN, return_dtype=TEXT)),
        horizon=pl.col("time_frame").replace_strict(HORIZONS, default=OPEN, return_dtype=TEXT),
    )


def author_flag() -> pl.Expr:
    """Aggregates a piece's rows. The flag is null if it depends on a fact that is unread."""

    def known(name: str) -> pl.Expr:
        return pl.when(pl.col(name) != UNREAD).then(pl.col(name))

    has_item = pl.when(pl.col("claim_kind") != UNREAD).then(pl.col("item").is_not_null())
    is_bare = has_item & (known("time_frame") == FUTURE) & (known("note_placement") == NOWHERE)
    return is_bare.any(ignore_nulls=False)
