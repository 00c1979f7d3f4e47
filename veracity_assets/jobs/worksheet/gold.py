"""A dataset's gold rows, checked against the checklist before any model is asked."""

import re
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from typing import Any

import polars as pl

from veracity_assets.documents.rows import Row
from veracity_assets.documents.tables import Layout, read_table
from veracity_assets.errors import VeracityError, suggest
from veracity_assets.jobs.worksheet.checklist import Rules
from veracity_assets.jobs.worksheet.facts import NOWHERE, OF_CLAIM, PIECE_ID, VALUES
from veracity_assets.jobs.worksheet.scoring import with_calls
from veracity_assets.store.schema import DATASET, INTEGER, TEXT, Column, Table

CALLS = ("disclosure", "horizon")
GOLD_LAYOUT = Layout(
    {
        "piece_id": ("piece_id", "piece", "file"),
        "claim_code": ("claim_code", "code"),
        "claim_kind": ("claim_kind", "kind"),
        **{name: (name,) for name in ("quote", *VALUES, *CALLS)},
    },
    required="piece_id",
)
GOLD_ROWS = Table(
    "gold_rows",
    "One row per claim that a worksheet should have, from the dataset's `gold`.",
    key=("position",),
    columns=(
        DATASET,
        Column("position", INTEGER, "In the file, from 0."),
        PIECE_ID,
        Column("claim_code", TEXT, "In a coded extract.", nullable=True),
        Column("quote", TEXT, "The claim's words, in an ordinary piece.", nullable=True),
        *OF_CLAIM[3:],
    ),
)


def read_gold(
    path: Path,
    columns: dict[str, str],
    piece_ids: Collection[str],
    kinds: Collection[str],
    rules: Rules,
) -> pl.DataFrame:
    """A `disclosure` or `horizon` in the file must agree with the one computed from its facts."""
    if not (rows := read_table(path, GOLD_LAYOUT, columns, None)):
        raise VeracityError(f"{path}: no gold rows; it is empty.")
    stems = [PurePosixPath(name).stem.casefold() for name in piece_ids]
    names = {x: name for x, name in zip(stems, piece_ids, strict=True) if stems.count(x) == 1}
    names |= {name.casefold(): name for name in piece_ids}
    gold = GOLD_ROWS.frame(_facts(x, names, kinds) | {"position": at} for at, x in enumerate(rows))
    seen: dict[tuple[str, str], Row] = {}
    for row, claim in zip(rows, with_calls(gold, rules).to_dicts(), strict=True):
        first = seen.setdefault((claim["piece_id"], claim["claim_code"] or claim["quote"]), row)
        if first is not row:
            raise row.error(f"{first.place} is about the same claim.")
        if not claim["item"] and claim["note_placement"] != NOWHERE:
            raise row.error(f"'{claim['claim_kind']}' has no item, so its note is {NOWHERE}.")
        for call in (call for call in CALLS if _word(row, call) not in ("", claim[call])):
            raise row.error(
                f"its {call} is '{row.text(call)}', but the checklist makes it '{claim[call]}'. "
                f"Mend the row or the checklist, or leave the `{call}` column out."
            )
    return gold


def _facts(row: Row, names: dict[str, str], kinds: Collection[str]) -> dict[str, Any]:
    if (piece := (row.text("piece_id") or "").casefold()) not in names:
        raise row.error(f"there is no piece '{row.text('piece_id')}'. {suggest(piece, names)}")
    code, quote = row.text("claim_code"), row.text("quote")
    if not code and not quote:
        raise row.error("it needs a `claim_code`, or in an ordinary piece a `quote`.")
    facts = {}
    for name, allowed in ({"claim_kind": tuple(kinds)} | VALUES).items():
        if (word := _word(row, name)) not in allowed:
            raise row.error(f"{name} cannot be '{row.text(name) or ''}'. {suggest(word, allowed)}")
        facts[name] = word
    return facts | {"piece_id": names[piece], "claim_code": code and code.upper(), "quote": quote}


def _word(row: Row, column: str) -> str:
    return re.sub(r"[\s-]+", "_", (row.text(column) or "").casefold())
