"""The recommended action. The first matching rule sets it, and wide disagreement lowers it."""

from collections import Counter
from typing import NamedTuple

from veracity_assets.jobs.verify.dials import TrustDials
from veracity_assets.jobs.verify.scoring.bands import AGAINST, FOR, INCOMPLETE, NOT_CHECKABLE
from veracity_assets.jobs.verify.trust.case import Case, Vote

SAFE, REVIEW, OUT_OF_SCOPE, SYNTHETIC = ACTIONS = (
    "safe_to_send",
    "needs_review",
    "out_of_scope",
    "synthetic_only",
)
STEP_DOWN = {SAFE: REVIEW, REVIEW: OUT_OF_SCOPE}
FEWEST_MODELS, FEWEST_VENDORS = 3, 2
ALL_SYNTHETIC = "All the evidence was written by a model."


class Action(NamedTuple):
    action: str
    action_reason: str
    footnote: str | None = None


def action_of(case: Case, confidence: float | None, dials: TrustDials) -> Action:
    if case.verdict == INCOMPLETE:
        return Action(REVIEW, "An answer is missing.")
    if case.verdict == NOT_CHECKABLE or confidence is None:
        return Action(OUT_OF_SCOPE, "Nothing in it can be checked.")
    action, reason = _first_rule(case, confidence, dials)
    sure = [vote.confidence for vote in case.votes if vote.confidence is not None]
    disagree = len({vote.vote for vote in case.votes}) > 1
    if disagree and round(max(sure) - min(sure), 12) > dials.spread_max:
        span = f"The judges disagree, with confidences from {min(sure):.2f} to {max(sure):.2f}."
        return Action(STEP_DOWN.get(action, action), reason, span)
    return Action(action, reason)


def _first_rule(case: Case, confidence: float, dials: TrustDials) -> tuple[str, str]:
    votes, counts = case.votes, Counter(vote.vote for vote in case.votes)
    split = ", ".join(f"{count} {vote}" for vote, count in counts.most_common())
    weighed = case.sided or [source for source in case.sources if source.mass]
    is_synthetic = bool(weighed) and all(source.source_type == "synthetic" for source in weighed)

    def two_thirds(count: int) -> bool:
        return 3 * count >= 2 * len(votes)

    if two_thirds(counts["abstain"]):
        return OUT_OF_SCOPE, "There is too little evidence." + f" {ALL_SYNTHETIC}" * is_synthetic
    if is_synthetic:
        return SYNTHETIC, ALL_SYNTHETIC
    side = "for" if case.verdict in FOR else "against" if case.verdict in AGAINST else None
    agreeing = [vote for vote in votes if vote.vote == side]
    if counts["abstain"] or not two_thirds(len(agreeing)):
        return REVIEW, f"The panel is not agreed on a side: {split}."
    sure = [vote for vote in agreeing if (vote.confidence or 0) >= dials.safe_min]
    too_small = f"The panel has under {FEWEST_MODELS} models from {FEWEST_VENDORS} vendors."
    lacks = {
        too_small: _is_small(votes),
        f"Too few judges reach {dials.safe_min:.2f}.": not two_thirds(len(sure)),
        f"Confidence is under {dials.safe_min:.2f}.": confidence < dials.safe_min,
    }
    if reasons := [reason for reason, is_lacking in lacks.items() if is_lacking]:
        return REVIEW, " ".join(reasons)
    return SAFE, f"The panel is agreed and confident: {split}."


def _is_small(votes: list[Vote]) -> bool:
    models, vendors = ({getattr(v, name).casefold() for v in votes} for name in ("model", "vendor"))
    return len(models) < FEWEST_MODELS or len(vendors) < FEWEST_VENDORS
