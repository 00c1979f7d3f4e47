"""Asking each judge how far a sentence's evidence supports it."""

import re

import numpy as np
import polars as pl

from veracity_assets.documents.blocks import without_struck
from veracity_assets.documents.plain_text import plain
from veracity_assets.documents.quotations import locate
from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.ground import local_judge
from veracity_assets.jobs.ground.columns import SENTENCE, SENTENCE_NUMBER, TEXT_ID, UNIT_ID
from veracity_assets.jobs.ground.passages import UNIT_EVIDENCE, Row, as_passages, by_sentence
from veracity_assets.jobs.ground.premises import premise
from veracity_assets.jobs.ground.settings import SupportHeader
from veracity_assets.jobs.ground.sources import Source
from veracity_assets.jobs.ground.statements import CLAIM, DENIAL, REFUSAL
from veracity_assets.models.calls import Calls, Counts
from veracity_assets.models.judge import Panel
from veracity_assets.models.question import Question, Request
from veracity_assets.models.replies import Reply, Unit
from veracity_assets.project.prompts import Prompt
from veracity_assets.search.language import foreign_language
from veracity_assets.store.schema import DATASET, FLOAT, SHARE, TEXT, Column, Table

MOST_QUOTES = 8
IS_JUDGED = pl.col("role").is_in([CLAIM, DENIAL, REFUSAL])

UNIT_JUDGMENTS = Table(
    "unit_judgments",
    "One row per judge and sentence of a unit.",
    key=(*SENTENCE, "judge"),
    public=True,
    columns=(
        DATASET,
        TEXT_ID,
        UNIT_ID,
        SENTENCE_NUMBER,
        Column("judge", TEXT, "The judge's name."),
        Column("entailment", FLOAT, "The probability that the evidence entails it.", True, SHARE),
        Column(
            "contradiction", FLOAT, "The probability that the evidence contradicts it.", True, SHARE
        ),
        Column(
            "faithfulness",
            FLOAT,
            "A score like entailment that allows for paraphrase and summary.",
            True,
            SHARE,
        ),
        Column("scored_by", TEXT, "The kind of judge.", nullable=True, among=("nli", "chat")),
        Column(
            "role",
            TEXT,
            'A `denial` is a "No". A `refusal` says the source has no answer.',
            among=(CLAIM, DENIAL, REFUSAL),
        ),
        Column(
            "status",
            TEXT,
            "`misquoted`: none of the judge's quotations is in the source. `foreign`: the"
            " judge does not read this language.",
            among=("ok", "misquoted", "foreign", "failed"),
        ),
    ),
)
QUOTATIONS = UNIT_EVIDENCE.named("quotations")


class Support(Reply):
    quotes: tuple[str, ...] = ()
    entailment: Unit
    contradiction: Unit
    faithfulness: Unit


def ask_support(
    statements: pl.DataFrame,
    passages: pl.DataFrame,
    sources: dict[str, Source],
    panel: Panel,
    languages: dict[str, tuple[str, ...]],
    prompt: Prompt[SupportHeader],
    calls: Calls,
) -> tuple[pl.DataFrame, ...]:
    """The judgments, and what the judges quoted. Until answered, a judgment is `failed`."""
    evidence = by_sentence(passages)
    every: list[Row] = [
        row
        | {"passages": evidence.get((row["unit_id"], row["sentence"])), "status": "failed"}
        | {"source": sources[row["source_id"]], "source_chars": prompt.header.chat_source_chars}
        for row in statements.filter(IS_JUDGED).iter_rows(named=True)
    ]
    judgments: list[Row] = []
    quotations: list[Row] = []
    for name, judge in panel.judges.items():
        ready = {at: row for at, row in enumerate(every) if row["passages"]}
        asked = {at: row for at, row in ready.items() if _reads(languages.get(name), row)}
        replies = judge.answer(SUPPORT, prompt, list(asked.values()), calls)
        answers = {at: {"status": "foreign"} for at in ready} | dict(
            zip(asked, replies, strict=True)
        )
        for at, row in enumerate(every):
            answer: Row = answers.get(at) or {}
            judgments.append(row | answer | {"judge": name})
            quotations += as_passages(row, row["source"], answer.get("spans", ()), "judge")
    ranks = pl.int_range(1, pl.len() + 1).over(SENTENCE)
    return UNIT_JUDGMENTS.frame(judgments), QUOTATIONS.frame(quotations).with_columns(rank=ranks)


def open_calls(statements: pl.DataFrame, passages: pl.DataFrame, panel: Panel) -> Counts:
    """The calls that wait for sentences to be embedded."""
    waiting = statements.filter(IS_JUDGED).join(passages, on=SENTENCE, how="anti").to_dicts()
    return {(name, SUPPORT): x.most_calls(SUPPORT, waiting) for name, x in panel.judges.items()}


def _reads(languages: tuple[str, ...] | None, row: Row) -> bool:
    """By their distinct words, since a table's figures and repeated labels are of no language."""
    whole = row["statement"], premise(row["passages"], row["source"])
    texts = (" ".join(dict.fromkeys(re.findall(r"[^\W\d]+", text))) for text in whole)
    return not (languages and any(foreign_language(text, languages) for text in texts))


def _request(row: Row) -> Request:
    shown = "\n".join(_verbatim(span, row["source"]) for span in _shown(row))
    return Request(row["text_id"], {"source": shown, "statement": row["statement"]})


def _verbatim(span: Span, source: Source) -> str:
    """The source's own words, so that they can be quoted. A row is followed by its labels."""
    words = without_struck(span.of(source.text))
    stated = source.plain({"start_char": span.start, "end_char": span.end})
    return f"{words} ({stated})" if "|" in words and stated != plain(words) else words


def _read(row: Row, reply: Support) -> Row:
    shown = _shown(row)
    within = Span(shown[0].start, shown[-1].end)
    quotes = [quote for quote in reply.quotes[:MOST_QUOTES] if quote.strip()]
    found = filter(None, (locate(quote, within.of(row["source"].text)) for quote in quotes))
    spans = [Span(within.start + start, within.start + end) for start, end in found]
    status = "ok" if spans or not quotes else "misquoted"
    return dict(reply) | {"spans": spans, "status": status, "scored_by": "chat"}


def _shown(row: Row) -> list[Span]:
    """A reviewer's passages alone. Else the source, or as much around the passages as fits."""
    passages, source, limit = row["passages"], row["source"], row["source_chars"]
    spans = sorted(Span(x["start_char"], x["end_char"]) for x in passages)
    if passages[0]["found_by"] == "reviewer":
        return spans
    starts, ends = (source.sentences[name].to_numpy() for name in ("start_char", "end_char"))
    distances = np.abs(starts[:, None] - [span.start for span in spans]).min(axis=1)
    nearest = distances.argsort(kind="stable")
    fitting = max(len(spans), int(((ends - starts)[nearest].cumsum() <= limit).sum()))
    return [Span(int(starts[at]), int(ends[at])) for at in sorted(nearest[:fitting])]


SUPPORT = Question[Row, Row](
    "support",
    Support,
    tokens=(1500, 120),
    counted_apart=True,
    request=_request,
    read=_read,
    classify=local_judge.classify,
    classifier_calls=local_judge.most_calls,
)
