"""One generated text checked against its source, without a dataset."""

import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import TypeAdapter

from veracity_assets.engine.in_memory import computed
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.ground import steps
from veracity_assets.jobs.ground.columns import VERDICTS
from veracity_assets.jobs.ground.result import Grounding, Unit
from veracity_assets.jobs.ground.serving import served_text
from veracity_assets.jobs.ground.snapshots import units_of
from veracity_assets.models.budget import Limits
from veracity_assets.project.project import Project
from veracity_assets.store.snapshots import Json

UNIT = TypeAdapter(Unit)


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
    units = tuple(map(_unit, units_of(entry)))
    worst = max((unit.verdict for unit in units), key=VERDICTS.index)
    return Grounding(worst, served, units, thresholds.id, tuple(run.tally.unanswered))


def _unit(row: Json) -> Unit:
    """A passage that is evidence for several of its sentences is given once."""
    unit = UNIT.validate_python(row)
    return replace(unit, evidence=tuple(dict.fromkeys(unit.evidence)))
