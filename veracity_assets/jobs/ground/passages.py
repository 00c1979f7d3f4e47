"""Finding the passages of its source that each sentence is judged on."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from veracity_assets.documents.places import BOXES, PAGE, place_of
from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.ground.columns import OFFSETS, SENTENCE, SENTENCE_NUMBER, TEXT_ID, UNIT_ID
from veracity_assets.jobs.ground.sentence_index import SentenceIndex
from veracity_assets.jobs.ground.settings import SupportHeader
from veracity_assets.jobs.ground.sources import Source
from veracity_assets.models.calls import Calls
from veracity_assets.models.local import LocalModel
from veracity_assets.project.prompts import Prompt
from veracity_assets.store.schema import DATASET, INTEGER, TEXT, Column, Table

UNIT_EVIDENCE = Table(
    "unit_evidence",
    "One row per passage of the source that is evidence for one of a unit's sentences.",
    key=(*SENTENCE, "rank"),
    public=True,
    columns=(
        DATASET,
        TEXT_ID,
        UNIT_ID,
        SENTENCE_NUMBER,
        Column("rank", INTEGER, "Its rank as evidence; 1 is the best."),
        Column("text", TEXT, "The source's text from `start_char` to `end_char`."),
        *OFFSETS,
        PAGE,
        BOXES,
        Column(
            "found_by", TEXT, "What selected the passage.", among=("search", "judge", "reviewer")
        ),
    ),
)
PASSAGES = UNIT_EVIDENCE.named("passages")

Row = dict[str, Any]


def find_passages(
    statements: pl.DataFrame,
    sources: dict[str, Source],
    corrections: pl.DataFrame,
    embedder: LocalModel,
    prompt: Prompt[SupportHeader],
    calls: Calls,
) -> pl.DataFrame:
    """A sentence has none if it, or any sentence of its source, could not be embedded."""
    searched = statements.join(corrections, on="unit_id", how="anti")
    by_source = searched.partition_by("source_id", as_dict=True)
    wanted = {
        *searched["statement"],
        *(x for (k,) in by_source for x in sources[k].sentences["plain"]),
    }
    replies = calls.ask(embedder, [*map(embedder.query, sorted(wanted))], "Embedding sentences")
    vectors = {
        x: embedder.decode(reply) for x, reply in zip(sorted(wanted), replies, strict=True) if reply
    }

    rows: list[Row] = []
    limits = prompt.header.passages, prompt.header.passage_chars
    for (source_id,), of_source in by_source.items():
        source = sources[source_id]
        plain = source.sentences["plain"].to_list()
        if vectors.keys() >= set(plain):
            index = SentenceIndex(
                plain,
                source.sentences["subject"].to_list(),
                np.array([vectors[text] for text in plain]),
            )
            spans = [Span(*row) for row in source.sentences["start_char", "end_char"].iter_rows()]
            for row in of_source.iter_rows(named=True):
                if (vector := vectors.get(row["statement"])) is not None:
                    chosen = index.choose(row["statement"], vector, *limits)
                    rows += as_passages(row, source, [spans[at] for at in chosen], "search")

    given = corrections.group_by("unit_id").agg(spans=pl.concat_list("start_char", "end_char"))
    for row in statements.join(given, on="unit_id").iter_rows(named=True):
        spans = [Span(*pair) for pair in row["spans"]]
        rows += as_passages(row, sources[row["source_id"]], spans, "reviewer")
    return PASSAGES.frame(rows)


def as_passages(row: Row, source: Source, spans: Sequence[Span], found_by: str) -> Iterator[Row]:
    for rank, span in enumerate(spans, 1):
        place = {"start_char": span.start, "end_char": span.end, "text": span.of(source.text)}
        yield row | place | place_of(source.line_boxes, span) | {"rank": rank, "found_by": found_by}


def by_sentence(frame: pl.DataFrame) -> dict[tuple[str, int], list[Row]]:
    rows: dict[tuple[str, int], list[Row]] = {}
    for row in frame.iter_rows(named=True):
        rows.setdefault((row["unit_id"], row["sentence"]), []).append(row)
    return rows
