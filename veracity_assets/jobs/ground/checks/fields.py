"""Checking a sentence against the fields of a record or a table that say yes, no or nothing."""

import re
from collections.abc import Iterator

from veracity_assets.jobs.ground.checks.clauses import Clause
from veracity_assets.jobs.ground.checks.objection import Objection
from veracity_assets.jobs.ground.checks.reading import Reading
from veracity_assets.jobs.ground.checks.stance import NEGATION

FLAG = re.compile(
    r"(?:^|(?<=[:;,] ))(?P<key>[^:;,]{1,60}): (?P<value>yes|no|not stated)(?=[;.])", re.I
)


def check_fields(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    """A key that the source also has in prose is left to the judge, unless its group is named."""
    for flag in (x for sentence in evidence.sentences for x in FLAG.finditer(sentence)):
        sentence, value = flag.string, flag["value"].lower()
        key = Clause(sentence, *flag.span("key")).stems
        for clause in (x for x in claim.clauses if key and key <= x.stems):
            since = claim.text[: clause.end].rpartition(" but ")[2]
            is_denied = NEGATION.search(since) or "rather than" in since
            if value == "yes" or (value == "no" and is_denied):
                continue
            group = Clause(sentence, 0, min(flag.start(), sentence.index(": "))).stems_from(0)[-1:]
            if clause.stems.intersection(group) or _is_alone(flag["key"], key, evidence, source):
                yield Objection("FIELD_MISMATCH", f"the source has: {flag[0]}")


def _is_alone(words: str, key: frozenset[str], evidence: Reading, source: Reading) -> bool:
    """Whether the evidence has the key once, and the source has it only as a field."""
    sentences = zip(source.sentences, source.stems_by_sentence, strict=True)
    is_once = sum(key <= stems for stems in evidence.stems_by_sentence) == 1
    return is_once and all(f"{words}: " in other for other, stems in sentences if key <= stems)
