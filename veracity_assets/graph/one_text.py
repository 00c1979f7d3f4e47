"""One generated text checked against its source, without a dataset."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from veracity_assets.errors import VeracityError
from veracity_assets.graph.in_memory import computed
from veracity_assets.graph.steps import grounding
from veracity_assets.ground.result import Grounding, as_grounding
from veracity_assets.ground.serving import served_text
from veracity_assets.ground.snapshots import units_of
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
                (entry,) = run.value(grounding.entries).values()
                served = served_text(run.value(grounding.served_units.rows).to_dicts())
                thresholds = run.value(grounding.THRESHOLDS)
        except VeracityError as error:
            raise VeracityError(str(error).removeprefix(f"{path}, line 1: ")) from None
    return as_grounding(units_of(entry), served, thresholds.id, list(run.tally.unanswered))
