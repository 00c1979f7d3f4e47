"""Splitting labelled claims so that those about one source stay together."""

import polars as pl

from veracity_assets.hashing import text_digest
from veracity_assets.search.copies import components


def folds_of(claims: pl.DataFrame, results: pl.DataFrame, count: int) -> dict[str, int]:
    """Each claim's fold. Its sources are the documents that it names, else its first item."""
    from sklearn.model_selection import GroupKFold

    best = results.sort("rank", "leaf_id").unique("claim_id", keep="first")
    first = dict(best.select("claim_id", "doc_id").iter_rows())
    links: list[tuple[tuple[str, str], tuple[str, str]]] = []
    for claim in claims.iter_rows(named=True):
        found = [first[claim["claim_id"]]] if claim["claim_id"] in first else []
        links += [(("claim", claim["claim_id"]), ("doc", x)) for x in sources_of(claim) or found]
    groups = components((("claim", claim_id) for claim_id in claims["claim_id"]), links)
    # GroupKFold places the larger groups first, and of equal ones that with the higher number.
    groups.sort(key=lambda group: text_digest(min(group)[1]), reverse=True)
    numbers = {claim_id: n for n, group in enumerate(groups) for _, claim_id in group}
    ids = list(numbers)
    if len(groups) < 2:
        return dict.fromkeys(ids, 0)
    splits = GroupKFold(min(count, len(groups))).split(ids, groups=list(numbers.values()))
    return {ids[at]: fold for fold, (_, held_out) in enumerate(splits) for at in held_out}


def named_documents(claims: pl.DataFrame) -> set[str]:
    return {doc_id for claim in claims.iter_rows(named=True) for doc_id in sources_of(claim)}


def sources_of(claim: dict[str, list[str] | None]) -> list[str]:
    columns = ("relevant_doc_ids", "supporting_doc_ids", "refuting_doc_ids")
    return list(dict.fromkeys(doc_id for name in columns for doc_id in claim[name] or ()))
