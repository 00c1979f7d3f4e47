"""Every manipulation flag, for every claim: raised, clear, or not checked."""

from collections.abc import Callable, Iterable, Sequence

from veracity_assets.jobs.verify.scoring.bands import INCOMPLETE
from veracity_assets.jobs.verify.trust import claim_flags, source_flags
from veracity_assets.jobs.verify.trust.case import Case, Finding

Rule = Callable[[Case], Iterable[Finding]]

OF_EVIDENCE: tuple[Rule, ...] = (
    source_flags.confidence_laundering,
    source_flags.citogenesis,
    source_flags.coordinated_sourcing,
    source_flags.tier_inflation,
    source_flags.preprint_pump,
    claim_flags.anchoring,
    source_flags.data_disappearance,
    source_flags.institutional_capture,
    claim_flags.planted_instruction,
)
BY_CODE = (*OF_EVIDENCE, claim_flags.self_reference)
WARM_UP = claim_flags.warm_up_then_defect.__name__
BY_MODEL = ("unverifiable_by_design", "selective_skepticism", "framing")
FLAGS = (*(rule.__name__ for rule in BY_CODE), WARM_UP, *BY_MODEL)

Flags = dict[str, Finding | None]
"""None for a flag that is clear. One that was not checked is absent."""


def raise_flags(cases: Sequence[Case]) -> dict[str, Flags]:
    """Flags by claim id. Pass all of a submitter's claims together: one flag compares them."""
    flags = {case.id: _of_one(case) for case in cases}
    whole = [case.id for case in cases if case.verdict != INCOMPLETE]
    flagged = {claim_id: any(flags[claim_id].values()) for claim_id in whole}
    defections = claim_flags.warm_up_then_defect(cases, flagged)
    for claim_id in whole:
        case_flags = flags[claim_id]
        items = _as_one(filter(None, case_flags.values()))
        defection = defections.get(claim_id)
        case_flags[WARM_UP] = defection and items and defection._replace(items=items.items)
    return flags


def raised(flags: Flags) -> list[str]:
    return [name for name in FLAGS if flags.get(name)]


def _of_one(case: Case) -> Flags:
    rules = [rule for rule in BY_CODE if case.verdict != INCOMPLETE or rule not in OF_EVIDENCE]
    asked = {name: case.examined[name] for name in BY_MODEL if name in case.examined}
    return {rule.__name__: _as_one(rule(case)) for rule in rules} | asked


def _as_one(findings: Iterable[Finding]) -> Finding | None:
    if not (found := list(findings)):
        return None
    details = dict.fromkeys(finding.detail for finding in found)
    items = {item for finding in found for item in finding.items}
    return Finding(" ".join(details), tuple(sorted(items)))
