"""What a dataset's verdicts would be under other dials. No model is called."""

from collections.abc import Mapping
from typing import Any

from veracity_assets.errors import VeracityError
from veracity_assets.project.dials import GatheringDials
from veracity_assets.report.evaluation.verdicts import answered, of_answers
from veracity_assets.report.movement import against_labels, changed_in_trust, moved
from veracity_assets.report.published import Published
from veracity_assets.report.recorded import Recorded


def rescore(published: Published, dataset: str, values: Mapping[str, object]) -> dict[str, Any]:
    """`values` go over the dials that the published verdicts were scored with."""
    recorded = Recorded(published, dataset)
    rubric = recorded.manifest.rubric.override(values, "--set")
    if gathering := sorted(values.keys() & GatheringDials.model_fields.keys()):
        raise VeracityError(
            f"--set: '{gathering[0]}' decides what evidence is fetched, so it cannot be re-scored. "
            "Set it in the dataset's `dials`, and `veracity plan` will say what that costs."
        )

    before, after = recorded.table("verdicts"), recorded.assessed(rubric.dials)
    changes = moved(before, after)
    return {
        "dataset": dataset,
        "dials": {
            name: {
                "before": getattr(recorded.manifest.rubric.dials, name),
                "after": getattr(rubric.dials, name),
            }
            for name in values
        },
        "claims": before.height,
        "flips": changes["flipped"].sum(),
        "changed": changed_in_trust(before, after),
        "macro_f1_before": of_answers(answered(before))["macro_f1"].value,
        "macro_f1_after": of_answers(answered(after))["macro_f1"].value,
        **against_labels(before, after),
        "moved": changes.to_dicts(),
    }
