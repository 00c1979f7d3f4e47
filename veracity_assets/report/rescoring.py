"""What a dataset's verdicts would be under other dials. No model is called."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from veracity_assets.errors import VeracityError
from veracity_assets.project.dials import GatheringDials, MappingDials
from veracity_assets.report.evaluation import verdict_figures
from veracity_assets.report.movement import moved
from veracity_assets.report.published import Published
from veracity_assets.verify.gathering.judgments import build_judgments
from veracity_assets.verify.gathering.results import PASSES
from veracity_assets.verify.scoring.evidence import Evidence


def rescore(published: Published, dataset: str, values: Mapping[str, object]) -> dict[str, Any]:
    """`values` go over the dials that the published verdicts were scored with."""
    manifest = published.latest(dataset).manifest
    rubric = manifest.rubric.override(values, "--set")
    if gathering := sorted(values.keys() & GatheringDials.model_fields.keys()):
        raise VeracityError(
            f"--set: '{gathering[0]}' decides what evidence is fetched, so it cannot be re-scored. "
            "Set it in the dataset's `dials`, and `veracity plan` will say what that costs."
        )

    def table(view: str) -> pl.DataFrame:
        return published.table(view, dataset)

    judgments = table("judgments")
    if values.keys() & MappingDials.model_fields.keys():
        quality, directness, direction = (
            pl.concat(table(f"stages.{name}_{call}") for name in PASSES)
            for call in ("quality", "directness", "direction")
        )
        results = table("retrieval_results")
        judgments = build_judgments(
            results, quality, directness, direction, manifest.ladder, rubric.dials
        )

    before = table("verdicts")
    after, _ = Evidence(
        claims=before.select("claim_id", "claim", "label"),
        nodes=table("stages.tree_nodes"),
        searches=table("stages.searches"),
        judgments=judgments,
        clusters=table("clusters"),
        judges=sorted(manifest.judges),
    ).score(rubric.dials)
    changes = moved(before, after)
    labelled = before["label"].is_not_null().any()
    return {
        "dataset": dataset,
        "dials": {
            name: {
                "before": getattr(manifest.rubric.dials, name),
                "after": getattr(rubric.dials, name),
            }
            for name in values
        },
        "claims": before.height,
        "flips": changes["flipped"].sum(),
        "macro_f1_before": verdict_figures(before)["macro_f1"] if labelled else None,
        "macro_f1_after": verdict_figures(after)["macro_f1"] if labelled else None,
        "moved": changes.to_dicts(),
    }
