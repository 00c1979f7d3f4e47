"""The ten fact-checker ratings. docs/scoring.md has this decision table, in the same order."""

from typing import Literal, get_args

from veracity_assets.jobs.verify.scoring.bands import AGAINST, FOR, INCOMPLETE
from veracity_assets.jobs.verify.trust.case import Case, Leaf, Source

Rating = Literal[
    "true", "mostly_true", "mixed", "mostly_false", "false",
    "unverifiable", "outdated", "misleading", "lacks_context", "contested_definition",
]  # fmt: skip
RATINGS: tuple[Rating, ...] = get_args(Rating)


def rating_of(case: Case, side_mass_min: float, *, verified: bool) -> Rating | None:
    if case.verdict == INCOMPLETE:
        return None
    holds, unclear = case.verdict in FOR, case.verdict == "unclear"
    verdicts = {leaf.verdict for leaf in case.leaves}
    # An OR holds whatever becomes of its other leaves.
    is_split = not holds and verdicts & {*FOR} and verdicts & {*AGAINST}
    rows: dict[Rating, object] = {
        "unverifiable": not case.is_committed and not (unclear and case.sided),
        "outdated": any(_is_outdated(leaf, case) for leaf in case.deciding),
        "contested_definition": case.examined.get("definition"),
        "mixed": unclear or is_split or any(_is_disputed(x, side_mass_min) for x in case.deciding),
        "misleading": holds and case.examined.get("framing"),
        "lacks_context": holds and case.examined.get("qualification"),
        "true": case.verdict == "supported" and verified,
        "mostly_true": holds,
        "mostly_false": case.verdict == "leans_refuted",
        "false": True,
    }
    return next(rating for rating, fits in rows.items() if fits)


def _is_disputed(leaf: Leaf, side_mass_min: float) -> bool:
    """Whether the weaker side has enough mass, and at least half that of the stronger."""
    weaker, stronger = sorted((round(leaf.mass(1), 12), round(leaf.mass(-1), 12)))
    return weaker > 0 and weaker >= max(side_mass_min, stronger / 2)


def _is_outdated(leaf: Leaf, case: Case) -> bool:
    """Whether newer evidence replaced the support. A debunked rumour is false, not outdated."""
    older, newer = leaf.on(1), leaf.on(-1)
    if not older or not newer:
        return False
    if all(source.status == "superseded" for source in older):
        return any(source.status != "superseded" for source in newer)
    old_grade, new_grade = _grade(older), _grade(newer)
    if new_grade > old_grade or old_grade == 4 > new_grade:
        return False
    supported_on = [source.published for source in older]
    refuted_on = [x.published for x in newer if x.published and _grade([x]) <= old_grade]
    gap = case.ladder.patterns.outdated_days
    return bool(refuted_on) and all(
        on and (min(refuted_on) - on).days >= gap for on in supported_on
    )


def _grade(sources: list[Source]) -> int:
    """The best tier among the sources, counting tiers 1 and 2 as equal."""
    return max(2, min(source.tier for source in sources))
