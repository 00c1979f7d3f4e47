"""The words around a figure, which say what it is a figure of."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, TypeVar

from veracity_assets.documents.date_mentions import YEAR, Date
from veracity_assets.documents.quantities import Quantity
from veracity_assets.jobs.ground.checks.clauses import Clause, phrase_at

MOST_ALIKE = 40
REACH = 120
"""In characters, on each side."""
ROW_LABEL = re.compile(r"[^;]{1,200}?(?=, [^,;:]+: [^:;]+[;.])|[^;:]{1,80}: [^;]{1,80}(?=; )")

Figure = TypeVar("Figure", Quantity, Date)


class ByContext(Generic[Figure]):
    """Figures, found by the words around them. A word beside very many of them finds none."""

    def __init__(self, figures: Iterable[Figure]) -> None:
        self._beside: dict[str, list[Figure]] = defaultdict(list)
        for figure in figures:
            for stem in context(figure):
                self._beside[stem].append(figure)

    def like(self, figure: Figure) -> list[Figure]:
        """Those that share most words with it come first."""
        wanted = context(figure)
        lists = (self._beside.get(stem, []) for stem in sorted(wanted))
        found = {id(x): x for some in lists if len(some) <= MOST_ALIKE for x in some}
        return sorted(found.values(), key=lambda other: -len(wanted & context(other)))


def phrase_of(figure: Quantity | Date) -> Clause:
    return phrase_at(figure.sentence, figure.start)


def is_a_cell(figure: Quantity | Date) -> bool:
    return figure.sentence.endswith(": ", 0, figure.start)


def label_of(figure: Quantity | Date) -> str:
    return figure.sentence[phrase_of(figure).start : figure.start].rpartition(", ")[2].strip()


def context(figure: Quantity | Date) -> frozenset[str]:
    """Its phrase's content words and years. A cell has its row's label too."""
    return _context(figure.sentence, figure.start, figure.end, is_a_cell(figure))


@lru_cache(maxsize=100_000)
def _context(sentence: str, start: int, end: int, with_label: bool) -> frozenset[str]:
    phrase = phrase_at(sentence, start)
    before = Clause(sentence, max(phrase.start, start - REACH), start)
    stems = before.stems | Clause(sentence, end, min(phrase.end, end + REACH)).stems
    if not stems and not phrase.start and phrase.end < len(sentence):  # "In 2019, ..."
        stems = phrase_at(sentence, phrase.end).stems
    if with_label and (label := ROW_LABEL.match(sentence)):
        stems |= Clause(sentence, *label.span()).stems
    return frozenset(x for x in stems if not x[0].isdigit() or re.fullmatch(YEAR, x))
