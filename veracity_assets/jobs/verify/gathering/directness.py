"""Asking each judge whether an excerpt is about this exact leaf."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from veracity_assets.documents.sections import with_header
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
from veracity_assets.models.calls import Asking, Calls
from veracity_assets.models.judge import Panel
from veracity_assets.models.local import Classifiers
from veracity_assets.models.question import Question, Request
from veracity_assets.models.replies import Reply, Unit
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

Row = dict[str, Any]


class Directness(Reply):
    directness: Unit


def excerpt_request(item: Row, statement: str, guidance: str | None = None) -> Request:
    shown = {name: item[name] for name in ("title", "heading")} | {
        "excerpt": with_header(item, "excerpt")
    }
    return Request(item["claim_id"], {"statement": statement} | shown, guidance)


def _classify(items: Sequence[Row], models: Classifiers, asking: Asking) -> list[Row | None]:
    # The same pair as search's reranker scored, so with one cross-encoder this costs no call.
    about, model = asking.prompt.header.about, models.directness
    pairs = [
        (about(x["leaf"]), with_context(x["title"], x["heading"], with_header(x, "excerpt")))
        for x in items
    ]
    replies = asking.ask(model, pairs, [item["claim_id"] for item in items])
    return [{"relevance_logit": float(model.decode(x)[0])} if x else None for x in replies]


ASK_DIRECTNESS = Question[Row, Row](
    "directness",
    Directness,
    tokens=(400, 20),
    request=lambda item: excerpt_request(item, item["leaf"]),
    read=lambda _, reply: {"stated_directness": reply.directness},
    classify=_classify,
)


def ask_directness(
    leaves: pl.DataFrame,
    results: pl.DataFrame,
    panel: Panel,
    prompt: Prompt[DirectnessHeader],
    calls: Calls,
) -> pl.DataFrame:
    joined = results.join(leaves, on=LEAF, maintain_order="left")
    items = joined.select(*ITEM, "leaf", "title", "heading", "table_header", "excerpt").to_dicts()
    return DIRECTNESS.frame(
        item
        | (answer or {})
        | {"judge": name, "directness_prompt": prompt.stamp, "status": "ok" if answer else "failed"}
        for name, judge in panel.judges.items()
        for item, answer in zip(
            items, judge.answer(ASK_DIRECTNESS, prompt, items, calls), strict=True
        )
    )
