"""An ordinary piece's blocks: a paragraph or table, with its heading, caption and footnotes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from veracity_assets.documents.footnotes import definition, pointers
from veracity_assets.documents.headings import Heading, headings
from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.worksheet.paragraphs import ENDS_A_SENTENCE, paragraphs, plain

BULLET = re.compile(r"(?:[-\u2013\u2022\u00b7\u25aa\u25cf\uf0b7*+]|\d{1,2}[.)])\s+")
OPENER = re.compile(
    rf"{BULLET.pattern}|\[\^|[*\u2020\u2021\u00b9\u00b2\u00b3]|\[\d+\]|[-_=]{{3,}}$"
)
RULE = re.compile(r"[-_=*\s]{2,}")
ROW = re.compile(r"\||\S(?: {3,}|\t)\S[^\n]*(?: {3,}|\t)\S")
CAPTION = re.compile(r"(?:table|figure|exhibit|chart) \w{1,3}\b", re.I)
LONGEST_CAPTION = 160


@dataclass
class Block:
    body: Span
    is_table: bool = False
    heading: Span | None = None
    is_heading: bool = False
    caption: Span | None = None
    under: Span | None = None
    """The paragraph right under a table. It belongs to the table unless it makes a claim."""
    footnotes: list[Span] = field(default_factory=list)

    @property
    def own_parts(self) -> list[Span]:
        return [x for x in (self.body, self.caption) if x]

    @property
    def parts(self) -> list[Span]:
        return [*self.own_parts, *self.footnotes, *filter(None, [self.heading])]


def blocks_of(text: str) -> list[Block]:
    """Headings are blocks too, since a headline may be a claim. Footnotes are not."""
    marks = [Heading(None, 0, 0), *headings(text), Heading(None, len(text), len(text))]
    sections = [
        (_words_of(text, mark), list(paragraphs(text, Span(mark.end, following.start), OPENER)))
        for mark, following in pairwise(marks)
    ]
    every = sorted(x for heading, body in sections for x in (heading, *body) if x)
    pointed = {span: list(_footnotes(text, span, every)) for span in every}
    footnotes = {note for notes in pointed.values() for note in notes}
    blocks: list[Block] = []
    for heading, body in sections:
        blocks += [Block(heading, is_heading=True)] if heading else []
        blocks += _grouped(text, [span for span in body if span not in footnotes], heading)
    for block in blocks:
        inside = [x for x, notes in pointed.items() if notes and any(map(x.overlaps, block.parts))]
        block.footnotes = list(dict.fromkeys(note for x in inside for note in pointed[x]))
    return blocks


def _words_of(text: str, heading: Heading) -> Span | None:
    if not heading.words:
        return None
    start = text.index(heading.words, heading.start)
    return Span(start, start + len(heading.words))


def _footnotes(text: str, span: Span, every: Sequence[Span]) -> Iterator[Span]:
    """For each mark, the next paragraph starting with it. A bare number is the last resort."""
    for mark in pointers(span.of(text)):
        later = ((x, definition(x.of(text))) for x in every if x.start > span.start)
        fitting = [(found.is_bare, x) for x, found in later if found and found.mark == mark]
        if fitting:
            yield min(fitting)[1]


def _grouped(text: str, spans: Sequence[Span], heading: Span | None) -> list[Block]:
    blocks: list[Block] = []
    last: Block | None = None
    for span in spans:
        words = span.of(text)
        if RULE.fullmatch(words):
            last = None
            continue
        if not ROW.search(words):
            bullet = BULLET.match(words)
            start = span.start + (bullet.end() if bullet else 0)
            block = Block(Span(start, span.end), heading=heading)
            if last and last.is_table and not last.caption and CAPTION.match(words):
                last.caption = span
                continue
            if last and last.is_table:
                last.under = block.body
        elif last and last.is_table:
            last.body = Span(last.body.start, span.end)
            continue
        else:
            block = Block(span, True, heading)
            if last and _is_caption(plain(last.body.of(text))):
                block.caption = blocks.pop().body
        blocks.append(last := block)
    return blocks


def _is_caption(words: str) -> bool:
    is_label = not ENDS_A_SENTENCE.search(words) or bool(CAPTION.match(words))
    return is_label and len(words) <= LONGEST_CAPTION
