"""Asking each judge which way an excerpt points."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from veracity_assets.documents.sentences import sentence_spans
from veracity_assets.models.calls import Calls, Question
from veracity_assets.models.lineup import LocalJudge, Panel
from veracity_assets.project.prompts import DirectionHeader, Prompt
from veracity_assets.store.schema import DATASET, FLOAT, TEXT, Column, Table
from veracity_assets.verify.columns import CLAIM_ID, ITEM, ITEM_ID, JUDGE, JUDGMENT, LEAF, LEAF_ID
from veracity_assets.verify.gathering.frozen import GATE_MAPPING
from veracity_assets.verify.gathering.mapping import LOGITS, directness

QUOTE = Column("quote", TEXT, "The sentences that the direction was read from.", nullable=True)
STATUS = Column(
    "status",
    TEXT,
    "`skipped` for low directness; `retracted` and `failed` count for nothing.",
    among=("ok", "skipped", "retracted", "failed"),
)

DIRECTION = Table(
    "direction",
    "One row per item and judge: the raw answer to which way the excerpt points.",
    key=JUDGMENT,
    columns=(
        DATASET,
        CLAIM_ID,
        LEAF_ID,
        ITEM_ID,
        JUDGE,
        *(Column(name, FLOAT, "The NLI model's output.", nullable=True) for name in LOGITS),
        QUOTE,
        Column("direction_prompt", TEXT, "The prompt's version and hash."),
        STATUS,
    ),
)


def ask_direction(
    leaves: pl.DataFrame,
    results: pl.DataFrame,
    directness_answers: pl.DataFrame,
    panel: Panel,
    prompt: Prompt[DirectionHeader],
    calls: Calls,
) -> pl.DataFrame:
    """Off-topic and retracted items are not asked about. Until answered, the rest are `failed`."""
    items = (
        directness_answers.join(results, on=ITEM)
        .join(leaves, on=LEAF)
        .with_columns(
            direction_prompt=pl.lit(prompt.stamp),
            is_direct=directness(GATE_MAPPING) >= prompt.header.skip_below,
        )
        .with_columns(
            status=pl.when("retracted")
            .then(pl.lit("retracted"))
            .when(~pl.col("is_direct"))
            .then(pl.lit("skipped"))
            .otherwise(pl.lit("failed"))
        )
        .sort(JUDGMENT)
    )
    to_ask = ((pl.col("status") == "failed") & pl.col("is_direct")).fill_null(False)
    rows = items.filter(~to_ask).select(*JUDGMENT, "direction_prompt", "status").to_dicts()
    for name, judge in panel.judges.items():
        own = items.filter(to_ask, pl.col("judge") == name).to_dicts()
        answers = _ask_local(own, name, judge, prompt, calls)
        rows += [item | answer for item, answer in zip(own, answers, strict=True)]
    return DIRECTION.frame(rows)


def _ask_local(
    items: Sequence[dict[str, Any]],
    name: str,
    judge: LocalJudge,
    prompt: Prompt[DirectionHeader],
    calls: Calls,
) -> list[dict[str, Any]]:
    quotes = _best_sentences(items, name, judge, prompt.header.sentences, calls)
    pairs = {at: (quote, prompt.header.about(items[at]["leaf"])) for at, quote in quotes.items()}
    question = Question("direction", prompt.version, name)
    replies = calls.ask(judge.direction, list(pairs.values()), f"{name}: direction", question)
    answers: list[dict[str, Any]] = [{} for _ in items]
    for at, reply in zip(pairs, replies, strict=True):
        if reply is not None:
            logits = zip(LOGITS, judge.direction.decode(reply).tolist(), strict=True)
            answers[at] = {"status": "ok", "quote": quotes[at], **dict(logits)}
    return answers


def _best_sentences(
    items: Sequence[dict[str, Any]], name: str, judge: LocalJudge, count: int, calls: Calls
) -> dict[int, str]:
    """The NLI model is faster and more often right on a few sentences than on a whole excerpt."""
    sentences = [
        [" ".join(span.of(item["excerpt"]).split()) for span in sentence_spans(item["excerpt"])]
        for item in items
    ]
    pairs = [
        (item["leaf"], sentence)
        for item, own in zip(items, sentences, strict=True)
        for sentence in (own if len(own) > count else ())
    ]
    model = judge.directness
    replies = dict(zip(pairs, calls.ask(model, pairs, f"{name}: choosing sentences"), strict=True))
    quotes = {}
    for at, (item, own) in enumerate(zip(items, sentences, strict=True)):
        if len(own) > count:
            scores = [model.decode(r)[0] for s in own if (r := replies[item["leaf"], s])]
            if len(scores) < len(own):
                continue
            best = sorted(range(len(own)), key=scores.__getitem__, reverse=True)[:count]
            own = [own[position] for position in sorted(best)]
        quotes[at] = " ".join(own)
    return quotes
