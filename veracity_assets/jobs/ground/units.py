"""Cutting texts into units, and units into the sentences that are checked."""

from collections import Counter

import polars as pl

from veracity_assets.documents.never_send import BAR
from veracity_assets.documents.plain_text import plain
from veracity_assets.documents.sentences import Span
from veracity_assets.hashing import digest
from veracity_assets.jobs.ground.columns import (
    ARGUMENT_ID,
    KIND,
    LABEL,
    OFFSETS,
    POSITION,
    SENTENCE,
    SENTENCE_NUMBER,
    SOURCE_ID,
    TEXT_ID,
    THEME,
    UNIT_ID,
)
from veracity_assets.jobs.ground.cutting import covering
from veracity_assets.jobs.ground.outline import outline
from veracity_assets.jobs.ground.sources import LACK, SOURCE_ITEM
from veracity_assets.store.schema import DATASET, INTEGER, TEXT, Column, Table

OF_UNIT = (
    TEXT_ID,
    UNIT_ID,
    POSITION,
    KIND,
    Column("text", TEXT, "With the white space after it: a row's units, joined, are its text."),
    *OFFSETS,
    ARGUMENT_ID,
    THEME,
)
IN_OUTLINE = (
    Column("lead_in", INTEGER, "The position of the unit that introduces it.", nullable=True),
    Column("numbered_list", INTEGER, "That of its numbered list's first unit.", nullable=True),
)
UNITS = Table(
    "units",
    "One row per unit of a generated text.",
    key=("text_id", "position"),
    columns=(
        DATASET,
        *OF_UNIT,
        *IN_OUTLINE,
        LABEL,
        SOURCE_ID,
        SOURCE_ITEM,
        LACK,
        Column("binding", TEXT, "A hash of what a reviewer's decision is about."),
    ),
)
STATEMENTS = Table(
    "statements",
    "One row per sentence that is checked. A unit is as good as its worst.",
    key=SENTENCE,
    columns=(
        DATASET,
        TEXT_ID,
        UNIT_ID,
        SENTENCE_NUMBER,
        SOURCE_ID,
        Column("statement", TEXT, "The sentence, without markup."),
    ),
)


def cut_units(texts: pl.DataFrame, sources: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
    units, statements = [], []
    stated = texts.select("text_id", "text", "kind", "argument_id", "theme", "label", "has_own_id")
    for row in stated.join(sources, on="text_id").iter_rows(named=True):
        whole, spans = row["text"], covering(row["text"])
        of_row = row["lack"] if any(map(str.isalnum, plain(whole))) else "EMPTY_TEXT"
        groups = [[span] for span in spans] if row["kind"] == "sentence" else [spans]
        seen: Counter[str] = Counter()
        places = outline(whole, spans if row["kind"] == "sentence" else [Span(0, len(whole))])
        for position, group in enumerate(groups):
            span = Span(group[0].start, group[-1].end)
            lack = "TEXT_BLANKED" if BAR in span.of(whole) else of_row
            # A derived id changes with every sibling, and a decision must outlast their edits.
            about = [row["has_own_id"] and row["text_id"], span.of(whole).strip(), row["source_id"]]
            seen[binding := digest(about)[:32]] += 1
            unit = row | {
                "unit_id": digest([row["text_id"], binding, seen[binding]])[:12],
                "position": position,
                "text": span.of(whole),
                "start_char": span.start,
                "end_char": span.end,
                "lack": lack,
                "binding": binding,
                **vars(places[position]),
            }
            units.append(unit)
            statements += [
                unit | {"sentence": at, "statement": plain(part.of(whole))}
                for at, part in enumerate([] if lack else group)
            ]
    return UNITS.frame(units), STATEMENTS.frame(statements)
