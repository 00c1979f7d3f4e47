"""Asking each judge whether an excerpt is about this exact leaf."""

from typing import Any

import polars as pl

from veracity_assets.jobs.verify.columns import (
    CLAIM_ID,
    ITEM,
    ITEM_ID,
    JUDGE,
    JUDGMENT,
    LEAF,
    LEAF_ID,
)
from veracity_assets.jobs.verify.gathering.headers import DirectnessHeader
from veracity_assets.models.calls import Calls, Question
from veracity_assets.models.chat.messages import Fields
from veracity_assets.models.chat.replies import Reply, Unit
from veracity_assets.models.registry import LocalJudge, Panel
from veracity_assets.project.prompts import Prompt
from veracity_assets.search.index import with_context
from veracity_assets.store.schema import DATASET, FLOAT, SHARE, TEXT, Column, Table

DIRECTNESS = Table(
    "directness",
    "One row per item and judge: the raw answer to whether the excerpt is about the leaf.",
    key=JUDGMENT,
    columns=(
        DATASET,
        CLAIM_ID,
        LEAF_ID,
        ITEM_ID,
        JUDGE,
        Column("relevance_logit", FLOAT, "The cross-encoder's output.", nullable=True),
        Column("stated_directness", FLOAT, "A chat judge's number.", True, SHARE),
        Column("directness_prompt", TEXT, "The prompt's version and hash."),
        Column("status", TEXT, "Whether it was answered.", among=("ok", "failed")),
    ),
)


class Directness(Reply):
    directness: Unit


def ask_directness(
    leaves: pl.DataFrame,
    results: pl.DataFrame,
    panel: Panel,
    prompt: Prompt[DirectnessHeader],
    calls: Calls,
) -> pl.DataFrame:
    items = results.join(leaves, on=LEAF, maintain_order="left")
    pairs = items.select("claim_id", "leaf", "title", "heading", "excerpt").to_dicts()
    answers = []
    for name, judge in panel.judges.items():
        logits: list[float | None] = [None] * len(pairs)
        stated = list(logits)
        if isinstance(judge, LocalJudge):
            logits = _ask_local(pairs, name, judge, prompt, calls)
        else:
            replies = calls.chat(judge, prompt, Directness, [chat_request(one) for one in pairs])
            stated = [reply.directness if reply else None for reply in replies]
        answers.append(
            items.select(ITEM).with_columns(
                judge=pl.lit(name),
                relevance_logit=pl.Series(logits, dtype=FLOAT),
                stated_directness=pl.Series(stated, dtype=FLOAT),
            )
        )
    failed = pl.coalesce("relevance_logit", "stated_directness").is_null()
    return pl.concat(answers).with_columns(
        directness_prompt=pl.lit(prompt.stamp),
        status=pl.when(failed).then(pl.lit("failed")).otherwise(pl.lit("ok")),
    )


def chat_request(item: dict[str, Any], statement: str | None = None) -> tuple[str, Fields]:
    shown = {name: item[name] for name in ("title", "heading", "excerpt")}
    return item["claim_id"], {"statement": statement or item["leaf"]} | shown


def _ask_local(
    items: list[dict[str, Any]],
    name: str,
    judge: LocalJudge,
    prompt: Prompt[DirectnessHeader],
    calls: Calls,
) -> list[float | None]:
    # The same pair as search's reranker scored, so with one cross-encoder this costs no call.
    pairs = [
        (
            prompt.header.about(one["leaf"]),
            with_context(one["title"], one["heading"], one["excerpt"]),
        )
        for one in items
    ]
    question = Question("directness", prompt.version, name, [one["claim_id"] for one in items])
    replies = calls.ask(judge.directness, pairs, f"{name}: directness", question)
    return [float(judge.directness.decode(reply)[0]) if reply else None for reply in replies]
