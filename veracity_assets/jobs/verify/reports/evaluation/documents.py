"""Figures for the evidence, where claims name their documents."""

import math

import polars as pl

from veracity_assets.engine.reports.figures import Figure, mean, ratio
from veracity_assets.jobs.verify.columns import ITEM

RANKS_SCORED = 10
GAINS = [1 / math.log2(rank + 2) for rank in range(RANKS_SCORED)]


def ndcg(claims: pl.DataFrame, results: pl.DataFrame) -> Figure:
    """nDCG at 10. A document takes its best rank under any of the claim's leaves."""
    ranked = dict(
        results.sort("rank", "doc_id")
        .group_by("claim_id")
        .agg(pl.col("doc_id").unique(maintain_order=True).head(RANKS_SCORED))
        .iter_rows()
    )

    def score(claim_id: str, relevant: list[str] | None) -> float:
        if not relevant:
            return math.nan
        found = enumerate(ranked.get(claim_id, ()))
        gain = sum(GAINS[at] for at, doc_id in found if doc_id in relevant)
        return gain / sum(GAINS[: len(set(relevant))])

    return mean([score(*claim) for claim in claims["claim_id", "relevant_doc_ids"].iter_rows()])


def document_label_f1(
    claims: pl.DataFrame, results: pl.DataFrame, judgments: pl.DataFrame
) -> Figure:
    """F1 of the documents' directions. Refuting any leaf counts as refuting the claim."""
    sided = (
        judgments.group_by(ITEM)
        .agg(side=pl.col("direction").median().sign())
        .filter(pl.col("side") != 0)
        .join(results.select(*ITEM, "doc_id"), on=ITEM)
        .group_by("claim_id", "doc_id")
        .agg(pl.col("side").min())
    )
    said: dict[str, set[tuple[str, float]]] = {}
    for claim_id, doc_id, side in sided.iter_rows():
        said.setdefault(claim_id, set()).add((doc_id, side))
    hits, totals = [], []
    for claim_id, pro, con in claims["claim_id", "supporting_doc_ids", "refuting_doc_ids"].rows():
        gold = {(doc_id, 1) for doc_id in pro or ()} | {(doc_id, -1) for doc_id in con or ()}
        predicted = set() if pro is None else said.get(claim_id, set())
        hits.append(2 * len(gold & predicted))
        totals.append(len(gold) + len(predicted))
    return ratio(hits, totals)
