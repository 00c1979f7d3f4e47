"""Sentences, as offsets into their text."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import sentencex

TITLE = re.compile(r"\bM[sx]\. *$")


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def trimmed(self, text: str) -> "Span":
        """Without the white space at its ends."""
        words = self.of(text)
        start = self.start + len(words) - len(words.lstrip())
        return Span(start, start + len(words.strip()))


def sentence_spans(text: str, longest: int = 1000) -> list[Span]:
    """Spans that cover all but white space. Sentences over `longest` characters are split."""
    ends = [found["end_index"] for found in sentencex.get_sentence_boundaries("en", text)]
    # The library knows the other titles.
    ends = [at for at in ends if not TITLE.search(text, max(0, at - 8), at)]
    edges = sorted({0, *ends, len(text)})
    pieces = (cut.trimmed(text) for span in pairwise(edges) for cut in _cut(text, *span, longest))
    return [piece for piece in pieces if piece.end > piece.start]


def line_spans(text: str, longest: int) -> list[Span]:
    lines = (x for line in re.finditer(r"[^\n]+", text) for x in _cut(text, *line.span(), longest))
    return [span for line in lines if (span := line.trimmed(text)).end > span.start]


def _cut(text: str, start: int, end: int, longest: int) -> Iterator[Span]:
    """Split a long span at line ends where possible, or else between words."""
    while end - start > longest:
        limit = start + longest
        breaks = (text.rfind(mark, start + 1, limit) for mark in "\n ")
        cut = next((at for at in breaks if at > 0), limit)
        yield Span(start, cut)
        start = cut
    yield Span(start, end)
