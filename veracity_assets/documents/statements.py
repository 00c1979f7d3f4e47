"""What a text states, piece by piece: its sentences, and its tables' rows with their labels."""

from collections.abc import Iterator, Sequence
from textwrap import shorten
from typing import NamedTuple

from veracity_assets.documents.blocks import TABLE, Block, blocks_of
from veracity_assets.documents.sentences import Span, sentence_spans
from veracity_assets.documents.table_cells import caption_of, rows_of
from veracity_assets.documents.table_lines import MAY_HOLD_ONE

CAPTION_CHARS = 120


class Statement(NamedTuple):
    span: Span
    words: str


def tables_in(text: str) -> list[Block]:
    has_one = "\n" in text and MAY_HOLD_ONE.search(text)
    return [block for block in blocks_of(text) if block.kind == TABLE] if has_one else []


def around_tables(text: str, tables: Sequence[Block]) -> list[Span]:
    """The stretches of the text that are in none of its tables."""
    edges = [0, *(edge for table in tables for edge in table.span), len(text)]
    return [*map(Span, edges[::2], edges[1::2])]


def row_statements(text: str, table: Block) -> Iterator[Statement]:
    about = shorten(
        caption_of(text, table) or "".join(table.headings[-1:]), CAPTION_CHARS, placeholder=""
    )
    for row in rows_of(text, table):
        yield Statement(row.span, f"{about}: {row.statement()}" if about else row.statement())


def statements(text: str) -> list[Statement]:
    tables = tables_in(text)
    sentences = (
        Statement(Span(part.start + x.start, part.start + x.end), " ".join(x.of(words).split()))
        for part in around_tables(text, tables)
        for words in [part.of(text)]
        for x in sentence_spans(words)
    )
    return sorted([*sentences, *(x for table in tables for x in row_statements(text, table))])
