"""The counts that summarise a run."""

from typing import Any

import polars as pl

from veracity_assets.engine.reports.figures import counts
from veracity_assets.engine.reports.published import Published
from veracity_assets.jobs.ground.snapshots import GroundSnapshot


def summarize(published: Published, dataset: str) -> dict[str, Any]:
    snapshot = GroundSnapshot(published.folder(dataset))
    units = published.table("text_units", dataset)
    return {
        "snapshot_id": snapshot.id,
        "threshold_set_id": snapshot.manifest.thresholds.id,
        "texts": units["text_id"].n_unique(),
        "verdicts": counts(units["verdict"]),
        "served": published.table("served_units", dataset).height,
        "reason_codes": counts(units.filter(pl.col("verdict") != "pass")["reason_codes"].explode()),
    }
