"""Near-copies: texts that share most of their words, in the same order."""

import zlib
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from veracity_assets.search.terms import STOP_WORDS, words

Key = TypeVar("Key", bound=Hashable)

WORDS_COMPARED = 3000
LIKENESS = 0.55
BANDS = 32
MULTIPLIERS = np.array(
    [zlib.crc32(b"high%d" % n) << 32 | zlib.crc32(b"low%d" % n) | 1 for n in range(2 * BANDS)],
    dtype=np.uint64,
)


def wording(text: str) -> list[int]:
    """The form in which texts are compared."""
    return [zlib.crc32(word.encode()) for word in words(text)[:WORDS_COMPARED]]


def are_copies(one: Sequence[int], other: Sequence[int], *, are_posts: bool = False) -> bool:
    """Two reprints that each changed a fifth of the words still share over 0.6 of them.

    Short texts on one subject agree by chance, so they must share more. Self-published posts need
    not: a flood is made of short ones, and little is lost by joining two that were independent.
    """
    length = min(len(one), len(other))
    needed = LIKENESS if are_posts else float(np.interp(length, [15, 40], [0.8, LIKENESS]))
    return bool(one) and Indel.normalized_similarity(one, other, score_cutoff=needed) > 0


def copy_groups(texts: Mapping[str, str], posts: Set[str] = frozenset()) -> dict[str, str]:
    """For each id, the smallest id among its near-copies. `posts` are the self-published ids.

    MinHash proposes pairs, and each text is compared only with the first of its buckets, so the
    work grows linearly however many copies there are.
    """
    ids = sorted(texts)
    signatures = np.array([_signature(texts[doc_id]) for doc_id in ids]).reshape(-1, BANDS)
    proposed: set[tuple[int, int]] = set()
    for band in signatures.T:
        _, firsts, buckets = np.unique(band, return_index=True, return_inverse=True)
        later = np.flatnonzero(firsts[buckets] != np.arange(len(ids)))
        proposed.update(zip(firsts[buckets[later]].tolist(), later.tolist(), strict=True))
    worded = {at: wording(texts[ids[at]]) for at in {at for pair in proposed for at in pair}}
    links = [
        (ids[a], ids[b])
        for a, b in proposed
        if are_copies(worded[a], worded[b], are_posts={ids[a], ids[b]} <= posts)
    ]
    return {doc_id: min(group) for group in components(ids, links) for doc_id in group}


def components(members: Iterable[Key], links: Iterable[tuple[Key, Key]]) -> list[list[Key]]:
    """Group the members that a chain of links joins. A link may pass through any other key."""
    parent: dict[Key, Key] = {}

    def top(key: Key) -> Key:
        while parent.setdefault(key, key) != key:
            parent[key] = parent[parent[key]]
            key = parent[key]
        return key

    for one, other in links:
        parent[top(one)] = top(other)
    groups: dict[Key, list[Key]] = {}
    for member in members:
        groups.setdefault(top(member), []).append(member)
    return list(groups.values())


def _signature(text: str) -> NDArray[np.uint64]:
    """Two min-hashes a band, over pairs of neighbouring content words."""
    content = [word for word in words(text)[:WORDS_COMPARED] if word not in STOP_WORDS]
    pairs = [f"{a} {b}" for a, b in pairwise(content)] or [text]
    shingles = np.array([zlib.crc32(pair.encode()) for pair in pairs], dtype=np.uint64)
    lowest = (shingles[:, None] * MULTIPLIERS).min(axis=0)
    return np.asarray(lowest[:BANDS] ^ lowest[BANDS:])
