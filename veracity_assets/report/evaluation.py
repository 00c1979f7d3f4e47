"""Scoring verdicts against gold labels. A figure that was not measured is None, not zero."""

import math
from statistics import fmean
from typing import Any, cast

import polars as pl

from veracity_assets.errors import VeracityError
from veracity_assets.report.published import Published
from veracity_assets.verify.claims.labels import LABELS
from veracity_assets.verify.scoring.bands import INCOMPLETE, side

RANKS_SCORED = 10


def evaluate(published: Published, dataset: str) -> dict[str, Any]:
    snapshot = published.latest(dataset)
    verdicts = published.table("verdicts", dataset)
    if verdicts["label"].is_null().all():
        raise VeracityError(f"'{dataset}' has no labels. Give its input a `label` column.")
    claims, results = (published.table(view, dataset) for view in ("claims", "retrieval_results"))
    return {
        "dataset": dataset,
        "snapshot_id": snapshot.id,
        **verdict_figures(verdicts),
        "ndcg_at_10": ndcg(claims, results),
    }


def verdict_figures(verdicts: pl.DataFrame) -> dict[str, Any]:
    """An `incomplete` claim is wrong whatever its label: a failure is not an abstention."""
    failed = pl.col("verdict") == INCOMPLETE
    rows = verdicts.drop_nulls("label").with_columns(
        answer=pl.when(failed).then("verdict").otherwise(side(pl.col("verdict")))
    )
    answer, label = rows["answer"], rows["label"]
    right, committed = answer == label, answer.is_in(["supported", "refuted"])
    f1 = {
        # The share that is right, of a class's gold rows and its answers together.
        name: cast(
            float | None, pl.concat([right.filter(of == name) for of in (label, answer)]).mean()
        )
        for name in LABELS
    }
    return {
        "n": rows.height,
        "unlabelled": verdicts.height - rows.height,
        "incomplete": (answer == INCOMPLETE).sum(),
        "accuracy": right.mean(),
        "macro_f1": fmean(score for score in f1.values() if score is not None),
        "coverage": committed.mean(),
        "selective_accuracy": right.filter(committed).mean(),
        "abstention_correctness": right.filter(~committed).mean(),
        "f1": f1,
        "confusion": {
            gold: {
                said: ((label == gold) & (answer == said)).sum() for said in (*LABELS, INCOMPLETE)
            }
            for gold in LABELS
        },
    }


def ndcg(claims: pl.DataFrame, results: pl.DataFrame) -> float | None:
    """Over claims that name relevant documents. A document has its best rank under any leaf."""
    ranked = dict(
        results.sort("rank", "doc_id")
        .group_by("claim_id")
        .agg(pl.col("doc_id").unique(maintain_order=True).head(RANKS_SCORED))
        .iter_rows()
    )
    gains = [1 / math.log2(rank + 2) for rank in range(RANKS_SCORED)]
    scores = [
        sum(gains[at] for at, doc_id in enumerate(ranked.get(claim_id, ())) if doc_id in relevant)
        / sum(gains[: len(set(relevant))])
        for claim_id, relevant in claims.select("claim_id", "relevant_doc_ids").iter_rows()
        if relevant
    ]
    return fmean(scores) if scores else None
