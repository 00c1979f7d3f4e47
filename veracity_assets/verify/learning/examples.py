"""Labelled evidence as the very pairs that the built-in judge would read."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl

from veracity_assets.models.calls import Calls
from veracity_assets.models.lineup import LocalJudge
from veracity_assets.project.prompts import DirectionHeader
from veracity_assets.search.excerpts import excerpt_span
from veracity_assets.verify.columns import ITEM, by_claim
from veracity_assets.verify.gathering.premises import best_sentences, premise
from veracity_assets.verify.learning.folds import sources_of

Row = dict[str, Any]


class Example(NamedTuple):
    claim_id: str
    doc_id: str
    pair: tuple[str, str]
    direction: int


def labelled_direction(claim: Row, doc_id: str) -> int:
    """A document that a claim's `evidence` does not list takes no side."""
    return int(doc_id in claim["supporting_doc_ids"]) - int(doc_id in claim["refuting_doc_ids"])


def labelled_items(
    claims: pl.DataFrame,
    results: pl.DataFrame,
    on_topic: pl.DataFrame,
    corpus: pl.DataFrame,
    excerpt_chars: int,
) -> Iterator[Row]:
    """Each claim's on-topic items, and the documents that it names even if search missed them."""
    pools = by_claim(results)
    read = by_claim(results.join(on_topic, on=ITEM, how="semi"))
    named = {doc_id for claim in claims.iter_rows(named=True) for doc_id in sources_of(claim)}
    documents = {
        row["doc_id"]: row for row in corpus.filter(pl.col("doc_id").is_in(named)).to_dicts()
    }
    for claim in claims.iter_rows(named=True):
        found = {item["doc_id"]: item for item in pools[claim["claim_id"]]}
        others = sorted(item["doc_id"] for item in read[claim["claim_id"]])
        for doc_id in dict.fromkeys([*sources_of(claim), *others]):
            if not (item := found.get(doc_id)):
                if not (item := documents.get(doc_id)):
                    continue
                span = excerpt_span(item["text"], claim["claim"], excerpt_chars)
                item = item | {"excerpt": span.of(item["text"])}
            about = {"claim_id": claim["claim_id"], "leaf": claim["claim"]}
            yield item | about | {"direction": labelled_direction(claim, doc_id)}


def as_examples(
    items: list[Row], name: str, judge: LocalJudge, header: DirectionHeader, calls: Calls
) -> list[Example]:
    quotes = best_sentences(items, name, judge, header, calls)
    return [
        Example(
            item["claim_id"],
            item["doc_id"],
            (premise(item["title"], quotes[at], header), header.about(item["leaf"])),
            item["direction"],
        )
        for at, item in enumerate(items)
        if at in quotes
    ]
