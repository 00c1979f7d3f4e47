"""A document as short passages that can be read by themselves: sentences in context, and rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten

from veracity_assets.documents import blocks as kinds
from veracity_assets.documents.blocks import Block, blocks_of
from veracity_assets.documents.figures import is_figure
from veracity_assets.documents.plain_text import plain
from veracity_assets.documents.sentences import Span, sentence_spans
from veracity_assets.documents.table_cells import Cell, TableRow, caption_of, rows_of

LONGEST_SENTENCE, LONGEST_LABEL = 700, 200
LINK = re.compile(r"!?\[([^][]*)\]\((?:[^()]|\([^()]*\)){0,500}\)")
TAG = re.compile(r"\{%.{0,300}?%\}|</?[a-z][^<>]{0,300}>")
NUMBERING = re.compile(r"^\d{1,3}[.)](?= )")
QUOTATION = re.compile(r"[\"\u201c].*[\"\u201d]$|(?:myth|claim|rumou?r)\b[^:]{0,6}:", re.I)
"""A heading like this gives words that the text under it may go on to deny."""
KEY = r"[A-Z][^\d.:;!?]{1,40}?"
KEY_FACT = re.compile(rf"(?P<key>{KEY}):? (?P<figure>(?:[A-Z]{{3}} )?\S{{0,3}}\d\S{{0,20}})(?<!\.)")


@dataclass(frozen=True)
class Passage:
    span: Span
    words: str
    """A sentence, after its list's lead-in; or a row with its labels."""
    heading: str
    """The nearest heading, or the table's caption."""
    block: int
    row: TableRow | None = None


def passages_of(text: str) -> list[Passage]:
    blocks = blocks_of(text)
    passages = [
        passage
        for at, block in enumerate(blocks)
        for passage in _passages(text, block, at, blocks[at + 1 : at + 2])
        if any(map(str.isalnum, passage.words))
    ]
    return [*map(_as_a_key_fact, passages, [None, *passages])]


def _as_a_key_fact(passage: Passage, before: Passage | None) -> Passage:
    """A label with a figure is a table's row, also where the figure is on the next line."""
    if passage.row:
        return passage
    span, words = passage.span, passage.words
    if before and is_figure(words) and re.fullmatch(KEY, before.words.rstrip(":")):
        span, words = Span(before.span.start, span.end), f"{before.words.rstrip(':')}: {words}"
    found = KEY_FACT.fullmatch(words)
    if not found or not is_figure(found["figure"]):
        return passage
    cells = [Cell(span, found[x], at, "", None) for at, x in enumerate(("key", "figure"))]
    return replace(passage, span=span, words=words, row=TableRow(span, "", cells))


def readable(markdown: str) -> str:
    words = plain(LINK.sub(r"\1", TAG.sub("", " ".join(markdown.split()))))
    return re.sub(r" (?=[.,;:](?: |$))|\\(?=[^\w\s])", "", words)


def label(markdown: str) -> str:
    return shorten(readable(markdown), LONGEST_LABEL, placeholder="")


def _passages(text: str, block: Block, at: int, following: Sequence[Block]) -> Iterator[Passage]:
    words = label("".join(block.headings[-1:]))
    heading = "" if QUOTATION.match(words) else words
    if block.kind == kinds.TABLE:
        caption = ". ".join(filter(None, [heading, label(caption_of(text, block))]))
        for row in (row for row in rows_of(text, block) if row.values or len(row.cells) == 1):
            yield Passage(row.span, readable(row.statement()), caption, at, row)
    elif block.kind == kinds.HEADING:
        depth = len(block.headings)
        is_empty = all(x.kind == kinds.HEADING and len(x.headings) <= depth for x in following)
        if is_empty or not heading or KEY_FACT.fullmatch(words):
            yield Passage(block.span, words, label("".join(block.headings[-2:-1])), at)
    else:
        lead_in = _last_sentence(block.lead_in.of(text)) if block.lead_in else ""
        # A link's address may hold full stops, and a line's end is no sentence's.
        flowed = LINK.sub(lambda x: x[1].ljust(len(x[0])), block.span.of(text).replace("\n", " "))
        flowed = NUMBERING.sub(lambda x: " " * len(x[0]), flowed)
        for span in sentence_spans(flowed, LONGEST_SENTENCE):
            words = " ".join(filter(None, [lead_in, readable(span.of(flowed))]))
            start = block.span.start
            if not (words.endswith(":") and following and following[0].lead_in == block.span):
                yield Passage(Span(start + span.start, start + span.end), words, heading, at)
            lead_in = ""


def _last_sentence(lead_in: str) -> str:
    words = readable(lead_in)
    return "".join(label(span.of(words)) for span in sentence_spans(words)[-1:])
