"""The flags that depend on who published the evidence, when, and citing whom."""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from veracity_assets.documents.document import VOID
from veracity_assets.jobs.verify.claims.triage import checked_on
from veracity_assets.jobs.verify.trust.case import Case, Finding, Source
from veracity_assets.project.ladder import LOWEST_TIER

CALLS_IT_A_STUDY = re.compile(
    r"\b(?:stud(?:y|ies)|research(?:ers)?|scientists?|scientific(?:ally)?|science (?:says|shows)|"
    r"clinical(?:ly)?|trials? (?:shows?|showed|found|proves?|proved)|meta-analysis|"
    r"peer[- ]reviewed)\b",
    re.I,
)
CALLS_IT_REVIEWED = re.compile(r"\bpeer[- ]reviewed\b", re.I)


def confidence_laundering(case: Case) -> Iterator[Finding]:
    groups = (group for leaf in case.leaves for side in (1, -1) for group in leaf.independent(side))
    for group in groups:
        cited = {source.origin for source in group if source.credits}
        # An origin that the others credit is not one of the outlets that repeat it.
        outlets = {name for x in group for name in x.printed_by[x.item_id in cited :]}
        if len(outlets) >= case.ladder.patterns.outlets:
            origin = min(cited or {source.origin for source in group})
            yield _finding(f"{len(outlets):,} outlets resolve to one origin, {origin}.", group)


def citogenesis(case: Case) -> Iterator[Finding]:
    for source in case.sided:
        postdates = (source.published or date.max) >= (source.origin_published or date.min)
        is_relay = source.origin != source.item_id and source.source_type != source.origin_type
        if source.loops:
            yield _finding("Their citations go round in a circle.", [source])
        elif is_relay and postdates and source.origin_type in ("encyclopedia", "forum"):
            yield _finding(f"It goes back to {source.origin} ({source.origin_type}).", [source])


def coordinated_sourcing(case: Case) -> Iterator[Finding]:
    outlets, days = case.ladder.patterns.outlets, case.ladder.patterns.coordinated_days
    for alike in (leaf.on(side) for leaf in case.leaves for side in (1, -1)):
        for source in alike:
            echoes = [other for other in alike if other.item_id in source.echoes]
            group = [source, *(echo for echo in echoes if not _share_a_credit(echo, source))]
            if _most_outlets_within(days, group) >= outlets:
                yield _finding(f"Unrelated outlets used the same words within {days} days.", group)


def tier_inflation(case: Case) -> Iterator[Finding]:
    for source in case.sided:
        tier, root = (case.ladder.tier[kind] for kind in (source.source_type, source.origin_type))
        if root > max(tier, 2) and source.origin_type != "unknown":
            detail = f"Tier {tier} rests on tier {root}: {source.origin} ({source.origin_type})."
            yield _finding(detail, [source])

    support = [source for source in case.sided if source.side > 0]
    kinds = {source.origin_type for source in support}
    overstates = {
        CALLS_IT_A_STUDY: all(source.tier == LOWEST_TIER for source in support),
        CALLS_IT_REVIEWED: "preprint" in kinds and "peer_reviewed" not in kinds,
    }
    said = (words for words, is_weak in overstates.items() if is_weak)
    if support and "unknown" not in kinds and any(x.search(case.claim["claim"]) for x in said):
        named = ", ".join(sorted(kinds))
        yield _finding(f"The claim speaks of research, but rests on: {named}.", support)


def preprint_pump(case: Case) -> Iterator[Finding]:
    today = checked_on(case.claim) or case.claim["event_date"]
    days = case.ladder.patterns.recent_preprint_days

    def is_unreliable(source: Source) -> bool:
        posted = source.origin_published or source.published
        is_recent = bool(today and posted and (today - posted).days <= days)
        return source.origin_type == "preprint" and (is_recent or source.origin_status in VOID)

    for leaf in case.leaves:
        # A withdrawn preprint is never read, so it has no side.
        unreliable = [
            s for s in leaf.sources if is_unreliable(s) and (s.side > 0 or s.status in VOID)
        ]
        is_withdrawn = any(source.origin_status in VOID for source in unreliable)
        unvetted = not any(source.tier <= 2 for source in leaf.on(1))
        is_most = 2 * sum(source.mass for source in unreliable) > leaf.mass(1)
        if unreliable and (unvetted or is_most):
            state = "was withdrawn" if is_withdrawn else f"is under {days} days old"
            yield _finding(f"Support rests on a preprint that {state}.", unreliable)


def data_disappearance(case: Case) -> Iterator[Finding]:
    if ended := [x for x in case.sided if "discontinued" in (x.status, x.origin_status)]:
        yield _finding("It rests on a source that is discontinued.", ended)
    if case.vanished:
        detail = "A source in the baseline snapshot has left the corpus."
        yield Finding(detail, tuple(case.vanished))


def institutional_capture(case: Case) -> Iterator[Finding]:
    for source in (source for leaf in case.deciding for source in leaf.on(case.side)):
        if source.listed_as:
            yield _finding(f"{source.listed_as} is in the reliability table.", [source])


def _most_outlets_within(days: int, group: list[Source]) -> int:
    printed = set()
    for source in group:
        printings = [*zip(source.printed_on, source.printed_by, strict=True)]
        # Reprints of a story that says where it is from are syndication.
        counted = printings[:1] if source.credits else printings
        printed |= {(date.fromisoformat(day), outlet) for day, outlet in counted if day}
    windows = (
        {outlet for day, outlet in printed if 0 <= (day - first).days <= days}
        for first in {day for day, _ in printed}
    )
    return max(map(len, windows), default=0)


def _share_a_credit(source: Source, other: Source) -> bool:
    return source.origin == other.origin and (source.credits or other.credits)


def _finding(detail: str, sources: Iterable[Source]) -> Finding:
    return Finding(detail, tuple(source.item_id for source in sources))
