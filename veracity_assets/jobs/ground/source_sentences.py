"""Cutting a source into what may be evidence: sentences, tables' rows and records' fields."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from veracity_assets.documents.blocks import without_struck
from veracity_assets.documents.json_records import fields_in
from veracity_assets.documents.prompt_injection import gives_orders
from veracity_assets.documents.sentences import Span
from veracity_assets.documents.statements import around_tables, row_statements, tables_in
from veracity_assets.documents.subjects import name_in_title, named_subject, with_subject
from veracity_assets.jobs.ground.citations import LABEL
from veracity_assets.jobs.ground.cutting import sentences
from veracity_assets.jobs.ground.spelling import as_read

BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


class Sentence(NamedTuple):
    start_char: int
    end_char: int
    plain: str
    subject: str | None = None
    is_row: bool = False
    chunk: int | None = None


def sentences_of(text: str, chunk_starts: Sequence[int]) -> Iterator[Sentence]:
    """A chunk has the number that it is labelled with, or else its place in the list."""
    text = without_struck(text)
    numbers: dict[int, int | None] = {start: at for at, start in enumerate(chunk_starts, 1)}
    labels = {x.start(): int(x[1] or x[2]) for x in LABEL.finditer(text)}
    if 0 in labels or (numbers and numbers.keys() <= labels.keys()):
        numbers = dict.fromkeys(numbers) | labels
        text = LABEL.sub(lambda x: " " * len(x[0]), text)
    for start, end in pairwise(sorted({0, *numbers, len(text)})):
        for x in _of_chunk(text[start:end]):
            if not gives_orders(x.plain):
                first, last = start + x.start_char, start + x.end_char
                yield x._replace(start_char=first, end_char=last, chunk=numbers.get(start))


def _of_chunk(text: str) -> list[Sentence]:
    if (fields := fields_in(text)) is not None:
        return [Sentence(*x.span, as_read(x.words), x.subject) for x in fields]
    tables = tables_in(text)
    rows = (x for table in tables for x in row_statements(text, table))
    prose = (x for part in around_tables(text, tables) for x in _of_prose(text, part))
    return sorted([*prose, *(Sentence(*x.span, as_read(x.words), is_row=True) for x in rows)])


def _of_prose(text: str, part: Span) -> Iterator[Sentence]:
    """A paragraph is about the name that opens it, or else about the one in its title."""
    title = subject = None
    before, end = "", 0
    for span in sentences(words := part.of(text)):
        stated = with_subject(as_read(span.of(words)), before)
        is_a_heading = words[span.start] == "#"
        if is_a_heading or not end or BLANK_LINE.search(words, end, span.start):
            named = name_in_title(stated)
            title = named if is_a_heading or not end else title
            opening = named_subject(stated)
            subject = named or title or (opening and opening["name"])
        yield Sentence(part.start + span.start, part.start + span.end, stated, subject)
        before, end = stated, span.end
