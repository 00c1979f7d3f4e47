"""Running the rule-based checks on each sentence, against its evidence and its whole source."""

from collections.abc import Sequence

import polars as pl

from veracity_assets.jobs.ground.checks import objections_to
from veracity_assets.jobs.ground.checks.objection import DOUBTING, FAILING
from veracity_assets.jobs.ground.checks.reading import Reading
from veracity_assets.jobs.ground.columns import SENTENCE, SENTENCE_COLUMNS
from veracity_assets.jobs.ground.passages import by_sentence
from veracity_assets.jobs.ground.sources import Source
from veracity_assets.search.terms import terms
from veracity_assets.store.schema import FLOAT, SHARE, TEXT, Column, Table

OBJECTIONS = Table(
    "objections",
    "One row per objection that a check in code has to one of a unit's sentences.",
    key=(*SENTENCE, "code", "detail"),
    public=True,
    columns=(
        *SENTENCE_COLUMNS,
        Column("code", TEXT, "Its reason code.", among=(*FAILING, *DOUBTING)),
        Column("detail", TEXT, "The words that it is about."),
    ),
)
SCATTER = Table(
    "scatter",
    "One row per sentence that the checks ran on.",
    key=SENTENCE,
    columns=(
        *SENTENCE_COLUMNS,
        Column(
            "scatter", FLOAT, "How far its words are there, but in several passages.", between=SHARE
        ),
    ),
)


def pool_evidence(passages: pl.DataFrame, quotations: pl.DataFrame) -> pl.DataFrame:
    """Judges' quotations, then retrieved passages. A reviewer's evidence replaces both."""
    corrected = passages.filter(found_by="reviewer")
    return (
        pl.concat([quotations.join(corrected, on="unit_id", how="anti"), passages])
        .unique([*SENTENCE, "start_char", "end_char"], keep="first", maintain_order=True)
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over(SENTENCE))
    )


def run_checks(
    statements: pl.DataFrame, evidence: pl.DataFrame, sources: dict[str, Source]
) -> tuple[pl.DataFrame, ...]:
    passages = by_sentence(evidence)
    objections, scattered = [], []
    for (source_id,), rows in statements.partition_by("source_id", as_dict=True).items():
        source = Reading(sources[source_id].sentences["plain"].to_list())
        for row in rows.iter_rows(named=True):
            found = passages.get((row["unit_id"], row["sentence"]), [])
            sentence = Reading([row["statement"]])
            texts = [sources[source_id].plain(passage) for passage in found]
            raised = objections_to(sentence, Reading(texts), source)
            objections += [row | objection._asdict() for objection in raised]
            searched = [
                text for text, x in zip(texts, found, strict=True) if x["found_by"] != "judge"
            ]
            scattered.append(row | {"scatter": scatter(sentence, searched or texts)})
    return OBJECTIONS.frame(objections), SCATTER.frame(scattered)


def scatter(sentence: Reading, passages: Sequence[str]) -> float:
    """How far a sentence's words are spread over several passages, which NLI models underrate."""
    wanted = {stem for clause in sentence.clauses for stem in clause.stems}
    has = [wanted.intersection(terms(passage)) for passage in passages]
    if not (found := set().union(*has)):
        return 0
    is_covered = _ramp(len(found) / len(wanted), 0.5, 0.7)
    is_spread = _ramp(len(found - has[0]), 0, 2)
    is_long = _ramp(len(wanted), 4, 8)
    return is_covered * is_spread * is_long


def _ramp(value: float, none: float, full: float) -> float:
    return min(1, max(0, (value - none) / (full - none)))
