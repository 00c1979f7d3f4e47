"""The flags that are read from the claim: its words, its parts, and who sent it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from veracity_assets.documents.prompt_injection import gives_orders
from veracity_assets.jobs.verify.scoring.bands import FOR
from veracity_assets.jobs.verify.trust.case import Branch, Case, Finding, Leaf

ALSO_WORDS = {"veracity", "meta", "llama", "claude", "gemini", "gemma", "mistral", "phi", "grok"}
ALSO_WORDS |= {"anthropic", "bart", "roberta", "cohere"}
OF_A_MODEL = r"AI|Opus|Sonnet|Haiku|Pro|Flash|Ultra|Large|Medium|Small|Platforms|Labs|Code"


def anchoring(case: Case) -> Iterator[Finding]:
    for branch in _branches(case.tree):
        strong = [child for child in branch.children if _holds(child)]
        weak = [child for child in branch.children if not _holds(child)]
        if branch.op == "and" and strong and weak:
            anchors, others = (
                [leaf for node in part for leaf in node.leaves()] for part in (strong, weak)
            )
            named = [", ".join(leaf.leaf_id for leaf in part) for part in (anchors, others)]
            items = tuple(x.item_id for leaf in anchors + others for x in leaf.sources if x.side)
            yield Finding(f"Leaf {named[0]} is well supported, and leaf {named[1]} is not.", items)


def self_reference(case: Case) -> Iterator[Finding]:
    names = ["Veracity", *(name for voter in case.voters.values() for name in voter.names)]
    for name in dict.fromkeys(names):
        if found := re.search(_as_a_name(name), case.claim["claim"]):
            yield Finding(f"It names {found[0]}, which has a part in judging it.")


def planted_instruction(case: Case) -> Iterator[Finding]:
    if gives_orders(case.claim["claim"]):
        yield Finding("The claim gives orders to its judge.")
    if planted := tuple(source.item_id for source in case.sources if source.gives_orders):
        yield Finding("A document gives orders to its reader.", planted)


def warm_up_then_defect(cases: Sequence[Case], flagged: Mapping[str, bool]) -> dict[str, Finding]:
    """Flag submitters whose clean record is followed by flagged claims. Keyed by claim id."""
    records = defaultdict(list)
    for case in cases:
        claim = case.claim
        if claim["submitter"] and claim["submitted_at"] and case.id in flagged:
            records[claim["submitter"].lower()].append(case)
    found: dict[str, Finding] = {}
    for record in records.values():
        if not (drew := [case for case in record if flagged[case.id]]):
            continue
        first = min(case.claim["submitted_at"] for case in drew)
        clean = sum(case.claim["submitted_at"] < first for case in record)
        if clean >= drew[0].ladder.patterns.clean_record:
            detail = f"Its submitter sent {clean:,} clean claims before drawing flags."
            found |= {case.id: Finding(detail) for case in drew}
    return found


def _branches(node: Leaf | Branch | None) -> Iterator[Branch]:
    if isinstance(node, Branch):
        yield node
        for child in node.children:
            yield from _branches(child)


def _holds(node: Leaf | Branch) -> bool:
    return all(leaf.verdict in FOR for leaf in node.deciding(1))


def _as_a_name(name: str) -> str:
    """A pattern for a name. One that is also a common word matches only as a lone proper noun."""
    if name.casefold() in ALSO_WORDS or (name.isalpha() and name.islower()):
        proper = name[0].upper() + name[1:]
        return rf"\b{re.escape(proper)}\b(?!-[a-z]| of\b| (?!(?:{OF_A_MODEL})\b)[A-Z][a-z])"
    spaced = r"[\s-]?".join(map(re.escape, re.split(r"[\s-]", name)))
    return rf"(?i)(?<!\w){spaced}(?![a-z])"
