"""Cutting texts into units, and units into the sentences that are checked."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from veracity_assets.documents.never_send import BAR
from veracity_assets.documents.plain_text import plain
from veracity_assets.documents.sentences import Span
from veracity_assets.hashing import digest, text_digest
from veracity_assets.jobs.ground.assertions import SourceOutline, assertions_of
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
from veracity_assets.jobs.ground.cutting import REASONING, covering
from veracity_assets.jobs.ground.outline import outline
from veracity_assets.jobs.ground.sources import LACK, SOURCE_ITEM, Source
from veracity_assets.jobs.ground.spelling import as_read
from veracity_assets.jobs.ground.statements import CODE, COPY, REFUSAL, ROLES, UNTOLD, Assertion
from veracity_assets.search.terms import terms
from veracity_assets.store.schema import (
    BOOLEAN,
    DATASET,
    INTEGER,
    INTEGERS,
    TEXT,
    TEXTS,
    Column,
    Table,
)

EXEMPT = {
    "NOT_A_CLAIM": "It asserts nothing, or only what is checked with the text that it introduces.",
    "REASONING": "The model wrote it to itself before its answer. It is never served.",
    "EXACT_TEXT": "It is code or a table's row, which must be in the source as it is.",
}

OF_UNIT = (
    TEXT_ID,
    UNIT_ID,
    POSITION,
    KIND,
    Column(
        "text", TEXT, "The unit and the white space after it, so that joining units gives the text."
    ),
    *OFFSETS,
    ARGUMENT_ID,
    THEME,
)
IN_OUTLINE = (
    Column("lead_in", INTEGER, "The `position` of the unit that introduces it.", nullable=True),
    Column(
        "numbered_list",
        INTEGER,
        "The `position` of the first unit of its numbered list.",
        nullable=True,
    ),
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
        Column("exemption", TEXT, "Why no judge reads it.", nullable=True, among=tuple(EXEMPT)),
        Column("refuses", BOOLEAN, "Whether it says that the source does not tell."),
        Column("read_as", TEXT, "Its statements, if its context adds words.", nullable=True),
        Column("binding", TEXT, "A hash of what a reviewer's decision is about."),
    ),
)
STATEMENTS = Table(
    "statements",
    "One row per statement that is checked. A unit is as good as its worst.",
    key=SENTENCE,
    columns=(
        DATASET,
        TEXT_ID,
        UNIT_ID,
        SENTENCE_NUMBER,
        SOURCE_ID,
        Column("statement", TEXT, "What a sentence or a cell asserts, in words that stand alone."),
        Column("question", TEXT, "Its row's.", nullable=True),
        Column("role", TEXT, "How it is checked.", among=ROLES),
        Column("lead_in", TEXT, "Its start, where that comes from a heading or a line above."),
        Column("cited", INTEGERS, "The numbers of the chunks that it cites."),
        Column("code", TEXTS, "What must be in the source letter for letter."),
    ),
)


def cut_units(
    texts: pl.DataFrame, text_sources: pl.DataFrame, sources: dict[str, Source]
) -> tuple[pl.DataFrame, ...]:
    units, statements = [], []
    names = "text_id", "text", "question", "kind", "argument_id", "theme", "label", "has_own_id"
    # A decision is about the source's words, however they are cut into chunks.
    source_hashes = {key: text_digest(source.text)[:20] for key, source in sources.items()}
    for row in texts.select(names).join(text_sources, on="text_id").iter_rows(named=True):
        whole, spans = row["text"], covering(row["text"])
        of_row = row["lack"] if any(map(str.isalnum, plain(whole))) else "EMPTY_TEXT"
        source = SourceOutline() if of_row else sources[row["source_id"]].outline
        asserted = assertions_of(whole, spans, row["question"] or "", source)
        if row["kind"] != "sentence":
            if REASONING.match(whole):  # it would be served with the rest
                asserted[0] = [Assertion(as_read(spans[0].of(whole)))]
            spans, asserted = [Span(0, len(whole))], [[x for some in asserted for x in some]]
        seen: Counter[str] = Counter()
        for position, (span, place) in enumerate(zip(spans, outline(whole, spans), strict=True)):
            own, words = asserted[position], span.of(whole)
            lack = "TEXT_BLANKED" if BAR in words else of_row
            # A derived id changes with every sibling, and a decision must outlast their edits.
            about = [
                row["has_own_id"] and row["text_id"],
                words.strip(),
                source_hashes.get(row["source_id"], row["source_id"]),
                *[row["question"]] * any(x.uses_question for x in own),
            ]
            seen[binding := digest(about)[:32]] += 1
            checked = [] if lack else [x for x in own if x.statement != UNTOLD]
            adds_words = {*terms(" ".join(x.statement for x in checked))} - {*terms(as_read(words))}
            unit = row | {
                "unit_id": digest([row["text_id"], binding, seen[binding]])[:12],
                "position": position,
                "text": words,
                "start_char": span.start,
                "end_char": span.end,
                "lack": lack,
                "exemption": None if lack else _exemption(words, checked, position),
                "refuses": any(x.role == REFUSAL for x in own),
                "read_as": " ".join(x.statement for x in checked) if adds_words else None,
                "binding": binding,
                **vars(place),
            }
            units.append(unit)
            statements += [unit | x._asdict() | {"sentence": at} for at, x in enumerate(checked)]
    return UNITS.frame(units), STATEMENTS.frame(statements)


def _exemption(words: str, asserted: Sequence[Assertion], position: int) -> str | None:
    if not asserted:
        return "REASONING" if REASONING.fullmatch(words) and not position else "NOT_A_CLAIM"
    return "EXACT_TEXT" if all(x.role in (CODE, COPY) for x in asserted) else None
