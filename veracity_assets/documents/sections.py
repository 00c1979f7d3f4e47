"""Cutting documents into sections that keep their exact offsets."""

import math
from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter

import polars as pl

from veracity_assets.documents.document import DOC_ID
from veracity_assets.documents.headings import Heading, headings
from veracity_assets.documents.sentences import Span, sentence_spans
from veracity_assets.store.batches import Batches, in_batches, rows_of
from veracity_assets.store.schema import COLLECTION, INTEGER, NOT_NEGATIVE, TEXT, Column, Table

SECTION_CHARS = 2000
"""About as much as the cross-encoder reads."""

SECTIONS = Table(
    "sections",
    "One row per section: up to 2,000 characters of whole sentences under one heading.",
    key=("doc_id", "start_char"),
    public=True,
    is_large=True,
    columns=(
        COLLECTION,
        DOC_ID,
        Column("section_id", TEXT, "The document's id, `#`, and the section's number from 0."),
        Column("heading", TEXT, "The nearest heading above it.", nullable=True),
        Column("start_char", INTEGER, "Its first character, from 0.", between=NOT_NEGATIVE),
        Column("end_char", INTEGER, "One past its last character.", between=NOT_NEGATIVE),
        Column("text", TEXT, "Exactly that slice of the document's text."),
    ),
)


def cut_sections(corpus: pl.LazyFrame) -> Batches:
    documents = map(itemgetter("doc_id", "text"), rows_of(corpus.select("doc_id", "text")))
    rows = (
        {
            "doc_id": doc_id,
            "section_id": f"{doc_id}#{number}",
            "heading": heading,
            "start_char": span.start,
            "end_char": span.end,
            "text": span.of(text),
        }
        for doc_id, text in documents
        for number, (heading, span) in enumerate(section_spans(text))
    )
    return in_batches(SECTIONS, rows)


def section_spans(text: str) -> Iterator[tuple[str | None, Span]]:
    marks = [Heading(None, 0, 0), *headings(text), Heading(None, len(text), len(text))]
    for heading, following in pairwise(marks):
        body = Span(heading.end, following.start).trimmed(text)
        if body.end == body.start and following is marks[-1]:
            body = Span(heading.start, heading.end)  # a closing heading is all there is to find
        for span in _even_parts(body.of(text)):
            yield heading.words, Span(body.start + span.start, body.start + span.end)


def heading_at(text: str, offset: int) -> str | None:
    """The heading of the section that contains this offset."""
    return next((mark.words for mark in reversed([*headings(text)]) if mark.start <= offset), None)


def _even_parts(text: str) -> Iterator[Span]:
    """Split at sentence ends into the fewest parts that fit, of roughly equal length."""
    if len(text) <= SECTION_CHARS:
        yield from [Span(0, len(text))] if text else []
        return
    target = len(text) / math.ceil(len(text) / SECTION_CHARS)
    part, *rest = sentence_spans(text)
    for sentence in rest:
        if part.end - part.start >= target or sentence.end - part.start > SECTION_CHARS:
            yield part
            part = sentence
        else:
            part = Span(part.start, sentence.end)
    yield part
