"""Cutting documents into sections that keep their exact offsets."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import polars as pl

from veracity_assets.documents import blocks as kinds
from veracity_assets.documents.blocks import Block, blocks_of
from veracity_assets.documents.document import DOC_ID
from veracity_assets.documents.places import PAGE, place_of
from veracity_assets.documents.sentences import Span, line_spans, sentence_spans
from veracity_assets.documents.table_cells import header_at
from veracity_assets.store.batches import Batches, in_batches, rows_of
from veracity_assets.store.schema import COLLECTION, INTEGER, NOT_NEGATIVE, TEXT, Column, Table

SECTION_CHARS = 2000
"""About as much as the cross-encoder reads."""

OFFSETS = (
    Column(
        "start_char", INTEGER, "The offset of its first character, from 0.", between=NOT_NEGATIVE
    ),
    Column("end_char", INTEGER, "The offset just after its last character.", between=NOT_NEGATIVE),
)
TABLE_HEADER = Column(
    "table_header", TEXT, "If it starts inside a table, the table's caption and header.", True
)
SECTIONS = Table(
    "sections",
    "One row per section: up to 2,000 characters of whole sentences or rows under one heading.",
    key=("doc_id", "start_char"),
    public=True,
    is_large=True,
    columns=(
        COLLECTION,
        DOC_ID,
        Column("section_id", TEXT, "The document's id, `#`, and the section's number from 0."),
        Column("heading", TEXT, "The nearest heading above it.", nullable=True),
        *OFFSETS,
        Column("text", TEXT, "The document's text from `start_char` to `end_char`."),
        PAGE,
        TABLE_HEADER,
    ),
)

Row = dict[str, Any]


class Outline:
    """A document's blocks and pages, for looking up what a span of its text stands under."""

    def __init__(self, text: str, line_boxes: Sequence[Row] | None = None) -> None:
        self.text, self.line_boxes, self.blocks = text, line_boxes, blocks_of(text)
        self._starts = [block.span.start for block in self.blocks]

    def context_of(self, span: Span) -> Row:
        """The columns `heading`, `table_header`, `page` and `boxes`."""
        block = self.blocks[max(0, bisect_right(self._starts, span.start) - 1)]
        is_in_a_table = block.kind == kinds.TABLE and block.span.start < span.start
        return place_of(self.line_boxes, span) | {
            "heading": block.headings[-1] if block.headings else None,
            "table_header": header_at(self.text, block, span.start) if is_in_a_table else None,
        }

    def sections(self) -> Iterator[Span]:
        """A section ends at a heading, and with the last paragraph that starts on its page."""
        run: list[Block] = []
        for block, following in zip(self.blocks, [*self.blocks[1:], None], strict=False):
            if block.kind != kinds.HEADING:
                run.append(block)
            elif not following or _is_its_sibling(block, following):
                yield from self._parts([block])  # nothing stands under it, so it is all there is
            if run and not (following and self._goes_on(run[0], following)):
                yield from self._parts(run)
                run = []

    def _goes_on(self, first: Block, block: Block) -> bool:
        pages = {
            place_of(self.line_boxes, Span(x.span.start, x.span.start + 9))["page"]
            for x in (first, block)
        }
        return block.kind != kinds.HEADING and len(pages - {None}) < 2

    def _parts(self, run: Sequence[Block]) -> Iterator[Span]:
        """The fewest parts that fit, of roughly equal length."""
        whole = Span(run[0].span.start, run[-1].span.end)
        if (length := whole.end - whole.start) <= SECTION_CHARS:
            yield whole
            return
        target = length / math.ceil(length / SECTION_CHARS)
        part, *rest = self._pieces(whole, [x.span for x in run if x.kind == kinds.TABLE])
        for piece in rest:
            if part.end - part.start >= target or piece.end - part.start > SECTION_CHARS:
                yield part
                part = piece
            else:
                part = Span(part.start, piece.end)
        yield part

    def _pieces(self, whole: Span, tables: Sequence[Span]) -> Iterator[Span]:
        """Sentences, and the lines of tables."""
        edges = [whole.start, *(edge for table in tables for edge in table), whole.end]
        for at, (start, end) in enumerate(pairwise(edges)):
            words = self.text[start:end]
            spans = line_spans(words, SECTION_CHARS) if at % 2 else sentence_spans(words)
            yield from (Span(start + span.start, start + span.end) for span in spans)


def _is_its_sibling(heading: Block, following: Block) -> bool:
    return following.kind == kinds.HEADING and len(following.headings) <= len(heading.headings)


def with_header(passage: Mapping[str, Any], column: str) -> str:
    """The text in this column of a section or an item, under its `table_header` if it has one."""
    return "\n".join(filter(None, [passage.get("table_header"), passage[column]]))


def cut_sections(corpus: pl.LazyFrame) -> Batches:
    rows = (
        outline.context_of(span)
        | {"doc_id": doc_id, "section_id": f"{doc_id}#{number}", "text": span.of(outline.text)}
        | {"start_char": span.start, "end_char": span.end}
        for doc_id, outline in outlines(corpus)
        for number, span in enumerate(outline.sections())
    )
    return in_batches(SECTIONS, rows)


def outlines(corpus: pl.LazyFrame) -> Iterator[tuple[str, Outline]]:
    for row in rows_of(corpus.select("doc_id", "text", "line_boxes")):
        yield row["doc_id"], Outline(row["text"], row["line_boxes"])
