"""Splitting a sentence into clauses, and matching each to the source clauses that it restates."""

import re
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
PHRASE_BOUNDARY = re.compile(rf"{BOUNDARY.pattern}|,\s(?!\d{{4}}\b)|\b(?=(?:and|compared)\b)|[()]")
ALIKE = 0.5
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
        found = cues.finditer(self.sentence)
        return [cue for cue in found if self.start <= cue.start() < self.end]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str | None:
    bare = word.casefold().partition("'")[0]
    if bare in FUNCTION_WORDS or word.casefold().endswith("n't"):
        return None
    return "".join(terms(bare)) or None


def clauses(sentence: str, boundary: re.Pattern[str] = BOUNDARY) -> list[Clause]:
    starts = sorted({0, *(found.end() for found in boundary.finditer(sentence))})
    ends = [*starts[1:], len(sentence)]
    return [Clause(sentence, start, end) for start, end in zip(starts, ends, strict=True)]


def phrase_at(sentence: str, at: int) -> Clause:
    """The phrase around an offset. Unlike a clause, a phrase also ends at `and` or a comma."""
    return next(phrase for phrase in clauses(sentence, PHRASE_BOUNDARY) if phrase.end > at)


def restated(clause: Clause, among: Sequence[Clause], ignoring: Iterable[str] = ()) -> list[Clause]:
    """The clauses that share the most words with `clause`, if they share at least `ALIKE`."""
    wanted = clause.stems.difference(ignoring)
    most = max((len(wanted & other.stems) for other in among), default=0)
    if not most or most < ALIKE * len(wanted):
        return []
    return [other for other in among if len(wanted & other.stems) == most]
