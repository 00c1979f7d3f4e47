"""A claim's entry in a snapshot, and its conversion from and to tables."""

import json
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from veracity_assets.jobs.verify.claims.decomposition import TREE_NODES, flatten
from veracity_assets.jobs.verify.claims.tree import Node
from veracity_assets.jobs.verify.columns import ITEM, LEAF, by_claim
from veracity_assets.jobs.verify.conclusion import COMPUTED_AS
from veracity_assets.jobs.verify.gathering.clusters import CLUSTERS
from veracity_assets.jobs.verify.gathering.judgments import JUDGMENTS
from veracity_assets.jobs.verify.gathering.results import SEARCHES
from veracity_assets.jobs.verify.scoring.evidence import COMPUTED, Evidence
from veracity_assets.jobs.verify.trust.assessment import TRUST
from veracity_assets.project.settings import CONSENSUS
from veracity_assets.store.schema import DATASET, DATE, FLOAT, TEXT, Table
from veracity_assets.store.snapshots import Entry, Json

STATED = (
    *("claim_id", "claim", "label", "as_of", "event_date", "domain", "reason", "tree"),
    *("baseline_p", "extracted_from", "extracted_start", "extracted_end"),
)
BY_HASH = ("excerpt", "title", "heading", "table_header", "quote", "reason")
"""Columns stored by hash, so that a purge can remove their text and leave the numbers."""
WORDED = ("items", "judgments", "advice", "examinations", "corrections")
"""The parts of a record that have such columns."""


class ClaimRecord(Entry):
    """Its inputs are the claim, its tree, searches, items, judgments, signals and corrections."""

    @property
    def claim_id(self) -> str:
        return str(self.inputs["claim_id"])

    def rows(self, part: str) -> list[Json]:
        """A part's rows, with hashes replaced by their text."""
        stored = self.inputs.get(part, [])
        return [self.in_words(row, BY_HASH) for row in stored] if part in WORDED else list(stored)


def claim_records(
    verdicts: pl.DataFrame,
    flags: pl.DataFrame,
    votes: pl.DataFrame,
    leaf_scores: pl.DataFrame,
    results: pl.DataFrame,
    clusters: pl.DataFrame,
    parts: Mapping[str, pl.DataFrame],
) -> list[ClaimRecord]:
    """`parts` has the other tables to store in the snapshot, by name."""
    items = results.join(clusters, on=ITEM).sort(*LEAF, "rank")
    rows_of = {name: by_claim(_plain(frame)) for name, frame in {**parts, "items": items}.items()}
    numbers = claim_numbers(verdicts, flags, votes, leaf_scores, parts["searches"])
    records = []
    for claim in _plain(verdicts.select(STATED).sort("claim_id")).iter_rows(named=True):
        claim_rows = {name: rows[claim["claim_id"]] for name, rows in rows_of.items()}
        inputs = claim | {"tree": json.loads(claim["tree"])} | claim_rows
        record = ClaimRecord(inputs, numbers[claim["claim_id"]], {})
        for part in WORDED:
            inputs[part] = [record.by_hash(row, BY_HASH) for row in claim_rows[part]]
        records.append(record)
    return records


def claim_numbers(
    verdicts: pl.DataFrame,
    flags: pl.DataFrame,
    votes: pl.DataFrame,
    leaf_scores: pl.DataFrame,
    searches: pl.DataFrame,
) -> dict[str, Json]:
    """`second_pass` says, of each leaf that got one, whether its one-sided flag cleared."""
    leaves = by_claim(leaf_scores.sort(*LEAF, "judge"))
    again = by_claim(
        leaf_scores.filter(pl.col("judge") == CONSENSUS, pl.col("one_sided").is_not_null())
        .join(searches.filter(pl.col("retrieval_pass") == 2), on=LEAF, how="semi")
        .sort(LEAF)
    )
    raised, voted = (by_claim(rows.drop(DATASET.name, strict=False)) for rows in (flags, votes))
    return {
        key: {name: claim[name] for name in COMPUTED}
        | {
            "leaf_scores": leaves[key],
            "second_pass": {
                leaf["leaf_id"]: "stayed" if leaf["one_sided"] else "cleared" for leaf in again[key]
            },
            "trust": {column.name: claim[column.name] for column in TRUST}
            | {"findings": raised[key], "votes": voted[key]},
        }
        | (
            {"computed": {x: claim[name] for name, x in COMPUTED_AS.items()}}
            if claim["corrected"]
            else {}
        )
        for key, claim in zip(verdicts["claim_id"], verdicts.iter_rows(named=True), strict=True)
    }


def part_of(records: Sequence[ClaimRecord], table: Table, part: str | None = None) -> pl.DataFrame:
    rows = [
        row | {"claim_id": record.claim_id}
        for record in records
        for row in record.rows(part or table.name)
    ]
    dates = [column.name for column in table.columns if column.dtype == DATE]
    written = pl.DataFrame(rows, schema=table.schema | dict.fromkeys(dates, TEXT))
    return written.with_columns(pl.col(dates).str.to_date("%F")).drop(DATASET.name).sort(table.key)


def verdicts_of(records: Iterable[ClaimRecord], *, as_computed: bool = False) -> pl.DataFrame:
    schema = dict.fromkeys(("claim_id", "claim", "label", "verdict", "action", "rating"), TEXT)
    rows = [
        (record.inputs | record.numbers | record.numbers["trust"])
        | (record.numbers.get("computed", {}) if as_computed else {})
        for record in records
    ]
    return pl.DataFrame(rows, {**schema, "p": FLOAT, "confidence": FLOAT})


def evidence_of(records: Sequence[ClaimRecord], judges: Iterable[str]) -> Evidence:
    searched = (record for record in records if record.inputs["searches"])
    trees = {record.claim_id: Node.model_validate(record.inputs["tree"]) for record in searched}
    return Evidence(
        claims=pl.DataFrame([r.inputs for r in records], {"claim_id": TEXT, "claim": TEXT}),
        nodes=TREE_NODES.frame(
            node
            for claim_id, tree in trees.items()
            for node in flatten(claim_id, tree.checkable() or tree)
        ),
        searches=part_of(records, SEARCHES),
        judgments=part_of(records, JUDGMENTS),
        clusters=part_of(records, CLUSTERS, "items"),
        judges=sorted(judges),
    )


def _plain(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(pl.col(pl.Date).cast(pl.String))
