"""Choosing a few source sentences that together cover most of a unit's words."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from veracity_assets.documents.subjects import name_in_title, named_subject
from veracity_assets.search.terms import terms

DENSE_WEIGHT = 0.5
NOVELTY_WEIGHT = 2.0
"""The weight of words that no chosen passage has yet. It finds support that is spread out."""

Vectors = NDArray[np.float32]


class SentenceIndex:
    def __init__(
        self, sentences: Sequence[str], subjects: Sequence[str | None], vectors: Vectors
    ) -> None:
        self._about: dict[frozenset[str], list[int]] = defaultdict(list)
        for at, subject in enumerate(subjects):
            self._about[frozenset(terms(subject or ""))].append(at)
        self._vectors = vectors
        self._lengths = np.array([len(sentence) for sentence in sentences])
        self._places: dict[str, list[int]] = defaultdict(list)
        for at, sentence in enumerate(sentences):
            for term in set(terms(sentence)):
                self._places[term].append(at)

    def choose(self, unit: str, vector: Vectors, most: int, chars: int) -> list[int]:
        """The positions of up to `most` sentences within `chars` characters, the best first."""
        places = [self._places[term] for term in sorted(set(terms(unit)) & self._places.keys())]
        has = np.zeros((len(self._lengths), len(places)), bool)
        for column, rows in enumerate(places):
            has[rows, column] = True
        weights = np.array([math.log(1 + len(has) / len(rows)) for rows in places])
        weights /= weights.sum() or 1
        relevance = has @ weights + DENSE_WEIGHT * self._vectors @ vector
        relevance[self._of_others(unit)] = -np.inf
        chosen: list[int] = []
        while len(chosen) < most:
            gain = relevance + NOVELTY_WEIGHT * has @ weights
            if chosen:
                gain[self._lengths > chars - self._lengths[chosen].sum()] = -np.inf
                gain[chosen] = -np.inf
            if gain[best := int(gain.argmax())] == -np.inf:
                break
            chosen.append(best)
            weights[has[best]] = 0
        return chosen

    def _of_others(self, unit: str) -> list[int]:
        """Where the unit is about one hotel, the paragraphs on others that do not mention it."""
        found, said = named_subject(unit.rpartition(": ")[2]), set(terms(unit))
        name = frozenset(terms((found and found["name"]) or name_in_title(unit) or ""))
        if not name or not any(name <= other for other in self._about):
            return []
        mentioning = set.intersection(*(set(self._places.get(term, ())) for term in name))
        others = (at for other, at in self._about.items() if not (other <= said or name <= other))
        return [x for at in others if mentioning.isdisjoint(at) for x in at]
