"""The corrections that stand in the log, and whether each is still about today's texts."""

from collections.abc import Collection, Sequence
from datetime import UTC

import polars as pl

from veracity_assets.store.schema import DATASET, FLOAT, INTEGER, SHARE, TEXT, Column, Table
from veracity_assets.verify.columns import CLAIM_ID, ITEM, LEAF, by_claim
from veracity_assets.verify.corrections.log import SETTABLE, Correction, binding

IN_FORCE, LAPSED = "in_force", "lapsed"

CORRECTIONS = Table(
    "corrections",
    "One row per correction by an editor that was neither replaced nor undone.",
    key=("claim_id", "number"),
    public=True,
    columns=(
        DATASET,
        CLAIM_ID,
        Column("number", INTEGER, "Among its claim's, from 1 for the earliest."),
        Column("action", TEXT, "What it does.", among=("judgment", "exclude", "verdict")),
        Column(
            "status", TEXT, "Lapsed if its text or its judge is gone.", among=(IN_FORCE, LAPSED)
        ),
        Column("leaf_id", TEXT, "Of a judgment.", nullable=True),
        Column("item_id", TEXT, "Of a judgment or an exclusion.", nullable=True),
        Column("judge", TEXT, "Of a judgment. Null for every judge's.", nullable=True),
        Column("direction", INTEGER, "The editor's, where one was given.", True, (-1, 1)),
        *(
            Column(x, FLOAT, "Likewise.", True, SHARE)
            for x in ("strength", "directness", "quality")
        ),
        Column("verdict", TEXT, "Likewise.", True, among=SETTABLE),
        Column("reason", TEXT, "The editor's."),
        Column("reviewer", TEXT, "Who made it."),
        Column("reviewed_at", TEXT, "When, in ISO 8601 and UTC."),
    ),
)


def standing(log: Sequence[Correction]) -> dict[str, list[Correction]]:
    """By claim. A later one on the same point replaces one; an undo clears a claim or an item."""
    claims: dict[str, list[Correction]] = {}
    for new in log:
        kept = [old for old in claims.get(new.claim_id, ()) if not _ends(new, old)]
        claims[new.claim_id] = kept + [new] * (new.action != "undo")
    return claims


def as_row(correction: Correction, number: int, status: str) -> dict[str, object]:
    at = correction.at.astimezone(UTC).isoformat()[:19]
    return dict(correction) | {"number": number, "status": status, "reviewed_at": at}


def find_corrections(
    log: Sequence[Correction],
    claims: pl.DataFrame,
    leaves: pl.DataFrame,
    results: pl.DataFrame,
    documents: pl.DataFrame,
    judges: Collection[str],
) -> pl.DataFrame:
    corrections, rows = standing(log), []
    is_corrected = pl.col("claim_id").is_in(list(corrections))
    items = results.filter(is_corrected).select(*ITEM, "excerpt").join(leaves, on=LEAF)
    pools = by_claim(items.join(documents, on="item_id"))
    for claim_id, claim in claims.filter(is_corrected).select("claim_id", "claim").iter_rows():
        today: set[tuple[str | None, str | None, str]] = {(None, None, binding(claim))}
        for item in pools[claim_id]:
            today.add((None, item["item_id"], binding(claim, item["text"])))
            read = binding(claim, item["leaf"], item["excerpt"])
            today.add((item["leaf_id"], item["item_id"], read))
        for number, one in enumerate(corrections[claim_id], 1):
            holds = (one.leaf_id, one.item_id, one.binding) in today and one.judge in (
                None,
                *judges,
            )
            rows.append(as_row(one, number, IN_FORCE if holds else LAPSED))
    return CORRECTIONS.frame(rows)


def _ends(new: Correction, old: Correction) -> bool:
    if new.action == "undo":
        return new.item_id in (None, old.item_id)
    is_same = all(getattr(new, x) == getattr(old, x) for x in ("action", "leaf_id", "item_id"))
    return is_same and new.judge in (None, old.judge) and new.numbers.keys() >= old.numbers.keys()
