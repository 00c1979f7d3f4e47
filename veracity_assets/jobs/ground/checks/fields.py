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
    for sentence in evidence.sentences:
        for flag in FLAG.finditer(sentence):
            key = Clause(sentence, *flag.span("key")).stems
            if not any(key <= clause.stems for clause in claim.clauses):
                continue
            group = Clause(sentence, 0, min(flag.start(), sentence.index(": "))).stems_from(0)[-1:]
            is_alone = sum(key <= x for x in evidence.stems_by_sentence) == 1 and all(
                flag["key"] + ": " in other
                for other, stems in zip(source.sentences, source.stems_by_sentence, strict=True)
                if key <= stems
            )
            for clause in (x for x in claim.clauses if key and key <= x.stems):
                since = claim.text[: clause.end].rpartition(" but ")[2]
                is_denied, value = (
                    NEGATION.search(since) or "rather than" in since,
                    flag["value"].lower(),
                )
                is_named = is_alone or bool(clause.stems.intersection(group))
                if is_named and (value == "not stated" or (value == "no" and not is_denied)):
                    yield Objection("FIELD_MISMATCH", f"the source has: {flag[0]}")
