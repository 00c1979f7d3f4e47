"""Cutting a long statement into parts, whose support may lie in different places."""

import re

from veracity_assets.jobs.ground.framing import own_words

JOINT = re.compile(r"[;,] (?:(?:and|but|while|whereas|as well as|which|who) )?| (?:and|but|while) ")
MOST_PARTS, SHORTEST = 6, 3
"""In content words; one more where no comma parts them."""


def parts_of(statement: str) -> list[str]:
    """Only at commas and conjunctions, so "the men who built it opposed the plan" stays whole."""
    parts: list[str] = []
    start = 0
    for joint in JOINT.finditer(statement):
        before, after = statement[start : joint.start()], statement[joint.end() :]
        least = SHORTEST + (joint[0][0] == " ")
        is_open = before.count('"') % 2 or before.count("(") > before.count(")")
        if (
            min(len(own_words(before)), len(own_words(after))) >= least
            and not is_open
            and len(parts) < MOST_PARTS - 1
        ):
            parts.append(before)
            start = joint.end()
    return [f"{x[:1].upper()}{x[1:].rstrip('.')}." for x in [*parts, statement[start:]]]
