"""The sensor that rebuilds what is stale. It is off until a user turns it on."""

import json
from collections.abc import Iterator
from pathlib import Path
from time import time as now

import dagster as dg

from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.graph import tasks
from veracity_assets.engine.planner import make_plan
from veracity_assets.engine.step import Task
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest
from veracity_assets.orchestration.assets import Naming
from veracity_assets.orchestration.runs import runs_for
from veracity_assets.project.project import Project

FIRST_WAIT_S = 60
LONGEST_WAIT_S = 6 * 3600
UNDER_WAY = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
]
FROM_SENSOR = {"veracity/command": "rebuild_stale"}


def rebuilding_sensor(project: Project, naming: Naming) -> dg.SensorDefinition:
    every = tasks(project, project.settings.datasets)
    known = {task.place for task in every}
    ours = dg.AssetSelection.assets(*dict.fromkeys(naming.key(task.step) for task in every))

    @dg.sensor(minimum_interval_seconds=15, asset_selection=ours)
    def rebuild_stale(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Builds what is stale, unless that may take more calls than `[sensor] max_calls`."""
        return _rebuild(context, project.root, known, naming)

    return rebuild_stale


def _rebuild(
    context: dg.SensorEvaluationContext, root: Path, known: set[tuple[str, str]], naming: Naming
) -> dg.SensorResult:
    """`cursor` holds, for each run that is still wanted, how often and when it was last tried."""
    execution = ExecutionContext.of(Project.load(root))
    asked_for = dg.RunsFilter(statuses=UNDER_WAY, tags=FROM_SENSOR)
    if execution.warehouse.is_being_written() or context.instance.get_runs(asked_for, limit=1):
        return dg.SensorResult(skip_reason="A run is under way.")
    tried: dict[str, tuple[int, float]] = json.loads(context.cursor or "{}")
    still: dict[str, tuple[int, float]] = {}
    requests = []
    notes: list[str] = []
    for run in _next_runs(execution, known, notes):
        attempt = digest([run[0].place, execution.fingerprint(run[0])])[:16]
        if attempt in still:
            continue  # a collection that two datasets share
        failures, last = still[attempt] = tried.get(attempt, (0, 0.0))
        wait = min(FIRST_WAIT_S * 2 ** (failures - 1), LONGEST_WAIT_S) if failures else 0
        if (left := last + wait - now()) > 0:
            notes.append(f"{run[0].partition.key} failed; the next try is in {left:.0f} s.")
            continue
        still[attempt] = failures + 1, now()
        assets, key = [naming.key(task.step) for task in run], run[0].partition.key
        requests.append(dg.RunRequest(asset_selection=assets, partition_key=key, tags=FROM_SENSOR))
    skip_reason = None if requests else " ".join(notes) or "Everything is up to date."
    return dg.SensorResult(requests, skip_reason, cursor=json.dumps(still))


def _next_runs(
    execution: ExecutionContext, known: set[tuple[str, str]], notes: list[str]
) -> Iterator[list[Task]]:
    """Each dataset's first run. Those after it are asked for on later ticks."""
    project = execution.project
    cap = project.settings.sensor.max_calls
    for name in project.settings.datasets:
        try:
            plan = make_plan(execution, [name])
        except VeracityError as error:
            notes.append(str(error))
            continue
        if plan.calls.most > cap:
            notes.append(f"{name} may take {plan.calls.most:,} calls; max_calls is {cap:,}.")
        elif any(task.place not in known for task in plan.stale):
            notes.append(f"{name} has new partitions. Reload the definitions.")
        else:
            yield from runs_for(plan, project, [name])[:1]
