"""Near-copies: texts that share most of their words, in the same order."""

import zlib
from array import array
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from veracity_assets.progress import progress
from veracity_assets.project.ladder import SELF_PUBLISHED
from veracity_assets.search.terms import STOP_WORDS, words
from veracity_assets.store.batches import height, rows_of

Key = TypeVar("Key", bound=Hashable)

WORDS_COMPARED = 3000
LIKENESS = 0.55
BANDS = 32
FEWEST_SHARED = 5
"""Of the 64 min-hashes. Reprints that each changed a fifth of the words share about 16."""
MULTIPLIERS = np.array(
    [zlib.crc32(b"high%d" % n) << 32 | zlib.crc32(b"low%d" % n) | 1 for n in range(2 * BANDS)],
    dtype=np.uint64,
)


def wording(text: str) -> list[int]:
    """The form in which texts are compared."""
    return [zlib.crc32(word.encode()) for word in words(text)[:WORDS_COMPARED]]


def are_copies(first: Sequence[int], other: Sequence[int], *, are_posts: bool = False) -> bool:
    """Two reprints that each changed a fifth of the words still share over 0.6 of them.

    Short texts on one subject agree by chance, so they must share more. Self-published posts need
    not: a flood is made of short ones, and little is lost by joining two that were independent.
    """
    length = min(len(first), len(other))
    needed = LIKENESS if are_posts else float(np.interp(length, [15, 40], [0.8, LIKENESS]))
    return bool(first) and Indel.normalized_similarity(first, other, score_cutoff=needed) > 0


def copy_groups(corpus: pl.LazyFrame) -> dict[str, str]:
    """For each document that has near-copies, the smallest id among them.

    MinHash proposes pairs, and each text is compared only with the first of its buckets, so the
    work grows linearly however many copies there are.
    """
    documents = corpus.select("doc_id", "text", is_post=pl.col("source_type").is_in(SELF_PUBLISHED))
    signatures = np.empty((count := height(corpus), 2 * BANDS), np.uint32)
    with progress("Looking for near-copies", count) as advance:
        for at, row in enumerate(rows_of(documents)):
            signatures[at] = _signature(row["text"])
            advance(1)
    proposed = _proposed(signatures)
    involved = {at for pair in proposed for at in pair}
    found = {
        at: (row["doc_id"], array("I", wording(row["text"])), row["is_post"])
        for at, row in enumerate(rows_of(documents) if involved else ())
        if at in involved
    }
    links = [
        (left[0], other[0])
        for left, other in ((found[a], found[b]) for a, b in proposed)
        if are_copies(left[1], other[1], are_posts=left[2] and other[2])
    ]
    linked = {doc_id for link in links for doc_id in link}
    return {doc_id: first for x in components(linked, links) for first in [min(x)] for doc_id in x}


def components(members: Iterable[Key], links: Iterable[tuple[Key, Key]]) -> list[list[Key]]:
    """Group the members that a chain of links joins. A link may pass through any other key."""
    parent: dict[Key, Key] = {}

    def top(key: Key) -> Key:
        while parent.setdefault(key, key) != key:
            parent[key] = parent[parent[key]]
            key = parent[key]
        return key

    for first, other in links:
        parent[top(first)] = top(other)
    groups: dict[Key, list[Key]] = {}
    for member in members:
        groups.setdefault(top(member), []).append(member)
    return list(groups.values())


def _proposed(signatures: NDArray[np.uint32]) -> set[tuple[int, int]]:
    """In a large corpus most texts share some band with another, by a common phrase alone."""
    pairs: set[tuple[int, int]] = set()
    for band in signatures.view(np.uint64).T:
        _, firsts, buckets = np.unique(band, return_index=True, return_inverse=True)
        later = np.flatnonzero(firsts[buckets] != np.arange(len(band)))
        for some in np.array_split(later, len(later) // 50_000 + 1):
            first = firsts[buckets[some]]
            is_near = (signatures[first] == signatures[some]).sum(axis=1) >= FEWEST_SHARED
            pairs.update(zip(first[is_near].tolist(), some[is_near].tolist(), strict=True))
    return pairs


def _signature(text: str) -> NDArray[np.uint32]:
    """Two min-hashes a band, over pairs of neighbouring content words."""
    content = [word for word in words(text)[:WORDS_COMPARED] if word not in STOP_WORDS]
    pairs = [f"{a} {b}" for a, b in pairwise(content)] or [text]
    shingles = np.array([zlib.crc32(pair.encode()) for pair in pairs], dtype=np.uint64)
    lowest: NDArray[np.uint64] = (shingles[:, None] * MULTIPLIERS).min(axis=0)
    return lowest.astype(np.uint32).reshape(2, BANDS).T.ravel()
