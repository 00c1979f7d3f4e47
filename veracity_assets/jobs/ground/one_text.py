"""One generated text checked against its source, without a dataset."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from veracity_assets.engine.in_memory import computed
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.ground import steps
from veracity_assets.jobs.ground.result import Grounding, as_grounding
from veracity_assets.jobs.ground.serving import served_text
from veracity_assets.jobs.ground.snapshots import units_of
from veracity_assets.models.budget import Limits
from veracity_assets.project.project import Project


def ground(
    text: str,
    source: object,
    kind: str,
    project: Project | None,
    dataset: dict[str, object],
    limits: Limits | None = None,
) -> Grounding:
    """`dataset` holds further settings."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "text.jsonl"
        row = {"id": "text", "text": text, "source": source, "kind": kind}
        path.write_text(json.dumps(row, default=str))
        dataset = dataset | {"job": "ground", "input": str(path)}
        try:
            with computed("ground", dataset, {}, project, Path(scratch), limits) as run:
                (entry,) = run.value(steps.entries).values()
                served = served_text(run.value(steps.served_units.rows).to_dicts())
                thresholds = run.value(steps.THRESHOLDS)
        except VeracityError as error:
            raise VeracityError(str(error).removeprefix(f"{path}, line 1: ")) from None
    return as_grounding(units_of(entry), served, thresholds.id, list(run.tally.unanswered))
