"""Splitting a sentence into clauses, and matching each to the source clauses that it restates."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from veracity_assets.search.terms import terms


def lexicon(words: str) -> frozenset[str]:
    return frozenset(words.split())


def any_of(phrases: str) -> re.Pattern[str]:
    """Compile comma-separated patterns, each matched as whole words in any letter case."""
    options = "|".join(" ".join(phrase.split()) for phrase in phrases.split(","))
    return re.compile(rf"(?<![\w-])(?:{options})(?![\w-])", re.I)


WORD = re.compile(r"\w+(?:[.,]\d+)*(?:'\w+)?")
FUNCTION_WORDS = lexicon("""
    a about after all also although am an and any are as at be because been before being between
    both but by can cannot could did do does during each for from had has have he her here him his
    how however i if in into is it its just last may me might must my neither never no nor not of
    off on only onto or other our out over per said say says shall she should since so some such
    than that the their them then there these they this those though through to too until upon us
    very was we were what when where whereas which while who whom whose will with would yet you your
""")
BOUNDARY = re.compile(
    r"[;:](?!\d)|\s[-\u2013]+\s|\u2014|,\s(?=(?:and|or|so|with|up|down|not|as|where|when)\s)|"
    r"\b(?=(?:but|while|whereas|although|though|because|which|who|after|before|despite)\b)"
)
PHRASE_BOUNDARY = re.compile(
    rf"(?!: \D{{0,4}}\d)(?:{BOUNDARY.pattern})|,\s(?!\d{{4}}\b)|\b(?=(?:and|compared)\b)|[()]"
)
ALIKE = 0.75
"""The share of a clause's content words that another clause needs to count as a match."""


class Word(NamedTuple):
    text: str
    start: int
    stem: str | None
    """None for a function word."""


@dataclass(frozen=True)
class Clause:
    sentence: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end].strip(" ,.;")

    @cached_property
    def words(self) -> list[Word]:
        found = WORD.finditer(self.sentence, self.start, self.end)
        return [Word(word[0], word.start(), stem(word[0])) for word in found]

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(self.stems_from(0))

    def stems_from(self, at: int) -> list[str]:
        return [word.stem for word in self.words if word.stem and word.start >= at]

    def find(self, cues: re.Pattern[str]) -> list[re.Match[str]]:
        found = _cues_in(self.sentence, cues)
        first, last = (bisect_left(found, at, key=re.Match.start) for at in (self.start, self.end))
        return found[first:last]


@lru_cache(maxsize=4096)
def _cues_in(sentence: str, cues: re.Pattern[str]) -> list[re.Match[str]]:
    return list(cues.finditer(sentence))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str | None:
    bare = word.casefold().partition("'")[0]
    if bare in FUNCTION_WORDS or word.casefold().endswith("n't"):
        return None
    return "".join(terms(bare)) or None


@lru_cache(maxsize=4096)
def stems_of(words: str) -> frozenset[str]:
    return Clause(words, 0, len(words)).stems


@lru_cache(maxsize=4096)
def clauses(sentence: str, boundary: re.Pattern[str] = BOUNDARY) -> list[Clause]:
    starts = sorted({0, *(found.end() for found in boundary.finditer(sentence))})
    ends = [*starts[1:], len(sentence)]
    return [Clause(sentence, start, end) for start, end in zip(starts, ends, strict=True)]


def phrase_at(sentence: str, at: int) -> Clause:
    """The phrase around an offset. Unlike a clause, a phrase also ends at `and` or a comma."""
    phrases = clauses(sentence, PHRASE_BOUNDARY)
    return phrases[bisect_right(phrases, at, key=lambda phrase: phrase.end)]


def restated(
    clause: Clause, among: Sequence[Clause], ignoring: Iterable[str] = (), alike: float = ALIKE
) -> list[Clause]:
    """The clauses that share the most words with `clause`, if they share at least `alike`."""
    wanted = clause.stems.difference(ignoring)
    most = max((len(wanted & other.stems) for other in among), default=0)
    if not most or most < alike * len(wanted):
        return []
    return [other for other in among if len(wanted & other.stems) == most]
