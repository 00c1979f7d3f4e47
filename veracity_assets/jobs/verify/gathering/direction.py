"""Asking each judge which way an excerpt points."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

import polars as pl
from pydantic import field_validator

from veracity_assets.documents.quotations import locate
from veracity_assets.jobs.verify.columns import (
    CLAIM_ID,
    ITEM,
    ITEM_ID,
    JUDGE,
    JUDGMENT,
    LEAF,
    LEAF_ID,
)
from veracity_assets.jobs.verify.gathering.directness import chat_request
from veracity_assets.jobs.verify.gathering.frozen import GATE_DIALS
from veracity_assets.jobs.verify.gathering.headers import DirectionHeader
from veracity_assets.jobs.verify.gathering.mapping import LOGITS, directness
from veracity_assets.jobs.verify.gathering.premises import best_sentences, premise
from veracity_assets.jobs.verify.scoring.leaves import BASES
from veracity_assets.models.calls import Calls, Question
from veracity_assets.models.chat.model import ChatModel
from veracity_assets.models.chat.replies import Reply, Unit
from veracity_assets.models.registry import LocalJudge, Panel
from veracity_assets.project.prompts import Prompt
from veracity_assets.store.schema import DATASET, FLOAT, INTEGER, SHARE, TEXT, Column, Table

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
        Column("stated_direction", INTEGER, "A chat judge's side.", True, (-1, 1)),
        Column("stated_strength", FLOAT, "A chat judge's strength.", True, SHARE),
        Column("stated_basis", TEXT, "A chat judge's basis.", True, among=BASES),
        QUOTE,
        Column("direction_prompt", TEXT, "The prompt's version and hash."),
        STATUS,
    ),
)


class Direction(Reply):
    quote: str = ""
    direction: Literal[1, 0, -1]
    strength: Unit
    basis: Literal["finding", "mixed", "assertion"]

    @field_validator("direction", mode="before")
    @classmethod
    def _is_a_number(cls, direction: object) -> object:
        """To Python, `false` equals 0: a denial would pass as silence."""
        if isinstance(direction, bool):
            raise ValueError("Input should be 1, 0 or -1")
        return direction


def ask_direction(
    leaves: pl.DataFrame,
    results: pl.DataFrame,
    directness_answers: pl.DataFrame,
    panel: Panel,
    prompt: Prompt[DirectionHeader],
    calls: Calls,
) -> pl.DataFrame:
    """Off-topic and retracted items are not asked about. Until answered, the rest are `failed`."""
    header, is_chat = prompt.header, pl.col("judge").is_in(list(panel.chat))
    least = pl.when(is_chat).then(header.chat_skip_below).otherwise(header.skip_below)
    items = (
        directness_answers.join(results, on=ITEM)
        .join(leaves, on=LEAF)
        .with_columns(
            direction_prompt=pl.lit(prompt.stamp),
            is_direct=directness(GATE_DIALS) >= least,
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
    return DIRECTION.frame([*rows, *answers_of(items.filter(to_ask), panel, prompt, calls)])


def answers_of(
    items: pl.DataFrame,
    panel: Panel,
    prompt: Prompt[DirectionHeader],
    calls: Calls,
    *,
    negated: bool = False,
) -> Iterator[dict[str, Any]]:
    """Each row of `items`, with its judge's answer if one came."""
    call, word = ("polarity", prompt.header.negated) if negated else ("direction", str)
    for name, judge in panel.judges.items():
        own = items.filter(judge=name).to_dicts()
        if isinstance(judge, LocalJudge):
            answers = _ask_local(own, name, judge, prompt, calls, call, word)
        else:
            answers = _ask_chat(own, judge, prompt, calls, call, word)
        yield from (item | answer for item, answer in zip(own, answers, strict=True))


def _ask_chat(
    items: Sequence[dict[str, Any]],
    model: ChatModel,
    prompt: Prompt[DirectionHeader],
    calls: Calls,
    call: str,
    word: Callable[[str], str],
) -> Iterator[dict[str, Any]]:
    requests = [chat_request(item, word(item["leaf"])) for item in items]
    guidance = [item["guidance"] for item in items]
    replies = calls.chat(model, prompt, Direction, requests, call, guidance)
    for item, reply in zip(items, replies, strict=True):
        if reply is None:
            yield {}
        else:
            span = locate(reply.quote, item["excerpt"])
            stated = {f"stated_{name}": value for name, value in reply}
            yield stated | {"status": "ok", "quote": span and span.of(item["excerpt"])}


def _ask_local(
    items: Sequence[dict[str, Any]],
    name: str,
    judge: LocalJudge,
    prompt: Prompt[DirectionHeader],
    calls: Calls,
    call: str,
    word: Callable[[str], str],
) -> Iterator[dict[str, Any]]:
    header = prompt.header
    quotes = best_sentences(items, name, judge, header, calls)
    pairs = [
        (premise(items[at]["title"], quote, header), header.about(word(items[at]["leaf"])))
        for at, quote in quotes.items()
    ]
    question = Question(call, prompt.version, name, [items[at]["claim_id"] for at in quotes])
    asked = calls.ask(judge.direction, pairs, f"{name}: {call}", question)
    replies = dict(zip(quotes, asked, strict=True))
    for at in range(len(items)):
        if reply := replies.get(at):
            logits = zip(LOGITS, judge.direction.decode(reply).tolist(), strict=True)
            yield {"status": "ok", "quote": quotes[at], **dict(logits)}
        else:
            yield {}
