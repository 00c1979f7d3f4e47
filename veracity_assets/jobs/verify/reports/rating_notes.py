"""Why a claim's rating is not the one that its verdict suggests."""

from veracity_assets.jobs.verify.corrections.applying import RATING_OF
from veracity_assets.jobs.verify.scoring.bands import AGAINST, FOR
from veracity_assets.store.snapshots import Json

NOTES = {
    "advisor": "A second model read the evidence, and changed the rating.",
    "split": "One of its parts holds, and another does not.",
    "divided": "The evidence is divided, or one part holds and another does not.",
    "mixed": "The weaker side has at least half as much evidence as the stronger.",
    "outdated": "The sources for it were superseded, or newer ones contradict them.",
    "contested_definition": "It turns on a term that the sources define differently.",
    "misleading": "Its facts hold, but a judge found its wording slanted.",
    "lacks_context": "It holds, but leaves out something that changes its meaning.",
    "mostly_true": "“True” needs most support from tiers 1 and 2, and no tier 1 source against.",
    "unverifiable": "No source takes a side.",
}


def rating_note(claim: Json) -> str | None:
    """One of `NOTES`, or None where the rating only restates the verdict.

    A row of a list has no `leaves`, so its note on `mixed` gives both possible reasons.
    """
    if (rating := claim["rating"]) in (None, RATING_OF.get(claim["verdict"], "unverifiable")):
        return None
    if claim["rated_by"] == "advisor":
        return NOTES["advisor"]
    if "leaves" not in claim:
        return NOTES["divided" if rating == "mixed" else rating]
    verdicts = {leaf["verdict"] for leaf in claim["leaves"]}
    is_split = claim["verdict"] not in FOR and verdicts & {*FOR} and verdicts & {*AGAINST}
    return NOTES["split" if rating == "mixed" and is_split else rating]
