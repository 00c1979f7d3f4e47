"""The counts that summarise a run."""

from typing import Any

import polars as pl

from veracity_assets.engine.reports.figures import counts
from veracity_assets.engine.reports.published import Published
from veracity_assets.jobs.verify.scoring.bands import INSUFFICIENT, VERDICTS
from veracity_assets.jobs.verify.snapshots.folder import latest_snapshot

LENIENT_MASS = 0.1
"""With a `mass_min` this low, one document is already enough, so another rubric would not help."""


def summarize(published: Published, dataset: str) -> dict[str, Any]:
    snapshot = latest_snapshot(published, dataset)
    verdicts = published.table("verdicts", dataset)
    by_verdict = counts(verdicts["verdict"])
    advice = published.table("advice", dataset).filter(pl.col("outcome") != "failed")
    rubric = snapshot.manifest.rubric
    mostly_thin = 2 * by_verdict.get(INSUFFICIENT, 0) > sum(by_verdict.values())
    return {
        "snapshot_id": snapshot.id,
        "rubric": rubric.name,
        "verdicts": {verdict: by_verdict[verdict] for verdict in VERDICTS if verdict in by_verdict},
        "actions": counts(verdicts["action"]),
        "ceilings": counts(verdicts["ceiling"]),
        "flags": counts(published.table("flags", dataset)["flag"]),
        "corrections": counts(published.table("corrections", dataset)["status"]),
        "escalated": published.table("gate_flags", dataset).height,
        "advised": advice.height,
        "revision_rate": (advice["outcome"] == "revises").mean(),
        "cost_per_claim_usd": _cost(published, dataset, sum(by_verdict.values())),
        "polarity": _polarity(published, dataset),
        "abstains_for_want_of_mass": mostly_thin and rubric.dials.mass_min > LENIENT_MASS,
    }


def _cost(published: Published, dataset: str, claims: int) -> float | None:
    """The cost per claim over all runs so far. None if a judge without prices answered."""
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
