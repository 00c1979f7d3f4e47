"""Checking that a sentence keeps the condition that its source attaches to it."""

import re
from collections.abc import Iterator

from veracity_assets.jobs.ground.checks.clauses import ALIKE, Clause, any_of, stems_of
from veracity_assets.jobs.ground.checks.objection import Objection
from veracity_assets.jobs.ground.checks.reading import Reading

CONDITION = any_of(r"""
    (?<!even )(?<!as )if, unless, (?<!not )only(?= (?:if|when|for|to|with|on|in|at|during|after)\b),
    provided that, (?:as|so) long as, except, excluding, subject to, when(?= you),
    (?:on|for|with|to) (?:\w+ )(?:\w+ )?(?:\w+ )?(?:over|above|under|below|of at least)(?= \W?\d),
    (?:on|for|with) (?:\w+ )(?:\w+ )?(?:\w+ )?of(?= \S+ or more), within(?= \d),
    (?:(?<=free )|(?<=available )|(?<=allowed )|(?<=waived ))(?:for|to|with|over|above|until),
    (?:(?<=free )|(?<=available )|(?<=allowed )|(?<=waived ))(?:during|after|before)
""")


def check_conditions(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    wanted = stems_of(claim.text)
    if (
        CONDITION.search(claim.text)
        or re.search(r"(?i)\b(?:when|may|might|could)\b", claim.text)
        or not wanted
    ):
        return
    theirs = [Clause(sentence, 0, len(sentence)) for sentence in evidence.sentences]
    origins = [x for x in theirs if len(wanted & x.stems) >= ALIKE * len(wanted)]
    if origins and all(_has_another_condition(origin, wanted) for origin in origins):
        yield Objection("CONDITION_DROPPED", f"the source has: {origins[0].text}")


def _has_another_condition(origin: Clause, wanted: frozenset[str]) -> bool:
    """One in the restated clause or at the sentence's start, whose words the claim lacks."""
    for cue in origin.find(CONDITION):
        start = (
            max(origin.sentence.rfind(x, 0, cue.start()) for x in ("; ", ", and ", ", but ")) + 1
        )
        end = re.compile(r", |; |$").search(origin.sentence, cue.end())
        condition = Clause(origin.sentence, cue.end(), end.start() if end else origin.end)
        governed = Clause(origin.sentence, start, cue.start()).stems or origin.stems
        is_kept = 2 * len(condition.stems & wanted) >= len(condition.stems)
        if 2 * len(governed & wanted) >= len(wanted) and not is_kept:
            return True
    return False
