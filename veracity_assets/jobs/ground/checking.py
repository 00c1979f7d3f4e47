"""Running the rule-based checks on each sentence, against its evidence and its whole source."""

from functools import lru_cache

import polars as pl

from veracity_assets.documents.blocks import without_struck
from veracity_assets.jobs.ground.checks import check_refusal, objections_to
from veracity_assets.jobs.ground.checks.exact import check_citations, check_code
from veracity_assets.jobs.ground.checks.objection import DOUBTING, FAILING
from veracity_assets.jobs.ground.checks.reading import Reading
from veracity_assets.jobs.ground.columns import SENTENCE, SENTENCE_COLUMNS
from veracity_assets.jobs.ground.passages import by_sentence
from veracity_assets.jobs.ground.sources import Source
from veracity_assets.jobs.ground.statements import CLAIM, REFUSAL
from veracity_assets.store.schema import TEXT, Column, Table

OBJECTIONS = Table(
    "objections",
    "One row per problem that a rule-based check found in a unit's sentence.",
    key=(*SENTENCE, "code", "detail"),
    public=True,
    columns=(
        *SENTENCE_COLUMNS,
        Column("code", TEXT, "The reason code.", among=(*FAILING, *DOUBTING)),
        Column("detail", TEXT, "The words that caused it."),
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
) -> pl.DataFrame:
    passages, objections = by_sentence(evidence), []
    for (source_id,), rows in statements.partition_by("source_id", as_dict=True).items():
        source = sources[source_id]
        whole, paragraphs = (
            Reading(source.sentences["plain"].to_list()),
            source.text.count("\n") + 1,
        )
        numbered = source.sentences.drop_nulls("chunk").group_by("chunk", maintain_order=True)
        chunks = {at: Reading(x) for at, x in numbered.agg("plain").iter_rows()}
        # The cells of one row have the same evidence.
        reading_of, words = lru_cache(maxsize=16)(Reading), without_struck(source.text)
        for row in rows.iter_rows(named=True):
            raised = [*check_code(row["code"], words)]
            if row["role"] == CLAIM:
                found = passages.get((row["unit_id"], row["sentence"]), [])
                sentence, own = Reading([row["statement"]]), row["statement"][len(row["lead_in"]) :]
                raised += objections_to(
                    sentence, reading_of(tuple(map(source.plain, found))), whole
                )
                raised += check_citations(Reading([own]), row["cited"], chunks, paragraphs)
            elif row["role"] == REFUSAL:
                raised += check_refusal(row["statement"], row["question"] or "", whole)
            objections += [row | objection._asdict() for objection in dict.fromkeys(raised)]
    return OBJECTIONS.frame(objections)
