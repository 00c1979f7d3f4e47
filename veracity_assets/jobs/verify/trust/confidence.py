"""Confidence: max(p, 1 - p), capped by every ceiling that applies."""

from collections import Counter
from typing import NamedTuple

from veracity_assets.jobs.verify.dials import TrustDials
from veracity_assets.jobs.verify.scoring.bands import FOR
from veracity_assets.jobs.verify.trust.case import Case, Leaf
from veracity_assets.project.ladder import plain_name

CEILINGS = tuple(
    name.removeprefix("ceiling_") for name in TrustDials.model_fields if name.startswith("ceiling_")
)
BOUND_BY = {
    "two_tier_1": "two or more tier 1 sources",
    "tier_1_and_2": "a tier 1 and a tier 2 source",
    "one_tier_1": "one tier 1 source",
    "tier_2": "tier 2 sources",
    "two_tier_3": "two or more tier 3 sources",
    "one_tier_3": "one tier 3 source",
    "tier_4": "tier 4 sources only",
    "no_source": "no source",
    "recent_fact": "an event under 72 hours old",
    "recent_motive": "the motive for an event under 72 hours old",
    "self_reference": "a claim about a judge or its maker",
}


class Confidence(NamedTuple):
    confidence: float
    ceiling: str | None
    """The ceiling that capped it, if any."""


def confidence_of(case: Case, p: float, dials: TrustDials, *, is_about_a_judge: bool) -> Confidence:
    def height(ceiling: str) -> float:
        return float(getattr(dials, f"ceiling_{ceiling}"))

    ceilings = [max(_sourcing_met(leaf, case.side), key=height) for leaf in case.deciding]
    if case.claim["recent"]:
        ceilings.append("recent_motive" if case.claim["about_motive"] else "recent_fact")
    if is_about_a_judge:
        ceilings.append("self_reference")
    lowest, unbound = min(ceilings, key=height), round(max(p, 1 - p), 12)
    return Confidence(min(height(lowest), unbound), lowest if height(lowest) < unbound else None)


def _sourcing_met(leaf: Leaf, side: int) -> list[str]:
    """The sourcing ceilings that a leaf qualifies for. A group counts at its best member's tier."""
    tiers = Counter(min(source.tier for source in group) for group in leaf.independent(side))
    rows = {
        "two_tier_1": tiers[1] >= 2,
        "tier_1_and_2": tiers[1] and tiers[2],
        "one_tier_1": tiers[1],
        "tier_2": tiers[2],
        "two_tier_3": tiers[3] >= 2,
        "one_tier_3": tiers[3],
        "tier_4": tiers[4],
        "no_source": not tiers,
    }
    return [row for row, is_met in rows.items() if is_met]


def is_verified(case: Case) -> bool:
    """In each deciding leaf, most support is from the top two tiers and no tier 1 is against."""
    return case.verdict in FOR and all(
        2 * sum(source.mass for source in leaf.on(1) if source.tier <= 2) > leaf.mass(1)
        and not any(source.tier == 1 for source in leaf.on(-1))
        for leaf in case.deciding
    )


def field_reliability(case: Case) -> float | None:
    """Shown beside the confidence, and never multiplied into it."""
    fields = (plain_name(case.claim[name] or "") for name in ("subject", "domain", "field"))
    known = case.ladder.field_reliability
    return next((known[name] for name in fields if name in known), None)
