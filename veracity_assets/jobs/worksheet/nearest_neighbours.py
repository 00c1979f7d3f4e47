"""Classifying a text by its similarity to the checklist's examples, in embedding and words."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from veracity_assets.search.terms import stems

RIDGE = 0.3
SHARPNESS = 2.0
LEAST_TOTAL = 0.6
"""With few examples a text's scores add up to less than 1. They are scaled up, from this far."""
SHAPES = {
    r"\b(?:19|20)\d\d\b": " ayear ",
    r"\d[\d,.]*\s?%": " ashare ",
    r"\d[\d,.]*": " anumber ",
    r"n['\u2019]t\b": " not",
    r"\|": " acell ",
    "\u2605+": " star ",
}

Vectors = Mapping[str, NDArray[np.float32]]
Scores = dict[str, float]
"""For each class: near 1 for the text's class, and near 0 for the others."""


class Likeness:
    """Kernel ridge regression, which is fitted in one step and needs only a few examples."""

    def __init__(self, examples: Mapping[str, Sequence[str]], vectors: Vectors) -> None:
        self._names = list(examples)
        if texts := [text for group in examples.values() for text in group]:
            self._terms = TfIdf(texts)
            self._meanings = np.array([vectors[text] for text in texts]).T
            wanted = np.repeat(np.eye(len(examples)), [*map(len, examples.values())], axis=0)
            kernel = self._similarity(texts, vectors) + RIDGE * np.eye(len(texts))
            self._weights = np.linalg.solve(kernel, wanted)

    def scores(self, texts: Sequence[str], vectors: Vectors) -> dict[str, Scores]:
        if not texts or not self._names:
            return {text: {} for text in texts}
        scores = self._similarity(texts, vectors) @ self._weights
        rows = (scores / scores.sum(axis=1, keepdims=True).clip(LEAST_TOTAL, 1)).tolist()
        return {x: dict(zip(self._names, y, strict=True)) for x, y in zip(texts, rows, strict=True)}

    def _similarity(self, texts: Sequence[str], vectors: Vectors) -> NDArray[np.float64]:
        """To each example: the cosine of their terms, plus a Gaussian of their embeddings."""
        similarity = np.array([*map(self._terms.cosines, texts)])
        cosines = np.array([vectors[text] for text in texts]) @ self._meanings
        similarity += np.exp(SHARPNESS * (cosines - 1))
        return similarity


class TfIdf:
    """A feature counts once in a text, and not at all if no example has it."""

    def __init__(self, examples: Sequence[str]) -> None:
        found_in, self._count = defaultdict(list), len(examples)
        for row, text in enumerate(examples):
            for feature in _features(text):
                found_in[feature].append(row)
        self._postings = {
            feature: (np.array(rows), 1 + math.log((1 + self._count) / (1 + len(rows))))
            for feature, rows in found_in.items()
        }
        self._norms = np.sqrt(self._products([*self._postings]))

    def cosines(self, text: str) -> NDArray[np.float64]:
        """With each example."""
        known = [feature for feature in _features(text) if feature in self._postings]
        norms = self._norms * math.hypot(*(self._postings[feature][1] for feature in known))
        return self._products(known) / np.where(norms, norms, 1)

    def _products(self, features: Sequence[str]) -> NDArray[np.float64]:
        products = np.zeros(self._count)
        for rows, idf in map(self._postings.__getitem__, features):
            products[rows] += idf**2
        return products


def _features(text: str) -> list[str]:
    """Stems and bigrams. Stop words are kept: "would have" makes a figure hypothetical."""
    for pattern, shape in SHAPES.items():
        text = re.sub(pattern, shape, text)
    words = stems(text)
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))
