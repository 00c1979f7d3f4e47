"""Turning a group of near-copies into items, so that no flood fills a pool.

Copies that say the same about the query become one item that lists its outlets. A copy that says
something else, such as a correction of one figure, must not vanish behind the story it corrects.
"""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import date
from typing import Any

from veracity_assets.documents.document import VOID
from veracity_assets.documents.sentences import sentence_spans
from veracity_assets.project.ladder import SELF_PUBLISHED, TYPE_RANKS
from veracity_assets.search.terms import terms

ITEMS_PER_GROUP = 2
NEGATION = re.compile(r"\b(?:no|not|never|none|nor|neither|cannot|without)\b|n['\u2019]t\b", re.I)
FIGURE = re.compile(r"\d+(?:[.,]\d+)*")

Passage = dict[str, Any]
"""A section, with its document's columns."""


@dataclass(frozen=True)
class Gist:
    """What a passage says in its sentence nearest to the query."""

    terms: frozenset[str]
    figures: frozenset[str]
    negated: bool

    @classmethod
    def of(cls, text: str, query: Set[str]) -> "Gist":
        sentences = [span.of(text) for span in sentence_spans(text)]
        nearest = max(sentences, key=lambda sentence: len(query & set(terms(sentence))))
        return cls(
            frozenset(query & set(terms(nearest))),
            frozenset(FIGURE.findall(nearest)),
            bool(NEGATION.search(nearest)),
        )

    def covers(self, other: "Gist") -> bool:
        return (
            self.negated == other.negated
            and self.terms >= other.terms
            and self.figures >= other.figures
        )


def merge_copies(copies: Sequence[Passage], query: Set[str]) -> list[Passage]:
    """`copies` come best match first. An item is its best-placed source, with `outlets` added."""
    posts = [copy for copy in copies if copy["source_type"] in SELF_PUBLISHED]
    if len(posts) < 2:
        return _versions(copies, query)
    first = _first_printing(posts, query)
    silent = {post["doc_id"] for post in posts if post is not first}
    heard = [
        first if copy is posts[0] else copy
        for copy in copies
        if copy is posts[0] or copy["source_type"] not in SELF_PUBLISHED
    ]
    return [
        item | {"outlets": sorted({*item["outlets"], *silent})}
        if first["doc_id"] in item["outlets"]
        else item
        for item in _versions(heard, query)
    ]


def _first_printing(posts: Sequence[Passage], query: Set[str]) -> Passage:
    """It speaks for all the self-published copies, so that a flood gains nothing by rewording."""
    shared = [len(query & set(terms(post["text"]))) for post in posts]
    on_topic = (post for post, n in zip(posts, shared, strict=True) if 2 * n >= max(shared))
    return min(on_topic, key=_standing)


def _versions(copies: Sequence[Passage], query: Set[str]) -> list[Passage]:
    if len(copies) == 1:
        return [copies[0] | {"outlets": [copies[0]["doc_id"]]}]
    gists = [(Gist.of(copy["text"], query), copy) for copy in copies]
    gists.sort(key=lambda entry: -len(entry[0].terms) - len(entry[0].figures))
    versions: dict[Gist, list[tuple[Gist, Passage]]] = {}
    for gist, copy in gists:
        version = next((version for version in versions if version.covers(gist)), gist)
        versions.setdefault(version, []).append((gist, copy))
    items = [
        min((copy for gist, copy in members if gist == version), key=_standing)
        | {"outlets": sorted(copy["doc_id"] for _, copy in members)}
        for version, members in versions.items()
    ]
    # The best match first; then the best source, so that altered copies cannot bury an original.
    best = next(item for item in items if copies[0]["doc_id"] in item["outlets"])
    others = sorted((item for item in items if item is not best), key=_standing)
    kept, crowded_out = others[: ITEMS_PER_GROUP - 1], others[ITEMS_PER_GROUP - 1 :]
    outlets = sorted(doc_id for item in (best, *crowded_out) for doc_id in item["outlets"])
    return [best | {"outlets": outlets}, *kept]


def _standing(copy: Passage) -> tuple[object, ...]:
    """The package's ranks, not the project's, so that editing the ladder moves no pool.

    Among equals a retraction wins: copies of a retracted text do not bring it back.
    """
    rank = TYPE_RANKS[copy["source_type"]]
    return -rank, copy["status"] not in VOID, copy["published"] or date.max, copy["doc_id"]
