"""Generated texts checked against their sources, without a dataset."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from pydantic import TypeAdapter

from veracity_assets.engine.in_memory import computed
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.ground import steps
from veracity_assets.jobs.ground.result import Grounding, Unit
from veracity_assets.jobs.ground.serving import served_text
from veracity_assets.jobs.ground.snapshots import units_of
from veracity_assets.models.budget import Limits
from veracity_assets.project.project import Project
from veracity_assets.store.snapshots import Json

UNIT = TypeAdapter(Unit)


def ground(
    rows: Sequence[Json], project: Project | None, dataset: Json, limits: Limits | None = None
) -> list[Grounding]:
    """`rows` are as in a dataset's input. `dataset` holds further settings."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "texts.jsonl"
        lines = (json.dumps(row | {"id": at}, default=str) for at, row in enumerate(rows, 1))
        path.write_text("\n".join(lines), "utf-8")
        dataset = dataset | {"job": "ground", "input": str(path)}
        try:
            with computed("ground", dataset, {}, project, Path(scratch), limits) as run:
                entries, thresholds = run.value(steps.entries), run.value(steps.THRESHOLDS)
                served = run.value(steps.served_units.rows).rows_by_key("text_id", named=True)
                answers = run.value(steps.answers.rows).sort(pl.col("text_id").cast(int))
        except VeracityError as error:
            place = r"Text \1: " if rows[1:] else ""
            cause = re.sub(rf"{re.escape(str(path))}, line (\d+): ", place, str(error))
            raise VeracityError(cause.removeprefix(f"{path}: ")) from None

    def result(answer: Json) -> Grounding:
        units = tuple(map(_unit, units_of(entries[answer["text_id"]])))
        has_failed = any("CALL_FAILED" in unit.reason_codes for unit in units)
        return Grounding(
            answer["verdict"],
            served_text(served.get(answer["text_id"], [])),
            units,
            thresholds.id,
            tuple(run.tally.unanswered) * has_failed,
            answer["faithfulness"],
            answer["refused"],
            tuple((x["start_char"], x["end_char"]) for x in answer["unsupported_spans"]),
        )

    return [*map(result, answers.iter_rows(named=True))]


def _unit(row: Json) -> Unit:
    """A passage that is evidence for several of its sentences is given once."""
    unit = UNIT.validate_python(row)
    return replace(unit, evidence=tuple(dict.fromkeys(unit.evidence)))
