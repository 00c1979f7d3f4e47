"""Classifying a text by its similarity to the checklist's examples, in embedding and words."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from veracity_assets.search.terms import stems

WORDS_WEIGHT = 1.0
RIDGE = 0.3

Vectors = Mapping[str, NDArray[np.float32]]


class Likeness:
    """Kernel ridge regression, which is fitted in one step and needs only a few examples."""

    def __init__(self, examples: Mapping[str, Sequence[str]], vectors: Vectors) -> None:
        self._names, self._vectors = list(examples), vectors
        texts = [text for group in examples.values() for text in group]
        self._scores: dict[str, dict[str, float]] = {}
        if not texts:
            return
        counts = Counter(feature for text in texts for feature in _features(text))
        self._columns = {feature: at for at, feature in enumerate(counts)}
        self._rarity = np.log(1 + len(texts) / np.array(list(counts.values())))
        points = self._points(texts)
        sizes = [len(group) for group in examples.values()]
        wanted = np.repeat(np.eye(len(examples)), sizes, axis=0)
        kernel = points @ points.T + RIDGE * np.eye(len(texts))
        self._weights = points.T @ np.linalg.solve(kernel, wanted)

    def scores(self, text: str) -> dict[str, float]:
        """A score for each class: near 1 for the text's class, and near 0 for the others."""
        if self._names and text not in self._scores:
            scores = (self._points([text])[0] @ self._weights).tolist()
            self._scores[text] = dict(zip(self._names, scores, strict=True))
        return self._scores.get(text, {})

    def _points(self, texts: Sequence[str]) -> NDArray[np.float64]:
        words = np.zeros((len(texts), len(self._columns)))
        for row, text in zip(words, texts, strict=True):
            known = [self._columns[term] for term in _features(text) if term in self._columns]
            row[known] = self._rarity[known] / (np.linalg.norm(self._rarity[known]) or 1)
        return np.hstack([[self._vectors[text] for text in texts], WORDS_WEIGHT * words])


def _features(text: str) -> list[str]:
    """Stems and bigrams. Stop words are kept: "would have" makes a figure hypothetical."""
    shapes = {
        r"\b(?:19|20)\d\d\b": " ayear ",
        r"\d[\d,.]*\s?%": " ashare ",
        r"\d[\d,.]*": " anumber ",
    }
    for pattern, shape in (shapes | {r"n['\u2019]t\b": " not", r"\|": " acell "}).items():
        text = re.sub(pattern, shape, text)
    words = stems(text)
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))
