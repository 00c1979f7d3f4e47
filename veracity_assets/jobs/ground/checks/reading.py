"""The parsed form of a sentence, its evidence or its source, as the checks use it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from veracity_assets.documents.date_mentions import Date, dates_in
from veracity_assets.documents.quantities import Quantity, quantities_in, shares_in
from veracity_assets.jobs.ground.checks.clauses import Clause, clauses, stems_of
from veracity_assets.jobs.ground.checks.contexts import ByContext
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
    def stems_by_sentence(self) -> list[frozenset[str]]:
        return [*map(stems_of, self.sentences)]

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

    def with_number_of(self, figure: Quantity) -> list[Quantity]:
        """Those of its quantities and shares that could be the same as this one."""
        found = (self._by_number.get(key, ()) for key in _keys(figure))
        return list({id(x): x for some in found for x in some}.values())

    @cached_property
    def quantities_by_context(self) -> ByContext[Quantity]:
        return ByContext(x for x in self.quantities if not x.is_loose)

    @cached_property
    def dates_by_context(self) -> ByContext[Date]:
        return ByContext(self.dates)

    @cached_property
    def _by_number(self) -> dict[str, list[Quantity]]:
        found = defaultdict(list)
        for quantity in (*self.quantities, *self.shares):
            for key in _keys(quantity):
                found[key].append(quantity)
        return found

    @cached_property
    def run_of_words(self) -> str:
        return as_run(self.text)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.run_of_words.split())

    @cached_property
    def capitalised(self) -> frozenset[str]:
        """Each with its full stop, if that does not end the sentence."""
        found = (re.findall(r"\b[A-Z][A-Za-z]+\b(?:\.(?!$))?", x) for x in self.sentences)
        return frozenset().union(*found)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.run_of_words))

    @cached_property
    def _dates(self) -> list[list[Date]]:
        return [list(dates_in(sentence)) for sentence in self.sentences]


def _keys(figure: Quantity) -> list[str]:
    return sorted({f"{number:.9g}" for number in (figure.value, figure.number * figure.scale)})


def as_run(text: str) -> str:
    """Its words alone, in lower case and without accents, with a space around each."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    bare = re.sub(r"(?<=\d)\^[-+]?", "e", bare)  # a power is one word
    joined = re.sub(r"\b(?:[A-Z]\.){2,}", lambda found: found[0].replace(".", "") + " ", bare)
    return f" {' '.join(words(joined))} "
