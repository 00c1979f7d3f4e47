"""The counts that summarise a run."""

from typing import Any

import polars as pl

from veracity_assets.engine.reports.figures import counts
from veracity_assets.engine.reports.published import Published


def summarize(published: Published, dataset: str) -> dict[str, Any]:
    sheets = published.table("worksheets", dataset).sort("piece_id")
    return {
        "snapshot_id": published.folder(dataset).name,
        "pieces": sheets.height,
        "disclosures": counts(published.table("worksheet_rows", dataset)["disclosure"]),
        "needs_author_review": sheets["needs_author_review"].sum(),
        "unsettled": sheets.filter(pl.col("cause").is_null())["needs_author_review"].null_count(),
        "unanswered": dict(sheets.drop_nulls("cause").select("piece_id", "cause").iter_rows()),
    }
