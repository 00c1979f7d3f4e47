"""Approximate nearest neighbours: an inverted file over 8-bit codes, mapped from disk.

k-means groups the vectors into cells, and a search scores only the cells nearest to its query.
"""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from veracity_assets.progress import progress
from veracity_assets.search.fusion import Rows, Scores

TRAINED_ON = 40
"""Vectors for each cell."""
ITERATIONS = 10
SCORED_AT_ONCE = 256
"""Rows whose floats fit in a processor's cache."""
CODES, TABLES = "codes.bin", "cells.npz"

Vectors = NDArray[np.float32]


class InvertedFile:
    def __init__(self, folder: Path) -> None:
        with np.load(folder / TABLES) as tables:
            self._centroids, cells = tables["centroids"], tables["cells"]
            self._low, self._step = tables["low"], tables["step"]
        self._starts = np.append(0, np.bincount(cells, minlength=len(self._centroids)).cumsum())
        self._rows = np.argsort(cells, kind="stable")  # in the order of their codes
        self._positions = np.argsort(self._rows)
        shape = len(cells), len(self._low)
        self._codes = np.asarray(np.memmap(folder / CODES, np.uint8, "r", shape=shape))

    def cosines(self, rows: Rows, vector: Scores) -> Scores:
        return self._products(self._codes[self._positions[rows]], vector)

    def nearest(
        self, vector: Scores, count: int, cells: int, allowed: NDArray[np.bool_] | None = None
    ) -> Rows:
        """Up to `count` rows, in no order, from so many `cells`."""
        probed = np.argsort(-(self._centroids @ vector))[:cells]
        spans = [*map(slice, self._starts[probed], self._starts[probed + 1])]
        rows = np.concatenate([self._rows[span] for span in spans])
        cosines = np.concatenate([self._products(self._codes[span], vector) for span in spans])
        if allowed is not None:
            rows, cosines = rows[allowed[rows]], cosines[allowed[rows]]
        return rows if len(rows) <= count else rows[np.argpartition(-cosines, count)[:count]]

    def _products(self, codes: NDArray[np.uint8], vector: Scores) -> Scores:
        weights = (self._step * vector).astype(np.float32)
        products = np.empty(len(codes), np.float32)
        for at in range(0, len(codes), SCORED_AT_ONCE):
            some = slice(at, at + SCORED_AT_ONCE)
            products[some] = codes[some].astype(np.float32) @ weights
        return np.asarray(products + self._low @ vector)


def write_inverted_file(batches: Callable[[], Iterator[Vectors]], count: int, folder: Path) -> None:
    """`batches` gives all `count` unit vectors, each time that it is called."""
    cell_count = math.isqrt(count)
    every = max(1, count // (TRAINED_ON * cell_count))
    sample = np.concatenate([batch[::every].copy() for batch in batches()])
    centroids, low = _k_means(sample, cell_count), sample.min(axis=0)
    step = np.maximum(sample.max(axis=0) - low, 1e-6) / 255
    cells, codes, end = np.empty(count, np.int32), np.empty((count, len(low)), np.uint8), 0
    with progress("Building the vector index", count) as advance:
        for batch in batches():
            rows = slice(end, end := end + len(batch))
            cells[rows] = _cells_of(batch, centroids)
            codes[rows] = ((batch - low) / step).round().clip(0, 255)
            advance(len(batch))
    with (folder / CODES).open("wb") as file:
        file.writelines(codes[cells == cell].tobytes() for cell in range(cell_count))
    np.savez(folder / TABLES, centroids=centroids, cells=cells, low=low, step=step)


def _k_means(sample: Vectors, count: int) -> Vectors:
    """Centroids of unit length. One that is left without members starts again from a vector."""
    rng = np.random.default_rng(0)
    centroids = rng.choice(sample, count, replace=False)
    for _ in range(ITERATIONS):
        cells = _cells_of(sample, centroids)
        for cell in range(count):
            members = sample[cells == cell]
            total = members.sum(axis=0) if len(members) else rng.choice(sample)
            centroids[cell] = total / (np.linalg.norm(total) or 1)
    return centroids


def _cells_of(vectors: Vectors, centroids: Vectors) -> NDArray[np.int32]:
    parts = np.array_split(vectors, math.ceil(len(vectors) / 4096))
    return np.concatenate([(part @ centroids.T).argmax(axis=1) for part in parts], dtype=np.int32)
