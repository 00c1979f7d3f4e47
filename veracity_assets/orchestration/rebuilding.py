"""The sensor that rebuilds what is stale. It is off until a user turns it on."""

import json
from pathlib import Path
from time import time as now

import dagster as dg

from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.planner import make_plan
from veracity_assets.hashing import digest
from veracity_assets.orchestration.jobs import RUN_JOB, RUN_OP
from veracity_assets.project.project import Project

FIRST_WAIT_S = 60
LONGEST_WAIT_S = 6 * 3600
UNDER_WAY = [dg.DagsterRunStatus[x] for x in ("QUEUED", "NOT_STARTED", "STARTING", "STARTED")]
FROM_SENSOR = {"veracity/command": "rebuild_stale"}


def rebuilding_sensor(root: Path) -> dg.SensorDefinition:
    @dg.sensor(minimum_interval_seconds=15, job_name=RUN_JOB)
    def rebuild_stale(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Builds what is stale, unless that may take more calls than `[sensor] max_calls`."""
        execution = ExecutionContext.of(Project.load(root))
        asked_for = dg.RunsFilter(statuses=UNDER_WAY, tags=FROM_SENSOR)
        if execution.warehouse.is_being_written() or context.instance.get_runs(asked_for, limit=1):
            return dg.SensorResult(skip_reason="A run is under way.")
        return _rebuild(execution, json.loads(context.cursor or "{}"))

    return rebuild_stale


def _rebuild(execution: ExecutionContext, tried: dict[str, tuple[int, float]]) -> dg.SensorResult:
    """`tried` has, for each run that was wanted, how often and when it was last tried."""
    still, requests, notes = {}, [], []
    cap = execution.project.settings.sensor.max_calls
    for name in execution.project.settings.datasets:
        plan = make_plan(execution, [name], strict=False)
        if plan.broken:
            notes.append(plan.stale[plan.broken])
        elif plan.calls.most > cap:
            notes.append(f"{name} may take {plan.calls.most:,} calls; max_calls is {cap:,}.")
        elif first := next(iter(plan.stale), None):
            attempt = digest([name, first.place, execution.fingerprint(first)])[:16]
            failures, last = still[attempt] = tried.get(attempt, (0, 0.0))
            wait = min(FIRST_WAIT_S * 2 ** (failures - 1), LONGEST_WAIT_S) if failures else 0
            if (left := last + wait - now()) > 0:
                notes.append(f"{name} failed; the next try is in {left:.0f} s.")
                continue
            still[attempt] = failures + 1, now()
            config = {"ops": {RUN_OP: {"config": {"datasets": [name]}}}}
            requests.append(dg.RunRequest(run_config=config, tags=FROM_SENSOR))
    skip_reason = None if requests else " ".join(notes) or "Everything is up to date."
    return dg.SensorResult(requests, skip_reason, cursor=json.dumps(still))
