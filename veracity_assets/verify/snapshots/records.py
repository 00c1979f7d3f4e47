"""One claim's part of a snapshot, and the way from tables to it and back."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from veracity_assets.hashing import digest, text_digest
from veracity_assets.project.settings import CONSENSUS
from veracity_assets.store.schema import Table
from veracity_assets.verify.claims.decomposition import TREE_NODES, flatten
from veracity_assets.verify.claims.tree import Node
from veracity_assets.verify.columns import ITEM, LEAF
from veracity_assets.verify.gathering.clusters import CLUSTERS
from veracity_assets.verify.gathering.judgments import JUDGMENTS
from veracity_assets.verify.gathering.results import SEARCHES
from veracity_assets.verify.scoring.evidence import Evidence
from veracity_assets.verify.scoring.verdicts import COMPUTED

STATED = (
    *("claim_id", "claim", "label", "as_of", "event_date", "domain", "reason", "tree"),
    *("baseline_p", "extracted_from", "extracted_start", "extracted_end"),
)
BY_HASH = ("excerpt", "title", "heading", "quote")
"""Documents' words are kept apart, so that the numbers can be checked without them."""

Json = dict[str, Any]


@dataclass(frozen=True)
class ClaimRecord:
    inputs: Json
    """The claim, its tree, searches, items and judgments."""
    numbers: Json
    """All that the arithmetic makes of them."""
    texts: dict[str, str]

    @property
    def claim_id(self) -> str:
        return str(self.inputs["claim_id"])

    @property
    def digest(self) -> str:
        return digest(self.inputs)

    def with_texts(self, row: Json) -> Json:
        return row | {name: self.texts.get(row[name]) for name in BY_HASH if name in row}


def claim_records(
    verdicts: pl.DataFrame,
    results: pl.DataFrame,
    searches: pl.DataFrame,
    judgments: pl.DataFrame,
    clusters: pl.DataFrame,
    leaf_scores: pl.DataFrame,
    queries: pl.DataFrame,
    polarity_checks: pl.DataFrame,
    baselines: pl.DataFrame,
) -> list[ClaimRecord]:
    items = results.join(clusters, on=ITEM).sort(*LEAF, "rank")
    parts = {
        "searches": _by_claim(searches),
        "items": _by_claim(items),
        "judgments": _by_claim(judgments),
        "queries": _by_claim(queries),
        "polarity_checks": _by_claim(polarity_checks),
        "baselines": _by_claim(baselines),
    }
    numbers = claim_numbers(verdicts, leaf_scores, searches)
    records = []
    for claim in _plain(verdicts.select(STATED).sort("claim_id")):
        own = {name: rows[claim["claim_id"]] for name, rows in parts.items()}
        texts = {}
        for row in [*own["items"], *own["judgments"]]:
            for name in BY_HASH:
                if (text := row.get(name)) is not None:
                    row[name] = text_hash(text)
                    texts[row[name]] = text
        inputs = claim | {"tree": json.loads(claim["tree"])} | own
        records.append(ClaimRecord(inputs, numbers[claim["claim_id"]], texts))
    return records


def claim_numbers(
    verdicts: pl.DataFrame, leaf_scores: pl.DataFrame, searches: pl.DataFrame
) -> dict[str, Json]:
    """`second_pass` says, of each leaf that got one, whether its one-sided flag cleared."""
    leaves = _by_claim(leaf_scores.sort(*LEAF, "judge"))
    again = _by_claim(
        leaf_scores.filter(pl.col("judge") == CONSENSUS, pl.col("one_sided").is_not_null())
        .join(searches.filter(pl.col("retrieval_pass") == 2), on=LEAF, how="semi")
        .sort(LEAF)
    )
    return {
        claim_id: dict(zip(COMPUTED, values, strict=True))
        | {
            "leaf_scores": leaves[claim_id],
            "second_pass": {
                leaf["leaf_id"]: "stayed" if leaf["one_sided"] else "cleared"
                for leaf in again[claim_id]
            },
        }
        for claim_id, *values in verdicts.select("claim_id", *COMPUTED).iter_rows()
    }


def evidence_of(records: Sequence[ClaimRecord], judges: Iterable[str]) -> Evidence:
    def table(schema: Table, part: str) -> pl.DataFrame:
        rows = (row | {"claim_id": r.claim_id} for r in records for row in r.inputs[part])
        return schema.frame(rows).sort(schema.key)

    trees = {
        r.claim_id: Node.model_validate(r.inputs["tree"]) for r in records if r.inputs["searches"]
    }
    return Evidence(
        claims=pl.DataFrame(
            [r.inputs for r in records], {"claim_id": pl.String, "claim": pl.String}
        ),
        nodes=TREE_NODES.frame(
            node
            for claim_id, tree in trees.items()
            for node in flatten(claim_id, tree.checkable() or tree)
        ),
        searches=table(SEARCHES, "searches"),
        judgments=table(JUDGMENTS, "judgments"),
        clusters=table(CLUSTERS, "items"),
        judges=sorted(judges),
    )


def text_hash(text: str) -> str:
    return text_digest(text)[:32]


def _by_claim(frame: pl.DataFrame) -> dict[str, list[Json]]:
    rows = defaultdict(list)
    for row in _plain(frame):
        rows[row.pop("claim_id")].append(row)
    return rows


def _plain(frame: pl.DataFrame) -> list[Json]:
    return frame.with_columns(pl.col(pl.Date).cast(pl.String)).to_dicts()
