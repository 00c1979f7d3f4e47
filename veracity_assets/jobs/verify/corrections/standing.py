"""The `corrections` table: each standing correction, and whether it still applies."""

from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import Any

import polars as pl

from veracity_assets.engine.deciding import second_of
from veracity_assets.jobs.verify.claims.wording import claim_key
from veracity_assets.jobs.verify.columns import CLAIM_ID, ITEM, LEAF, by_claim
from veracity_assets.jobs.verify.corrections.implied import with_implied
from veracity_assets.jobs.verify.corrections.log import SETTABLE, Correction, Standing
from veracity_assets.store.schema import DATASET, FLOAT, INTEGER, SHARE, TEXT, Column, Table

IN_FORCE, LAPSED, DISPUTED = STATUSES = "in_force", "lapsed", "disputed"

CORRECTIONS = Table(
    "corrections",
    "One row per reviewer's correction that has not been replaced or undone.",
    key=("claim_id", "number"),
    public=True,
    columns=(
        DATASET,
        CLAIM_ID,
        Column("number", INTEGER, "Its order among the claim's corrections, from 1."),
        Column("action", TEXT, "The kind of correction.", among=("judgment", "exclude", "verdict")),
        Column(
            "status",
            TEXT,
            "`lapsed`: its text or judge is gone. `disputed`: it conflicts with a "
            "correction that its author had not seen.",
            among=STATUSES,
        ),
        Column("leaf_id", TEXT, "The leaf of a corrected judgment.", nullable=True),
        Column("item_id", TEXT, "The item that was corrected or excluded.", nullable=True),
        Column("judge", TEXT, "The judge that was corrected. Null for all judges.", nullable=True),
        Column("direction", INTEGER, "The corrected direction, if one was given.", True, (-1, 1)),
        *(
            Column(x, FLOAT, "The corrected value, if one was given.", True, SHARE)
            for x in ("strength", "directness", "quality")
        ),
        Column("verdict", TEXT, "The corrected verdict, if one was given.", True, among=SETTABLE),
        Column("reason", TEXT, "The reviewer's reason."),
        Column("reviewer", TEXT, "Who made it."),
        Column("reviewed_at", TEXT, "When, in ISO 8601 and UTC."),
    ),
)


def as_row(correction: Correction, number: int, status: str) -> dict[str, object]:
    at = second_of(correction)
    return dict(correction) | {"number": number, "status": status, "reviewed_at": at}


def find_corrections(
    log: Sequence[Correction],
    claims: pl.DataFrame,
    leaves: pl.DataFrame,
    results: pl.DataFrame,
    documents: pl.DataFrame,
    judges: Collection[str],
) -> pl.DataFrame:
    standing, rows = Standing(log), []
    made = {
        (claim["claim_id"], claim["claim"]): corrections
        for claim in claims.iter_rows(named=True)
        if (corrections := standing.of(claim["claim_id"], claim_key(claim)))
    }
    is_corrected = pl.col("claim_id").is_in([claim_id for claim_id, _ in made])
    items = results.filter(is_corrected).select(*ITEM, "excerpt").join(leaves, on=LEAF)
    pools = by_claim(items.join(documents, on="item_id"))
    lines = {id(correction): at for at, correction in enumerate(log)}
    for (claim_id, claim), corrections in made.items():
        for at, correction in enumerate(corrections):
            has_judge = correction.judge in (None, *judges)
            status = DISPUTED if any(map(correction.disputes, corrections[:at])) else IN_FORCE
            if not (has_judge and _holds(correction, claim, pools[claim_id])):
                status = LAPSED
            place = {"claim_id": claim_id, "line": lines[id(correction)]}
            rows.append(as_row(correction, at + 1, status) | place)
    in_force = with_implied([row for row in rows if row["status"] == IN_FORCE], leaves)
    rows = in_force + [row for row in rows if row["status"] != IN_FORCE]
    numbers = pl.int_range(1, pl.len() + 1).over("claim_id")
    return CORRECTIONS.frame(sorted(rows, key=itemgetter("line"))).with_columns(number=numbers)


def _holds(correction: Correction, claim: str, pool: list[dict[str, Any]]) -> bool:
    items = [item for item in pool if item["item_id"] == correction.item_id]
    if correction.action == "exclude":
        return any(correction.is_about(claim, text=item["text"]) for item in items)
    if correction.action == "judgment":
        judged = (item for item in items if item["leaf_id"] == correction.leaf_id)
        return any(correction.is_about(claim, item["leaf"], item["excerpt"]) for item in judged)
    return correction.is_about(claim)
