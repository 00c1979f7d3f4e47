"""Asking each judge how far a sentence's evidence supports it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from veracity_assets.documents.quotations import locate
from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.ground.columns import SENTENCE, SENTENCE_NUMBER, TEXT_ID, UNIT_ID
from veracity_assets.jobs.ground.cutting import plain
from veracity_assets.jobs.ground.passages import UNIT_EVIDENCE, Row, as_passages, by_sentence
from veracity_assets.jobs.ground.settings import SupportHeader
from veracity_assets.jobs.ground.sources import Source
from veracity_assets.models.calls import Calls, Counts, Question
from veracity_assets.models.chat.model import ChatModel
from veracity_assets.models.chat.replies import Reply, Unit
from veracity_assets.models.registry import LocalJudge, Panel
from veracity_assets.project.prompts import Prompt
from veracity_assets.search.language import foreign_language
from veracity_assets.store.schema import DATASET, FLOAT, SHARE, TEXT, Column, Table

BEST_PASSAGES, WITH_PRECEDING = 3, 2
MOST_QUOTES = 8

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
        Column("entailment", FLOAT, "How surely the evidence entails it.", True, SHARE),
        Column("contradiction", FLOAT, "How surely it contradicts it.", True, SHARE),
        Column("faithfulness", FLOAT, "A chat judge's graded score.", True, SHARE),
        Column(
            "status",
            TEXT,
            "`misquoted` if nothing that it quoted is in the source; `foreign` for a language "
            "that the judge does not read.",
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
    """The judgments, and what chat judges quoted. Until answered, a judgment is `failed`."""
    evidence = by_sentence(passages)
    every: list[Row] = [
        row | {"passages": evidence.get((row["unit_id"], row["sentence"])), "status": "failed"}
        for row in statements.iter_rows(named=True)
    ]
    ready = [row for row in every if row["passages"]]
    judgments: list[Row] = []
    quotations: list[Row] = []
    for name, judge in panel.judges.items():
        if isinstance(judge, LocalJudge):
            answers = _ask_local(ready, sources, name, judge, languages[name], prompt, calls)
        else:
            answers = _ask_chat(ready, sources, judge, prompt, calls)
        for row in every:
            answer = next(answers) if row["passages"] else {}
            judgments.append(row | answer | {"judge": name})
            quoted = answer.get("spans", ())
            quotations += as_passages(row, sources[row["source_id"]], quoted, "judge")
    ranks = pl.int_range(1, pl.len() + 1).over(SENTENCE)
    return UNIT_JUDGMENTS.frame(judgments), QUOTATIONS.frame(quotations).with_columns(rank=ranks)


def open_calls(statements: pl.DataFrame, passages: pl.DataFrame, panel: Panel) -> Counts:
    """The calls that wait for sentences to be embedded."""
    waiting = statements.join(passages, on=SENTENCE, how="anti").height
    each = {name: 1 if name in panel.chat else 2 for name in panel.judges}
    return {(name, "support"): waiting * calls for name, calls in each.items() if waiting}


def premise(passages: Sequence[Row]) -> str:
    """In the source's order. A heading or a cell gets a full stop, to part it from the next."""
    texts = (plain(one["text"]) for one in sorted(passages, key=lambda one: one["start_char"]))
    return " ".join(text + "." * text[-1:].isalnum() for text in texts)


def _ask_local(
    rows: Sequence[Row],
    sources: dict[str, Source],
    name: str,
    judge: LocalJudge,
    languages: tuple[str, ...],
    prompt: Prompt[SupportHeader],
    calls: Calls,
) -> Iterator[dict[str, Any]]:
    pairs = {
        (at, reading): (premise(passages), row["statement"])
        for at, row in enumerate(rows)
        if not any(
            foreign_language(x, languages) for x in (row["statement"], premise(row["passages"]))
        )
        for reading, passages in enumerate(_readings(row["passages"], sources[row["source_id"]]))
    }
    question = Question("support", prompt.version, name, [rows[at]["text_id"] for at, _ in pairs])
    replies = calls.ask(judge.direction, list(pairs.values()), f"{name}: support", question)
    probabilities = {
        key: judge.direction.probabilities(reply)
        for key, reply in zip(pairs, replies, strict=True)
        if reply
    }
    for at in range(len(rows)):
        if (at, 0) not in pairs:
            yield {"status": "foreign"}
        elif (one := probabilities.get((at, 0))) and (other := probabilities.get((at, 1))):
            entailment, contradiction = max(one[0], other[0]), (one[2] + other[2]) / 2
            yield {"status": "ok", "entailment": entailment, "contradiction": contradiction}
        else:
            yield {}


def _readings(passages: Sequence[Row], source: Source) -> tuple[Sequence[Row], Sequence[Row]]:
    """All the passages; and, since the weaker ones may distract, the best in their context.

    The source's opening and the sentence before a passage say who "she" and "the firm" are.
    """
    if passages[0]["found_by"] == "reviewer":
        return passages, passages
    starts = source.sentences["start_char"]
    best = [starts.search_sorted(one["start_char"]) for one in passages[:BEST_PASSAGES]]
    places = {0, *best, *(max(0, at - 1) for at in best[:WITH_PRECEDING])}
    return passages, source.sentences[sorted(places)].select("start_char", text="plain").to_dicts()


def _ask_chat(
    rows: Sequence[Row],
    sources: dict[str, Source],
    model: ChatModel,
    prompt: Prompt[SupportHeader],
    calls: Calls,
) -> Iterator[dict[str, Any]]:
    limit = prompt.header.chat_source_chars
    shown = [_shown(row["passages"], sources[row["source_id"]], limit) for row in rows]
    texts = [sources[row["source_id"]].text for row in rows]
    requests = [
        (
            row["text_id"],
            {"source": "\n".join(x.of(text) for x in own), "statement": row["statement"]},
        )
        for row, own, text in zip(rows, shown, texts, strict=True)
    ]
    replies = calls.chat(model, prompt, Support, requests)
    for reply, own, text in zip(replies, shown, texts, strict=True):
        if reply is None:
            yield {}
            continue
        within = Span(own[0].start, own[-1].end)
        quotes = [quote for quote in reply.quotes[:MOST_QUOTES] if quote.strip()]
        found = filter(None, (locate(quote, within.of(text)) for quote in quotes))
        spans = [Span(within.start + start, within.start + end) for start, end in found]
        yield dict(reply) | {"spans": spans, "status": "ok" if spans or not quotes else "misquoted"}


def _shown(passages: Sequence[Row], source: Source, limit: int) -> list[Span]:
    """A reviewer's passages alone. Else the source, or as much around the passages as fits."""
    own = sorted(Span(one["start_char"], one["end_char"]) for one in passages)
    if passages[0]["found_by"] == "reviewer":
        return own
    starts, ends = (source.sentences[name].to_numpy() for name in ("start_char", "end_char"))
    distances = np.abs(starts[:, None] - [span.start for span in own]).min(axis=1)
    nearest = distances.argsort(kind="stable")
    fitting = max(len(own), int(((ends - starts)[nearest].cumsum() <= limit).sum()))
    return [Span(int(starts[at]), int(ends[at])) for at in sorted(nearest[:fitting])]
