"""Cutting a text at the edges of the passages that are to be marked in it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from veracity_assets.documents.sentences import Span, sentence_spans

BLANK_LINES = re.compile(r"\n(?:[ \t]*\n)+")
MARKDOWN = re.compile(
    r"^(?P<syntax1>\#{1,6}[ \t]+)(?P<heading>[^\n]+)"
    r"|(?P<syntax2>\[\^)(?P<raised>[^\]\s]{1,9})(?P<syntax3>\])",
    re.M,
)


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
    setting: str | None
    """`heading` or `raised`."""


def marked(text: str, marks: Iterable[Mark]) -> Iterator[Stretch]:
    """Marks may overlap, as a claim and the note inside its block do."""
    given, settings = list(marks), dict(_settings(text))
    edges = {at for span in (*(mark.span for mark in given), *settings) for at in span}
    setting, until = None, 0
    starts = {span.start: span for span in settings}
    for start, end in pairwise(sorted({0, len(text), *edges})):
        if start in starts or start >= until:
            span = starts.get(start, Span(start, start))
            setting, until = settings.get(span), span.end
        covering = [mark for mark in given if mark.span.overlaps(Span(start, end))]
        words = "" if setting == "syntax" else BLANK_LINES.sub("\n\n", text[start:end])
        yield Stretch(
            words if start else words.lstrip(),
            sorted({mark.kind for mark in covering}),
            [mark for mark in covering if mark.span.start == start],
            setting,
        )


def _settings(text: str) -> Iterator[tuple[Span, str]]:
    """Readers write headings and footnotes' marks as in Markdown."""
    for found in MARKDOWN.finditer(text):
        for name in filter(found.__getitem__, found.groupdict()):
            yield Span(*found.span(name)), name.rstrip("123")


def quoted_in(excerpt: str, quote: str) -> list[Span]:
    """A chat judge quotes one run of words, and the built-in judge some whole sentences."""
    if (start := excerpt.find(quote)) >= 0:
        return [Span(start, start + len(quote))]
    quoted = _bare(quote)
    return [x for x in sentence_spans(excerpt) if (own := _bare(x.of(excerpt))) and own in quoted]


def _bare(text: str) -> str:
    """A judge may quote with other spacing and quotation marks than the source has."""
    return "".join(f" {word} " for word in re.findall(r"\w+", text))
