"""What the NLI model reads: passages, with as much context as they need to stand alone."""

import re
from collections.abc import Iterable
from itertools import groupby, zip_longest
from typing import NamedTuple

from veracity_assets.documents.passages import QUOTATION
from veracity_assets.jobs.verify.local_judge.source import Source

REFERS_BACK = re.compile(
    r"(?:\S+ ){0,4}?\W*(?:it|its|they|them|their|he|him|his|she|her|this|that|these|those|such)\b",
    re.I,
)
ENDED = re.compile(r"[.?!:][\"'\u201d\u2019)]?$")
SHORT_CHARS = 40


class Premise(NamedTuple):
    words: str
    quote: str
    """Its words, without a title or heading unless that is the question which they answer."""
    start: int
    """Where it starts in the document's text."""
    places: tuple[int, ...] = ()
    """Of its passages in the source. Empty for a statement about a table's cells."""
    verdict: int = 0
    """1 or -1 where code alone has compared the claim's figure with a cell."""


def sentences(parts: Iterable[str]) -> str:
    """A part that starts in lower case goes on from the one before, as a list's item may."""
    parts = [part.rstrip(";,") for part in parts if part.strip(";,")]
    return " ".join(
        part
        if ENDED.search(part) or (following[:1].islower() and following[1:2].islower())
        else f"{part}."
        for part, following in zip_longest(parts, parts[1:], fillvalue="")
    )


def run_at(source: Source, at: int) -> range:
    """A passage, with the one that it refers back to. A question goes with its answer."""
    passages = source.passages

    def asks(place: int) -> bool:
        return 0 <= place < len(passages) and passages[place].words.endswith("?")

    def is_short(place: int) -> bool:
        return place < len(passages) and len(passages[place].words) < SHORT_CHARS

    for first in (at, at - 1, at - 2):
        if asks(first):
            size = 3 if is_short(first + 1) and not asks(first + 2) else 2
            if at < first + size:
                return range(first, min(len(passages), first + size))
    leans = is_short(at) or REFERS_BACK.match(passages[at].words)
    is_beside = at and not passages[at].row and passages[at - 1].block == passages[at].block
    return range(at - bool(leans and is_beside), at + 1)


def premise_of(source: Source, places: Iterable[int], title: str) -> Premise:
    """These passages in their order, each under its heading."""
    places = tuple(sorted(set(places)))
    passages = [source.passages[at] for at in places]
    parts = ["" if QUOTATION.match(title) else title]
    for heading, under in groupby(passages, lambda passage: passage.heading):
        parts += [heading * (heading not in parts), *(passage.words for passage in under)]
    question = passages[0].heading * passages[0].heading.endswith("?")
    quote = sentences([question, *(passage.words for passage in passages)])
    words = sentences(parts[1:] if parts[0] in passages[0].words else parts)
    return Premise(words, quote, passages[0].span.start, places)
