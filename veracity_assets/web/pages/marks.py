"""Cutting a text at the edges of the passages that are to be marked in it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from veracity_assets.documents.sentences import Span, sentence_spans

BLANK_LINES = re.compile(r"\n(?:[ \t]*\n)+")


class Mark(NamedTuple):
    span: Span
    kind: str = "passage"
    anchor: str | None = None
    label: str | None = None


class Stretch(NamedTuple):
    text: str
    kinds: list[str]
    opens: list[Mark]
    """The marks that start with it."""


def marked(text: str, marks: Iterable[Mark]) -> Iterator[Stretch]:
    """Marks may overlap, as a claim and the note inside its block do."""
    own = list(marks)
    for start, end in pairwise(sorted({0, len(text), *(at for one in own for at in one.span)})):
        covering = [one for one in own if one.span.overlaps(Span(start, end))]
        words = BLANK_LINES.sub("\n\n", text[start:end])
        yield Stretch(
            words if start else words.lstrip(),
            sorted({one.kind for one in covering}),
            [one for one in covering if one.span.start == start],
        )


def quoted_in(excerpt: str, quote: str) -> list[Span]:
    """A chat judge quotes one run of words, and the built-in judge some whole sentences."""
    if (start := excerpt.find(quote)) >= 0:
        return [Span(start, start + len(quote))]
    return [x for x in sentence_spans(excerpt) if " ".join(x.of(excerpt).split()) in quote]
