"""Writing a PDF's paragraphs and tables as text, with the place on the page of every line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from veracity_assets.documents.document import Box
from veracity_assets.documents.layouts import grid, marks
from veracity_assets.documents.pdf.cells import Table
from veracity_assets.documents.pdf.geometry import Line, turned
from veracity_assets.documents.pdf.paragraphs import BULLET, Paragraph

FAR = 4
"""Text this many lines under a table is no note on it."""
SHORT_LINE = 4
"""In words."""
WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")

Piece = tuple[str, Line | None]
"""Some text, and the line that it was read from."""


class Hyphens:
    """Tells "risk-free" from "infor-mation" at a line's end, by the document's other words."""

    def __init__(self, lines: Sequence[Line]) -> None:
        texts = [line.text.casefold() for line in lines]
        cut = {at: _halves(*pair) for at, pair in enumerate(pairwise(texts)) if _halves(*pair)}
        self._words = {
            word
            for at, text in enumerate(texts)
            for word in WORD.findall(text)[at - 1 in cut : -1 if at in cut else None]
        }
        self._parts = {part for word in self._words for part in word.split("-")}
        known = Counter(self._is_known_whole(*halves) for halves in cut.values() if halves)
        self._breaks_words = known[True] > known[False]

    def only_breaks_a_word(self, line: str, following: str) -> bool:
        if not following[0].islower() or not (halves := _halves(line.casefold(), following)):
            return False
        if (known := self._is_known_whole(*halves)) is not None:
            return known
        return self._breaks_words and not self._parts.issuperset(halves)

    def _is_known_whole(self, start: str, end: str) -> bool | None:
        if f"{start}-{end}" in self._words:
            return False
        return start + end in self._parts or None


def _halves(line: str, following: str) -> tuple[str, str] | None:
    start, end = re.search(r"([^\W\d_]+)-$", line[-40:]), re.match(r"[^\W\d_]+", following)
    return (start[1], end[0]) if start and end else None


def written(blocks: Sequence[Paragraph | Table]) -> tuple[str, list[Box]]:
    hyphens = Hyphens([line for x in blocks if isinstance(x, Paragraph) for line in x.lines])
    texts, boxes, start = [], [], 0
    for text, line in _pieces(blocks, hyphens):
        texts.append(text)
        if line:
            edges = (round(edge, 1) for edge in turned(line, -line.turns).edges)
            boxes.append(Box(start, start + len(text), line.page, *edges))
        start += len(text)
    return "".join(texts), boxes


def _pieces(blocks: Sequence[Paragraph | Table], hyphens: Hyphens) -> Iterator[Piece]:
    for before, block in zip([None, *blocks], blocks, strict=False):
        yield "\n\n" * bool(before), None
        if isinstance(block, Table):
            yield from _table(block, hyphens)
            continue
        first = block.lines[0]
        if block.level:
            yield marks.heading("", block.level), None
        elif isinstance(before, Table) and not 0 < first.top - before.bottom < FAR * first.height:
            yield f"{marks.RULE}\n\n", None
        for at, (text, line) in enumerate(_flowed(block.lines, hyphens, not block.level)):
            bullet = None if at or block.level else BULLET.match(text)
            yield f"- {text[bullet.end() :]}" if bullet else text, line


def _table(table: Table, hyphens: Hyphens) -> Iterator[Piece]:
    for at, row in enumerate([table.header or [[] for _ in table.columns], *table.rows]):
        yield "\n|" if at else "|", None
        for cell in row:
            yield " ", None
            yield from (
                (grid.escaped(x) if line else x, line) for x, line in _flowed(cell, hyphens)
            )
            yield " |", None
        yield "" if at else "\n|" + " --- |" * len(row), None


def _flowed(lines: Sequence[Line], hyphens: Hyphens, may_break: bool = False) -> Iterator[Piece]:
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if following and re.search(r"[\w)][-/\u2013]$", line.text[-2:]):
            is_soft = hyphens.only_breaks_a_word(line.text, following.text)
            yield line.text[:-1] if is_soft else line.text, line
            yield " " * (following.words[0].text in ("and", "or", "to")), None
        elif following:
            is_break = may_break and _starts_anew(line, following)
            yield from [(line.text, line), ("\n" if is_break else " ", None)]
        else:
            yield line.text, line


def _starts_anew(line: Line, following: Line) -> bool:
    """As the lines of an address do, or a label. Never-send sections are found by such lines."""
    is_short = len(line.words) <= SHORT_LINE or ":" in following.text
    is_short |= len(following.words) <= SHORT_LINE and not following.text.endswith(".")
    return is_short and (following.text[0].isupper() or following.text[0].isdigit())
