"""Labelled evidence as the very pairs that the built-in judge's models would read."""

from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from typing import Any, NamedTuple

import polars as pl

from veracity_assets.documents.sentences import Span
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.claims.labels import labelled_sentences
from veracity_assets.jobs.verify.columns import ITEM, LEAF, by_claim
from veracity_assets.jobs.verify.corrections.standing import IN_FORCE
from veracity_assets.jobs.verify.gathering.direction import readers_of
from veracity_assets.jobs.verify.gathering.headers import DirectionHeader
from veracity_assets.jobs.verify.learning.folds import named_documents, sources_of
from veracity_assets.jobs.verify.local_judge.reading import Reader
from veracity_assets.models.calls import Calls
from veracity_assets.models.local import Classifiers

UNNAMED_ITEMS = 1
"""For each claim. Some of these do take a side, and more of them teach the judge to abstain."""

Row = dict[str, Any]


class Example(NamedTuple):
    pair: tuple[str, str]
    label: int


def labelled_items(
    claims: pl.DataFrame,
    results: pl.DataFrame,
    on_topic: pl.DataFrame,
    corpus: pl.DataFrame,
) -> Iterator[Row]:
    """The documents that each claim names, even if search missed them, and its best other item."""
    pools = by_claim(results)
    read = by_claim(results.join(on_topic, on=ITEM, how="semi").sort("rank", "doc_id"))
    is_named = pl.col("doc_id").is_in(named_documents(claims))
    documents = {row["doc_id"]: row for row in corpus.filter(is_named).to_dicts()}
    for claim in claims.iter_rows(named=True):
        found = {item["doc_id"]: item for item in pools[claim["claim_id"]]}
        named = [doc_id for doc_id in sources_of(claim) if doc_id in documents or doc_id in found]
        others = [item["doc_id"] for item in read[claim["claim_id"]] if item["doc_id"] not in named]
        for doc_id in [*named, *others[:UNNAMED_ITEMS]]:
            if not (item := found.get(doc_id)):
                item = documents[doc_id] | {"start_char": 0, "end_char": 0}
            pro, con = (doc_id in claim[f"{side}_doc_ids"] for side in ("supporting", "refuting"))
            yield item | {
                "claim_id": claim["claim_id"],
                "leaf": claim["claim"],
                "label": 1 - pro + con,
                "rationales": _rationales(claim, documents.get(doc_id)) if pro or con else [],
            }


def corrected_items(
    corrections: pl.DataFrame, leaves: pl.DataFrame, results: pl.DataFrame
) -> list[Row]:
    """Those to which an editor gave a direction. An exclusion or a verdict labels no pair."""
    sides = corrections.filter(status=IN_FORCE).drop_nulls("direction").sort("number")
    labels = sides.unique(ITEM, keep="last").select(*ITEM, label=1 - pl.col("direction"))
    items = labels.join(results, on=ITEM).join(leaves, on=LEAF).sort(ITEM)
    return [item | {"rationales": []} for item in items.iter_rows(named=True)]


def split(
    labelled: Sequence[Row], corrected: Sequence[Row], held_out: Set[str]
) -> tuple[list[Row], list[Row]]:
    """What is taught, and what is held out. A correction overrides a label, and is taught."""
    overridden = {(item["claim_id"], item["doc_id"]) for item in corrected}
    kept = [item for item in labelled if (item["claim_id"], item["doc_id"]) not in overridden]
    unseen = held_out - {claim_id for claim_id, _ in overridden}
    taught = [item for item in kept if item["claim_id"] not in unseen]
    return [*taught, *corrected], [item for item in kept if item["claim_id"] in unseen]


def readers(
    items: Sequence[Row], judge: Classifiers, header: DirectionHeader, calls: Calls
) -> list[Reader]:
    found = readers_of([x | {"statement": x["leaf"]} for x in items], judge, header, calls)
    if failed := [item for at, item in enumerate(items) if at not in found]:
        cause = next(iter(calls.tally.unanswered))
        raise VeracityError(f"The claim '{failed[0]['claim_id']}' cannot be learned. {cause}")
    return list(found.values())


def examples_of(item: Row, reader: Reader) -> list[Example]:
    """What the judge reads of an item, with its class: 0 for, 1 neither and 2 against.

    Where the labels name sentences, passages that lack them are left out, and they are added.
    """
    passages, search = reader.passages, reader.search
    marked = [
        {at for at, x in enumerate(passages) if any(map(x.span.overlaps, spans))}
        for spans in item["rationales"]
    ]
    read, premises = reader.together, []
    if read and (not marked or any(places.intersection(read.places) for places in marked)):
        premises.append(read)
    premises += [search.premise(sorted(places)) for places in marked if places]
    pairs = dict.fromkeys(reader.pair(premise) for premise in premises)
    return [Example(pair, item["label"]) for pair in pairs]


def _rationales(claim: Row, document: Row | None) -> list[list[Span]]:
    """Positions mean something only in a document that was given as a list of sentences."""
    if not document or not document["listed_ends"]:
        return []
    listed = [Span(*edges) for edges in pairwise([0, *document["listed_ends"]])]
    sets = labelled_sentences(claim.get("evidence"), document["doc_id"])
    if beyond := [at for indexes in sets for at in indexes if not 0 <= at < len(listed)]:
        raise VeracityError(
            f"The claim '{claim['claim_id']}' labels sentence {beyond[0]} of "
            f"'{document['doc_id']}', whose sentences are numbered 0 to {len(listed) - 1}."
        )
    return [[listed[at] for at in indexes] for indexes in sets]
