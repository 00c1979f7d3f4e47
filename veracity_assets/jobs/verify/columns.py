"""Columns and keys that the job's tables share."""

from collections import defaultdict
from typing import Any

import polars as pl

from veracity_assets.store.schema import DATASET, TEXT, Column

CLAIM_ID = Column("claim_id", TEXT, "The claim's `id`, or a hash of its text and `as_of`.")
LEAF_ID = Column("leaf_id", TEXT, "The id of a leaf: a sub-claim in the claim's tree.")
ITEM_ID = Column("item_id", TEXT, "The collection, `/`, and the document's id.")
JUDGE = Column("judge", TEXT, "The judge's name.")

LEAF = ("claim_id", "leaf_id")
ITEM = (*LEAF, "item_id")
JUDGMENT = (*ITEM, "judge")

LEAF_COLUMNS = (DATASET, CLAIM_ID, LEAF_ID)
"""The first columns of a table whose key starts with `LEAF`."""
ITEM_COLUMNS = (*LEAF_COLUMNS, ITEM_ID)
JUDGMENT_COLUMNS = (*ITEM_COLUMNS, JUDGE)


def by_claim(frame: pl.DataFrame) -> dict[str, list[dict[str, Any]]]:
    """Each claim's rows, without their `claim_id`. A claim that has none gives an empty list."""
    rows = defaultdict(list)
    for row in frame.iter_rows(named=True):
        rows[row.pop("claim_id")].append(row)
    return rows
