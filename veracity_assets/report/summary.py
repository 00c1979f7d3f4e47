"""What a run left behind, in a few counts."""

from collections import Counter
from typing import Any

import polars as pl

from veracity_assets.ground.snapshots import GroundSnapshot
from veracity_assets.report.published import Published
from veracity_assets.verify.scoring.bands import INSUFFICIENT, VERDICTS


def summarize(published: Published, dataset: str) -> dict[str, Any]:
    snapshot = published.latest(dataset)
    verdicts = published.table("verdicts", dataset)
    counts = _counts(verdicts["verdict"])
    advice = published.table("advice", dataset).filter(pl.col("outcome") != "failed")
    rubric = snapshot.manifest.rubric
    # Under `single_source` a claim is thin when nothing was found, and no profile mends that.
    mostly_thin = 2 * counts.get(INSUFFICIENT, 0) > sum(counts.values())
    return {
        "job": "verify",
        "snapshot_id": snapshot.id,
        "rubric": rubric.name,
        "verdicts": {verdict: counts[verdict] for verdict in VERDICTS if verdict in counts},
        "actions": _counts(verdicts["action"]),
        "ceilings": _counts(verdicts["ceiling"]),
        "flags": _counts(published.table("flags", dataset)["flag"]),
        "corrections": _counts(published.table("corrections", dataset)["status"]),
        "escalated": published.table("gate_flags", dataset).height,
        "advised": advice.height,
        "revision_rate": (advice["outcome"] == "revises").mean(),
        "cost_per_claim_usd": _cost(published, dataset, sum(counts.values())),
        "polarity": _polarity(published, dataset),
        "abstains_for_want_of_mass": mostly_thin and rubric.name != "single_source",
    }


def summarize_units(published: Published, dataset: str) -> dict[str, Any]:
    snapshot = GroundSnapshot(published.folder(dataset))
    units = published.table("text_units", dataset)
    return {
        "job": "ground",
        "snapshot_id": snapshot.id,
        "threshold_set_id": snapshot.manifest.thresholds.id,
        "texts": units["text_id"].n_unique(),
        "verdicts": _counts(units["verdict"]),
        "served": published.table("served_units", dataset).height,
        "reason_codes": _counts(
            units.filter(pl.col("verdict") != "pass")["reason_codes"].explode()
        ),
    }


def summarize_pieces(published: Published, dataset: str) -> dict[str, Any]:
    sheets = published.table("worksheets", dataset).sort("piece_id")
    return {
        "job": "worksheet",
        "snapshot_id": published.folder(dataset).name,
        "pieces": sheets.height,
        "disclosures": _counts(published.table("worksheet_rows", dataset)["disclosure"]),
        "needs_author_review": sheets["needs_author_review"].sum(),
        "unanswered": dict(sheets.drop_nulls("cause").select("piece_id", "cause").iter_rows()),
    }


def _counts(values: pl.Series) -> dict[str, int]:
    return dict(Counter(values.drop_nulls().sort()).most_common())


def _cost(published: Published, dataset: str, claims: int) -> float | None:
    """Over every run so far. None if a judge without prices answered."""
    calls = published.table("model_calls", dataset)
    if not claims or calls.filter(status="ok")["cost_usd"].has_nulls():
        return None
    return float(calls["cost_usd"].sum()) / claims


def _polarity(published: Published, dataset: str) -> dict[str, dict[str, Any]]:
    missed = ~pl.col("flipped")
    rates = (
        published.table("polarity_checks", dataset)
        .drop_nulls("flipped")
        .group_by("judge")
        .agg(checked=pl.len(), not_flipped=missed.sum(), rate=missed.mean())
    )
    return {row.pop("judge"): row for row in rates.sort("judge").to_dicts()}


def rejected_inputs(published: Published, collections: set[str]) -> list[dict[str, Any]]:
    rejected = published.whole("rejected_inputs").filter(pl.col("collection").is_in(collections))
    return rejected.sort("collection", "input").to_dicts()
