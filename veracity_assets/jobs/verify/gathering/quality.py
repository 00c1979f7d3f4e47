"""Asking each judge how good a source is, blind to the leaf and to the side that it helps."""

import re
from typing import Any

import polars as pl

from veracity_assets.jobs.verify.columns import JUDGMENT, JUDGMENT_COLUMNS, LEAF
from veracity_assets.models.calls import Calls
from veracity_assets.models.judge import Panel
from veracity_assets.models.question import Fields, Question, Request
from veracity_assets.models.replies import Reply, Unit
from veracity_assets.project.prompts import NoHeader, Prompt
from veracity_assets.search.terms import terms
from veracity_assets.store.schema import FLOAT, SHARE, Column, Table

OPENING_CHARS = 1200
TOPIC_WORDS = 6
NO_TOPIC = "general"

QUALITY = Table(
    "quality",
    "One row per item and chat judge: the raw answer to how good the source is.",
    key=JUDGMENT,
    columns=(
        *JUDGMENT_COLUMNS,
        Column("stated_quality", FLOAT, "The judge's number. Null if it failed.", True, SHARE),
    ),
)


class Quality(Reply):
    quality: Unit


ASK_QUALITY = Question[Request, Quality]("quality", Quality, tokens=(330, 20))


def ask_quality(
    leaves: pl.DataFrame,
    queries: pl.DataFrame,
    results: pl.DataFrame,
    documents: pl.DataFrame,
    panel: Panel,
    prompt: Prompt[NoHeader],
    calls: Calls,
) -> pl.DataFrame:
    """For a judge that does not take the question, quality comes from the ladder."""
    if not (judges := panel.taking(ASK_QUALITY)):
        return QUALITY.frame()
    items = (
        results.filter(~pl.col("retracted"))
        .join(documents.select("item_id", "author", "text"), on="item_id")
        .join(leaves, on=LEAF)
        .join(queries.filter(position=0).select(*LEAF, "topic"), on=LEAF)
        .with_columns(pl.col("text").str.head(OPENING_CHARS))
        .sort(*LEAF, "item_id")
        .to_dicts()
    )
    requests = [Request(item["claim_id"], _blind(item), item["guidance"]) for item in items]
    return QUALITY.frame(
        item | {"judge": name, "stated_quality": reply and reply.quality}
        for name, judge in judges.items()
        for item, reply in zip(
            items, judge.answer(ASK_QUALITY, prompt, requests, calls), strict=True
        )
    )


def _blind(item: dict[str, Any]) -> Fields:
    """The document's opening, not the excerpt, which was chosen for the leaf."""
    words = item["leaf"].rstrip(".!").split()
    leaf = re.compile(r"\s+".join(map(re.escape, words)), re.I)
    shown = {
        "topic": _topic(item["topic"] or "", item["leaf"]),
        **{name: item[name] for name in ("title", "author", "published", "url", "source_type")},
        "opening": item["text"],
    }
    return {name: value and leaf.sub("[...]", str(value)) for name, value in shown.items()}


def _topic(written: str, leaf: str) -> str:
    """A writer may give the leaf away as its topic."""
    of_leaf, of_topic = set(terms(leaf)), set(terms(written))
    restates = len(of_leaf & of_topic) > max(2, len(of_leaf) / 2) or of_leaf <= of_topic
    return NO_TOPIC if restates or not 0 < len(written.split()) <= TOPIC_WORDS else written.strip()
