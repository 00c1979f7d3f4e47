"""Asking each judge whether an excerpt is about this exact leaf."""

import polars as pl

from veracity_assets.models.calls import Calls, Question
from veracity_assets.models.lineup import Panel
from veracity_assets.project.prompts import DirectnessHeader, Prompt
from veracity_assets.search.index import with_context
from veracity_assets.store.schema import DATASET, FLOAT, TEXT, Column, Table
from veracity_assets.verify.columns import CLAIM_ID, ITEM, ITEM_ID, JUDGE, JUDGMENT, LEAF, LEAF_ID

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
        Column("directness_prompt", TEXT, "The prompt's version and hash."),
        Column("status", TEXT, "Whether it was answered.", among=("ok", "failed")),
    ),
)


def ask_directness(
    leaves: pl.DataFrame,
    results: pl.DataFrame,
    panel: Panel,
    prompt: Prompt[DirectnessHeader],
    calls: Calls,
) -> pl.DataFrame:
    items = results.join(leaves, on=LEAF, maintain_order="left")
    # The same pair as search's reranker scored, so with one cross-encoder this costs no call.
    pairs = [
        (prompt.header.about(leaf), with_context(*passage))
        for leaf, *passage in items.select("leaf", "title", "heading", "excerpt").iter_rows()
    ]
    answers = []
    for name, judge in panel.judges.items():
        model, question = judge.directness, Question("directness", prompt.version, name)
        replies = calls.ask(model, pairs, f"{name}: directness", question)
        logits = [reply and float(model.decode(reply)[0]) for reply in replies]
        answers.append(
            items.select(ITEM).with_columns(
                judge=pl.lit(name), relevance_logit=pl.Series(logits, dtype=FLOAT)
            )
        )
    failed = pl.col("relevance_logit").is_null()
    return pl.concat(answers).with_columns(
        directness_prompt=pl.lit(prompt.stamp),
        status=pl.when(failed).then(pl.lit("failed")).otherwise(pl.lit("ok")),
    )
