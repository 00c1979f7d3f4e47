"""What the NLI model reads: passages, with as much context as they need to stand alone."""

import re
from collections.abc import Iterable
from itertools import groupby, zip_longest
from typing import NamedTuple

from veracity_assets.jobs.verify.local_judge.source import Source
from veracity_assets.jobs.verify.local_judge.wording import is_a_quotation

REFERS_BACK = re.compile(
    r"(?:\S+ ){0,4}?\W*(?:it|its|they|them|their|he|him|his|she|her|this|that|these|those|such)\b",
    re.I,
)
ENDED = re.compile(r"[.?!:][\"'\u201d\u2019)]?$")
SHORT_CHARS = 40


class Premise(NamedTuple):
    words: str
    quote: str
    """Its words without their title and headings."""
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
    """A passage, with the one that it refers back to, or with the answer that it asks for."""
    passages, passage = source.passages, source.passages[at]
    if passage.words.endswith("?"):
        is_curt = at + 1 < len(passages) and len(passages[at + 1].words) < SHORT_CHARS
        return range(at, min(len(passages), at + 2 + is_curt))
    if passage.row or not at:
        return range(at, at + 1)
    before = passages[at - 1]
    leans = len(passage.words) < SHORT_CHARS or REFERS_BACK.match(passage.words)
    return range(
        at - bool(before.words.endswith("?") or (leans and before.block == passage.block)), at + 1
    )


def premise_of(source: Source, places: Iterable[int], title: str) -> Premise:
    """These passages in their order, each under its heading unless that only quotes a claim."""
    places = tuple(sorted(set(places)))
    passages, parts = [source.passages[at] for at in places], [title * (not is_a_quotation(title))]
    for heading, under in groupby(passages, lambda passage: passage.heading):
        parts += [heading * (not is_a_quotation(heading)), *(passage.words for passage in under)]
    quote = sentences(passage.words for passage in passages)
    return Premise(sentences(dict.fromkeys(parts)), quote, passages[0].span.start, places)
