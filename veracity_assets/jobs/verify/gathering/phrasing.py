"""What an excerpt's very words give away: a script that others share."""

import re
from collections.abc import Set

from veracity_assets.search.terms import terms, words

PHRASE_WORDS = 6
OWN_TERMS = 3
QUOTED = re.compile(r'"[^"]*"|\u201c[^\u201d]*\u201d')


def phrases(text: str) -> set[tuple[str, ...]]:
    """Its runs of words, outside quotations, which unrelated reports share anyway."""
    runs = [words(part) for part in QUOTED.split(text)]
    return {
        tuple(run[at : at + PHRASE_WORDS])
        for run in runs
        for at in range(len(run) - PHRASE_WORDS + 1)
    }


def is_unusual(phrase: tuple[str, ...], leaf: Set[str]) -> bool:
    """Reports on one leaf share its words anyway."""
    return len(set(terms(" ".join(phrase))) - leaf) >= OWN_TERMS
