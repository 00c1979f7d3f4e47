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
        ends = np.bincount(cells, minlength=len(self._centroids)).cumsum()
        self._members = np.split(np.argsort(cells, kind="stable"), ends[:-1])
        shape = len(cells), len(self._low)
        self._codes = np.asarray(np.memmap(folder / CODES, np.uint8, "r", shape=shape))

    def cosines(self, rows: Rows, vector: Scores) -> Scores:
        weights = (self._step * vector).astype(np.float32)
        products = np.empty(len(rows), np.float32)
        for at in range(0, len(rows), SCORED_AT_ONCE):
            codes = self._codes.take(rows[at : at + SCORED_AT_ONCE], axis=0)
            products[at : at + SCORED_AT_ONCE] = codes.astype(np.float32) @ weights
        return np.asarray(products + self._low @ vector)

    def nearest(
        self, vector: Scores, count: int, cells: int, allowed: NDArray[np.bool_] | None = None
    ) -> Rows:
        """Up to `count` rows, in no order, from so many `cells`."""
        probed = np.argsort(-(self._centroids @ vector))[:cells]
        rows = np.concatenate([self._members[cell] for cell in probed])
        rows = rows if allowed is None else rows[allowed[rows]]
        if len(rows) <= count:
            return rows
        return np.asarray(rows[np.argpartition(-self.cosines(rows, vector), count)[:count]])


def write_inverted_file(batches: Callable[[], Iterator[Vectors]], count: int, folder: Path) -> None:
    """`batches` gives all `count` unit vectors, each time that it is called."""
    cell_count = math.isqrt(count)
    every = max(1, count // (TRAINED_ON * cell_count))
    sample = np.concatenate([batch[::every].copy() for batch in batches()])
    centroids, low = _k_means(sample, cell_count), sample.min(axis=0)
    step = np.maximum(sample.max(axis=0) - low, 1e-6) / 255
    cells = []
    with progress("Building the vector index", count) as advance:
        with (folder / CODES).open("wb") as file:
            for batch in batches():
                cells.append(_cells_of(batch, centroids))
                file.write(((batch - low) / step).round().clip(0, 255).astype(np.uint8).tobytes())
                advance(len(batch))
        np.savez(
            folder / TABLES, centroids=centroids, cells=np.concatenate(cells), low=low, step=step
        )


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
