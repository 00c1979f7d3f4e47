"""The tables of documents' blocks and cells, for users' own queries."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from veracity_assets.documents.blocks import KINDS, TABLE
from veracity_assets.documents.document import DOC_ID
from veracity_assets.documents.places import BOXES, PAGE, place_of
from veracity_assets.documents.sections import OFFSETS, Outline, cut_sections, outlines
from veracity_assets.documents.table_cells import caption_of, rows_of
from veracity_assets.store.batches import Batches, in_batches
from veracity_assets.store.schema import (
    COLLECTION,
    FLOAT,
    INTEGER,
    INTEGERS,
    TEXT,
    TEXTS,
    Column,
    Table,
)

BLOCKS = Table(
    "blocks",
    "One row per heading, paragraph, list item, note, table or piece of code in a document.",
    key=("doc_id", "start_char"),
    public=True,
    is_large=True,
    columns=(
        COLLECTION,
        DOC_ID,
        Column("kind", TEXT, "The kind of block.", among=KINDS),
        *OFFSETS,
        Column("headings", TEXTS, "The headings above it, outermost first."),
        Column(
            "lead_in", TEXT, "The line that introduces a list item, or a table's caption.", True
        ),
        Column("mark", TEXT, "A footnote's marker, such as `*` or `1`.", nullable=True),
        Column("note_starts", INTEGERS, "The `start_char` of each footnote that it refers to."),
        PAGE,
        BOXES,
    ),
)
TABLE_CELLS = Table(
    "table_cells",
    "One row per cell of a table that is neither empty nor a label.",
    key=("doc_id", "start_char"),
    public=True,
    is_large=True,
    columns=(
        COLLECTION,
        DOC_ID,
        Column("table_start", INTEGER, "Its table's `start_char` in `blocks`."),
        Column("caption", TEXT, "The table's caption, or else the heading above it.", True),
        Column("row_group", TEXT, "The label of the group of rows that it is in.", nullable=True),
        Column("row_label", TEXT, "Its row's first cell.", nullable=True),
        Column("column_label", TEXT, "Its column's headers, from top to bottom.", nullable=True),
        Column("text", TEXT, "The cell's text, as printed."),
        Column("scale", TEXT, "The unit or scale given by its labels or the caption.", True),
        Column(
            "number",
            FLOAT,
            "Its value with the scale applied: `(43)` under `$000` is -43000.",
            nullable=True,
        ),
        Column("statement", TEXT, "The cell with its labels, as one sentence."),
        *OFFSETS,
        PAGE,
        BOXES,
    ),
)

Row = dict[str, Any]


def structure_of(corpus: pl.LazyFrame) -> tuple[Batches, Batches, Batches]:
    """The rows of `sections`, `blocks` and `table_cells`."""
    tabular = corpus.filter(pl.col("text").str.contains(r"\||,\S.*\n"))
    blocks = (row | {"doc_id": x} for x, outline in outlines(corpus) for row in _blocks(outline))
    cells = (row | {"doc_id": x} for x, outline in outlines(tabular) for row in _cells(outline))
    return cut_sections(corpus), in_batches(BLOCKS, blocks), in_batches(TABLE_CELLS, cells)


def _blocks(outline: Outline) -> Iterator[Row]:
    for block in outline.blocks:
        yield place_of(outline.line_boxes, block.span) | {
            "kind": block.kind,
            "start_char": block.span.start,
            "end_char": block.span.end,
            "headings": list(block.headings),
            "lead_in": block.lead_in and block.lead_in.of(outline.text),
            "mark": block.mark,
            "note_starts": [note.start for note in block.notes],
        }


def _cells(outline: Outline) -> Iterator[Row]:
    for table in (block for block in outline.blocks if block.kind == TABLE):
        caption = caption_of(outline.text, table) or "".join(table.headings[-1:])
        for row, cell in ((x, y) for x in rows_of(outline.text, table) for y in x.values):
            yield place_of(outline.line_boxes, cell.span) | {
                "table_start": table.span.start,
                "caption": caption or None,
                "row_group": row.group or None,
                "row_label": row.label or None,
                "column_label": cell.header or None,
                "text": cell.text,
                "scale": cell.scale,
                "number": cell.number,
                "statement": row.statement(cell),
                "start_char": cell.span.start,
                "end_char": cell.span.end,
            }
