"""Each unit's score and verdict, from its judgments. README.md has these rules in words."""

import math
from statistics import median
from typing import Any

Json = dict[str, Any]
FAILING = {
    "QUANTITY_MISMATCH",
    "UNIT_MISMATCH",
    "DATE_MISMATCH",
    "NAME_NOT_IN_SOURCE",
    "QUOTATION_ALTERED",
    "CODE_NOT_IN_SOURCE",
    "CITATION_NOT_FOUND",
}


def recompute(manifest: Json, texts: Json) -> Json:
    dials = manifest["thresholds"]["dials"]
    return {
        name: {unit["unit_id"]: of_unit(unit, text, dials) for unit in text["units"]}
        for name, text in texts.items()
    }


def of_unit(unit: Json, text: Json, dials: Json) -> Json:
    judgments, scatter, objections, reviews = (
        [row for row in text.get(part, ()) if row["unit_id"] == unit["unit_id"]]
        for part in ("unit_judgments", "scatter", "objections", "unit_reviews")
    )
    mode = "nli" if unit["kind"] == "claim" else "regression"
    codes = {objection["code"] for objection in objections}
    statuses, verdict, score = {row["status"] for row in judgments}, "review", None
    if judgments and all(row["entailment"] is not None for row in judgments):
        lifts = {row["sentence"]: dials["scatter_weight"] * row["scatter"] for row in scatter}
        numbers = {row["sentence"] for row in judgments}
        panels = {n: [row for row in judgments if row["sentence"] == n] for n in numbers}
        score = min(
            median(of_judge(row, mode, lifts.get(n, 0)) for row in panels[n]) for n in panels
        )
        against = max(median(row["contradiction"] for row in panel) for panel in panels.values())
        is_clear = not codes and statuses == {"ok"} and against <= dials["contradiction_max"]
        if score < dials[f"{mode}_fail_below"] and "QUANTITY_DERIVED" not in codes:
            verdict = "fail"
        elif is_clear and score >= dials[f"{mode}_pass_min"]:
            verdict = "pass"
        refusals = (panel for panel in panels.values() if panel[0].get("role") == "refusal")
        if any(median(x["entailment"] for x in y) < dials["regression_pass_min"] for y in refusals):
            verdict = "fail"
    if unit.get("exemption") and not codes:
        verdict = "pass"
    if unit["lack"] or (codes & FAILING and "foreign" not in statuses):
        verdict = "fail"
    rulings = {"reject": "fail", "approve": "fail" if unit["lack"] else "pass"}
    rulings["lapsed"] = "fail" if verdict == "fail" else "review"
    ruled = next((rulings[row["decision"]] for row in reviews if row["decision"]), verdict)
    return {"primary_score": score, "auto_verdict": verdict, "verdict": ruled}


def of_judge(judgment: Json, mode: str, lift: float) -> float:
    """Only the snapshots of version 0.1.0 have a `scatter` in place of a faithfulness."""
    if mode == "nli" or judgment["faithfulness"] is not None:
        return float(judgment["entailment" if mode == "nli" else "faithfulness"])
    sure = min(max(judgment["entailment"], 1e-9), 1 - 1e-9)
    return 1 / (1 + math.exp(-math.log(sure / (1 - sure)) - lift))
