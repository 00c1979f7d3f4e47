"""A verdict's confidence, action, rating, flags and votes, as columns and tables."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from veracity_assets.jobs.verify.columns import CLAIM_ID, JUDGE
from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.jobs.verify.trust.action import ACTIONS, action_of
from veracity_assets.jobs.verify.trust.case import Case
from veracity_assets.jobs.verify.trust.confidence import (
    CEILINGS,
    confidence_of,
    field_reliability,
    is_verified,
)
from veracity_assets.jobs.verify.trust.flags import FLAGS, Flags, raise_flags, raised
from veracity_assets.jobs.verify.trust.rating import RATINGS, rating_of
from veracity_assets.store.schema import BOOLEAN, DATASET, FLOAT, SHARE, TEXT, TEXTS, Column, Table

RATING_SIGNALS = ("qualification", "definition")

TRUST = (
    Column(
        "confidence", FLOAT, "max(p, 1 - p), capped by every ceiling that applies.", True, SHARE
    ),
    Column("action", TEXT, "What to do with the verdict, given the judges' votes.", among=ACTIONS),
    Column(
        "rating", TEXT, "The fact-checking rating. Null while `incomplete`.", True, among=RATINGS
    ),
    Column("flags", TEXTS, "The manipulation flags that were raised."),
    Column("unchecked", TEXTS, "The flags and rating signals that were not checked."),
    Column("ceiling", TEXT, "The ceiling that capped the confidence.", True, among=CEILINGS),
    Column(
        "verified",
        BOOLEAN,
        "Whether most support is from tier 1 and 2 sources, with no tier 1 against.",
    ),
    Column("provisional", BOOLEAN, "Whether the verdict takes a side with low confidence."),
    Column("action_reason", TEXT, "The reason for `action`."),
    Column("footnote", TEXT, "A note, if the judges' confidences are far apart.", nullable=True),
    Column("rated_by", TEXT, "Who set `rating`.", True, among=("rubric", "advisor", "editor")),
    Column(
        "rubric_rating",
        TEXT,
        "The rating as computed, before any advisor or editor.",
        True,
        among=RATINGS,
    ),
    Column(
        "field_reliability", FLOAT, "How well findings in the claim's field hold up.", True, SHARE
    ),
)
ASSESSED = Table("assessed", "", ("claim_id",), (CLAIM_ID, *TRUST))

RAISED_FLAGS = Table(
    "flags",
    "One row per raised flag.",
    key=("claim_id", "flag"),
    public=True,
    columns=(
        DATASET,
        CLAIM_ID,
        Column("flag", TEXT, "The flag's name.", among=FLAGS),
        Column("detail", TEXT, "What was found."),
        Column("items", TEXTS, "The items that raised it. Empty if the claim's wording did."),
    ),
)

VOTES = Table(
    "votes",
    "One row per claim and judge: that judge's own result. A failed judge has no row.",
    key=("claim_id", "judge"),
    public=True,
    columns=(
        DATASET,
        CLAIM_ID,
        JUDGE,
        Column(
            "vote",
            TEXT,
            "The side that the judge takes.",
            among=("for", "against", "unclear", "abstain"),
        ),
        Column("confidence", FLOAT, "The judge's max(p, 1 - p). Null if it abstains.", True, SHARE),
        Column("model", TEXT, "The judge's model."),
        Column("vendor", TEXT, "The model's vendor."),
    ),
)


class Assessment(NamedTuple):
    claims: pl.DataFrame
    """`claim_id`, and the `TRUST` columns."""
    flags: pl.DataFrame
    votes: pl.DataFrame


def assess(cases: Sequence[Case], advice: pl.DataFrame, dials: Dials) -> Assessment:
    flags = raise_flags(cases)
    advised = {row["claim_id"]: row for row in advice.iter_rows(named=True)}
    return Assessment(
        ASSESSED.frame(
            _advised(_computed(case, flags[case.id], dials), advised.get(case.id)) for case in cases
        ),
        RAISED_FLAGS.frame(
            {"claim_id": claim_id, "flag": name, "detail": found.detail, "items": list(found.items)}
            for claim_id, claim_flags in flags.items()
            for name, found in sorted(claim_flags.items())
            if found
        ),
        VOTES.frame(
            {"claim_id": case.id} | vote._asdict() for case in cases for vote in case.votes
        ),
    )


def _computed(case: Case, flags: Flags, dials: Dials) -> dict[str, Any]:
    confidence, ceiling = None, None
    if case.p is not None:
        is_named = bool(flags["self_reference"])
        confidence, ceiling = confidence_of(case, case.p, dials, is_about_a_judge=is_named)
    verified = is_verified(case)
    return {
        "claim_id": case.id,
        "confidence": confidence,
        "ceiling": ceiling,
        "verified": verified,
        "provisional": case.is_committed and (confidence or 0) < dials.provisional_below,
        **action_of(case, confidence, dials)._asdict(),
        "rubric_rating": rating_of(case, dials.side_mass_min, verified=verified),
        "field_reliability": field_reliability(case),
        "flags": raised(flags),
        "unchecked": [x for x in (*FLAGS, *RATING_SIGNALS) if x not in flags | case.examined],
    }


def _advised(computed: dict[str, Any], advice: dict[str, Any] | None) -> dict[str, Any]:
    """If the advisor revises the rating, that is published. Nothing else changes."""
    rating, by = computed["rubric_rating"], "rubric"
    if advice and advice["outcome"] == "failed":
        computed["unchecked"].append("advisor")
    elif advice and advice["outcome"] == "revises" and advice["rating"] != rating:
        rating, by = advice["rating"], "advisor"
    return computed | {"rating": rating, "rated_by": rating and by}
