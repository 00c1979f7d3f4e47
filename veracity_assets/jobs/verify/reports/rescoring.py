"""What a dataset's verdicts would be under other dials. No model is called."""

from collections.abc import Mapping
from typing import Any

from veracity_assets.engine.reports.changes import dial_changes
from veracity_assets.engine.reports.published import Published
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.dials import GatheringDials
from veracity_assets.jobs.verify.reports.evaluation.verdicts import answered, of_answers
from veracity_assets.jobs.verify.reports.explanation import explain
from veracity_assets.jobs.verify.reports.movement import against_labels, changed_in_trust, moved
from veracity_assets.jobs.verify.reports.recorded import Recorded
from veracity_assets.jobs.verify.reports.reproduction import recomputed
from veracity_assets.jobs.verify.rubric_files import Rubric
from veracity_assets.jobs.verify.snapshots.folder import Manifest
from veracity_assets.jobs.verify.snapshots.records import ClaimRecord


def rescored_rubric(manifest: Manifest, values: Mapping[str, object]) -> Rubric:
    rubric = manifest.rubric.override(values, "--set")
    if gathering := sorted(values.keys() & GatheringDials.model_fields.keys()):
        raise VeracityError(
            f"--set: '{gathering[0]}' decides what evidence is fetched, so it cannot be re-scored. "
            "Set it in the dataset's `dials`, and `veracity plan` will say what that costs."
        )
    return rubric


def rescore_claim(manifest: Manifest, record: ClaimRecord, strictness: float) -> dict[str, Any]:
    """Explain a claim at another strictness. Flags are kept, since some depend on other claims."""
    rubric = rescored_rubric(manifest, {"strictness": strictness})
    other = manifest.model_copy(update={"rubric": rubric})
    numbers = recomputed([record], other)[record.claim_id]
    for name in ("flags", "findings"):
        numbers["trust"][name] = record.numbers["trust"][name]
    return explain(other, record._replace(numbers=numbers))


def rescore(published: Published, dataset: str, values: Mapping[str, object]) -> dict[str, Any]:
    """`values` override the dials that the published verdicts were scored with."""
    recorded = Recorded(published, dataset)
    rubric = rescored_rubric(recorded.manifest, values)
    before, after = recorded.table("verdicts"), recorded.assessed(rubric.dials)
    changes = moved(before, after)
    return {
        "dataset": dataset,
        "dials": dial_changes(values, dict(recorded.manifest.rubric.dials), dict(rubric.dials)),
        "claims": before.height,
        "flips": changes["flipped"].sum(),
        "changed": changed_in_trust(before, after),
        "macro_f1_before": of_answers(answered(before))["macro_f1"].value,
        "macro_f1_after": of_answers(answered(after))["macro_f1"].value,
        **against_labels(before, after),
        "moved": changes.to_dicts(),
    }
