"""A document as the built-in judge searches it: its passages, their terms, and what it is about."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Set
from functools import cached_property
from itertools import chain
from textwrap import shorten

import text_to_num

from veracity_assets.documents.date_mentions import Date, dates_in
from veracity_assets.documents.passages import passages_of, readable
from veracity_assets.search.terms import terms

TITLE_CHARS, OPENING_CHARS = 300, 600
NAME = re.compile(r"\b[a-z]?[A-Z][\w&]*(?:,? (?:& )?(?:[a-z]?[A-Z][\w&]*|\d{3}(?![\d%]|[.,]\d)))*")
PERIOD_END = re.compile(r"(?:as (?:of|at)|(?:at|by) the end of|in|on) $", re.I)


def key_terms(words: str) -> frozenset[str]:
    """Its terms, so that "five-year" and "5 Years" have the same ones."""
    return frozenset(terms(text_to_num.alpha2digit(re.sub(r"[-_]", " ", words), "en", 0)))


def undated(claim: str) -> str:
    for date in reversed(list(dates_in(claim))):
        if "weekday" not in date.readings[0]:
            claim = PERIOD_END.sub("", claim[: date.start]) + claim[date.end :]
    return claim


def without(claim: str, parts: Iterable[str]) -> str:
    for part in parts:
        claim = re.sub(rf"{re.escape(part)}(?:['\u2019]s)?", " ", claim, count=1)
    return " ".join(claim.split())


class Source:
    def __init__(self, title: str | None, text: str) -> None:
        self.title, self.text = shorten(title or "", TITLE_CHARS, placeholder=""), text
        self.passages = passages_of(text)
        self.terms = [key_terms(f"{x.heading} {x.words}") for x in self.passages]
        self._counts = Counter(chain(key_terms(self.title), *self.terms))

    @cached_property
    def opening(self) -> str:
        """Its title and first words, which say whose it is and of what date."""
        end = min([OPENING_CHARS, *(x.span.start for x in self.passages if x.row)])
        return f"{self.title}. {readable(self.text[:end])}"

    @cached_property
    def dates(self) -> list[Date]:
        return list(dates_in(self.opening))

    def subjects_in(self, claim: str) -> list[str]:
        """The claim's names for what the whole document is about, such as a fund."""
        opening = key_terms(self.opening)

        def is_a_subject(found: Set[str]) -> bool:
            """A report's cover may be a picture, but its long name recurs."""
            recurs = len(found) > 2 and sum(found <= other for other in self.terms) > 2
            return bool(found) and (found <= opening or recurs)

        return [name for name in NAME.findall(undated(claim)) if is_a_subject(key_terms(name))]

    def dates_of(self, claim: str) -> list[str]:
        """The claim's dates that the whole document has."""
        return [x.text for x in dates_in(claim) if any(map(x.is_within, self.dates))]

    def is_about_another(self, claim: str) -> bool:
        """Whether the document lacks the owner in "Acme's sales", or every name in the claim."""
        found = [*NAME.finditer(undated(claim))]
        owners = [x for x in found if re.match(r"['\u2019]s\b", x.string[x.end() :])]
        names = [x for x in found if x.start() or not x[0].istitle() or x in owners]
        lacking = [
            name
            for name in names
            if any(len(term) > 1 and term not in self._counts for term in key_terms(name[0]))
        ]
        return bool(names) and (len(lacking) == len(names) or any(x in owners for x in lacking))

    def in_its_terms(self, words: str) -> frozenset[str]:
        """The terms of `words`, with "tech" or "R&D" as the document spells them out."""
        for short in re.findall(r"\b[A-Z](?:&?[A-Z]){1,3}\b", words):
            if not re.search(rf"\b{short}\b", self.text):
                spelt = r"\w+ (?:(?:and|of|&) )?".join(short.replace("&", ""))
                if found := re.search(rf"(?:^|\| )({spelt}\w+) ?[|:(]", self.text, re.I | re.M):
                    words = words.replace(short, found[1])
        return frozenset(map(self._in_full, key_terms(words)))

    def _in_full(self, term: str) -> str:
        if term in self._counts or len(term) < 4 or not term.isalpha():
            return term
        return min((x for x in self._counts if x.startswith(term)), default=term)

    def weight(self, found: Iterable[str]) -> float:
        """The sum of these terms' inverse frequencies among the passages."""
        size = len(self.passages) + 1
        return math.fsum(math.log1p(size / (self._counts[term] or 1)) for term in found)

    def coverage(self, wanted: Set[str], found: Set[str]) -> float:
        return self.weight(wanted & found) / (self.weight(wanted) or 1)
