"""Splitting labelled claims so that those about one source stay together."""

import polars as pl

from veracity_assets.hashing import text_digest
from veracity_assets.search.copies import components


def folds_of(claims: pl.DataFrame, results: pl.DataFrame, count: int) -> dict[str, int]:
    """Each claim's fold. Its sources are the documents that it names, else its first item."""
    best = results.sort("rank", "leaf_id").unique("claim_id", keep="first")
    first = dict(best.select("claim_id", "doc_id").iter_rows())
    links: list[tuple[tuple[str, str], tuple[str, str]]] = []
    for claim in claims.iter_rows(named=True):
        found = [first[claim["claim_id"]]] if claim["claim_id"] in first else []
        links += [(("claim", claim["claim_id"]), ("doc", x)) for x in sources_of(claim) or found]
    groups = components((("claim", claim_id) for claim_id in claims["claim_id"]), links)
    folds: list[list[str]] = [[] for _ in range(count)]
    for group in sorted(groups, key=lambda group: (-len(group), text_digest(min(group)[1]))):
        min(folds, key=len).extend(claim_id for _, claim_id in group)
    return {claim_id: number for number, fold in enumerate(folds) for claim_id in fold}


def named_documents(claims: pl.DataFrame) -> set[str]:
    return {doc_id for claim in claims.iter_rows(named=True) for doc_id in sources_of(claim)}


def sources_of(claim: dict[str, list[str] | None]) -> list[str]:
    columns = ("relevant_doc_ids", "supporting_doc_ids", "refuting_doc_ids")
    return list(dict.fromkeys(doc_id for name in columns for doc_id in claim[name] or ()))
