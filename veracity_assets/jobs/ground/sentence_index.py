"""Choosing a few source sentences that together cover most of a unit's words."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from veracity_assets.search.terms import terms

DENSE_WEIGHT = 0.5
NOVELTY_WEIGHT = 2.0
"""The weight of words that no chosen passage has yet. It finds support that is spread out."""

Vectors = NDArray[np.float32]


class SentenceIndex:
    def __init__(self, sentences: Sequence[str], vectors: Vectors) -> None:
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
