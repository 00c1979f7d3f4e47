"""The parsed form of a sentence, its evidence or its source, as the checks use it."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from veracity_assets.documents.date_mentions import Date, dates_in
from veracity_assets.documents.quantities import Quantity, quantities_in, shares_in
from veracity_assets.jobs.ground.checks.clauses import Clause, clauses
from veracity_assets.search.terms import terms, words


class Reading:
    """Plain sentences, with their clauses, dates and quantities parsed on first use."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self.sentences = sentences
        self.text = " ".join(sentences)

    @cached_property
    def clauses(self) -> list[Clause]:
        return [clause for sentence in self.sentences for clause in clauses(sentence)]

    @cached_property
    def dates(self) -> list[Date]:
        return [date for dates in self._dates for date in dates]

    @cached_property
    def quantities(self) -> list[Quantity]:
        found = map(quantities_in, self.sentences, self._dates)
        return [quantity for in_sentence in found for quantity in in_sentence]

    @cached_property
    def shares(self) -> list[Quantity]:
        return list(shares_in(self.quantities))

    @cached_property
    def run_of_words(self) -> str:
        return as_run(self.text)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.run_of_words.split())

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.run_of_words))

    @cached_property
    def _dates(self) -> list[list[Date]]:
        return [list(dates_in(sentence)) for sentence in self.sentences]


def as_run(text: str) -> str:
    """Its words alone, in lower case and without accents, with a space around each."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    bare = re.sub(r"(?<=\d)\^[-+]?", "e", bare)  # a power is one word
    joined = re.sub(r"\b(?:[A-Z]\.){2,}", lambda found: found[0].replace(".", "") + " ", bare)
    return f" {' '.join(words(joined))} "
