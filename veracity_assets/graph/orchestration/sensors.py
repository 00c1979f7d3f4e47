"""Two sensors on the one plan: one marks what is stale, the other rebuilds it."""

import json
from collections.abc import Iterator
from pathlib import Path
from time import time as now

import dagster as dg

from veracity_assets.errors import VeracityError
from veracity_assets.graph.bench import Bench, tasks
from veracity_assets.graph.orchestration.checks import UP_TO_DATE
from veracity_assets.graph.planner import make_plan
from veracity_assets.graph.runs import runs_for
from veracity_assets.graph.step import Task
from veracity_assets.hashing import digest
from veracity_assets.project.project import Project

FIRST_WAIT_S = 60
LONGEST_WAIT_S = 6 * 3600
UNDER_WAY = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
]


def sensors(project: Project) -> list[dg.SensorDefinition]:
    known = {task.place for task in tasks(project, project.settings.datasets)}

    @dg.sensor(minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING)
    def mark_stale(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Publishes the plan as each asset's `up_to_date` check. It builds nothing."""
        return _mark(context, project.root, known)

    @dg.sensor(minimum_interval_seconds=15, asset_selection=dg.AssetSelection.all())
    def rebuild_stale(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Builds what is stale, unless that may take more calls than `[sensor] max_calls`."""
        return _rebuild(context, project.root, known)

    return [mark_stale, rebuild_stale]


def _mark(
    context: dg.SensorEvaluationContext, root: Path, known: set[tuple[str, str]]
) -> dg.SensorResult:
    try:
        bench = Bench.of(Project.load(root))
        if bench.warehouse.is_being_written():
            return dg.SensorResult(skip_reason="A run is under way.")
        every = tasks(bench.project, bench.project.settings.datasets)
        # A run reports its own assets as up to date, so after one everything is said again.
        last_run = [run.run_id for run in context.instance.get_runs(limit=1)]
        state = digest([last_run, [(bench.fingerprint(t), repr(bench.record(t))) for t in every]])
        if state == json.loads(context.cursor or "{}").get("state"):
            return dg.SensorResult(skip_reason="Nothing changed.")
        plan = make_plan(bench, list(bench.project.settings.datasets))
    except VeracityError as error:
        raise dg.Failure(str(error)) from None

    before = json.loads(context.cursor or "{}")
    said = before.get("said", {}) if before.get("last_run") == last_run else {}
    reasons = {"/".join(t.place): plan.stale.get(t) for t in every if t.place in known}
    events = [
        dg.AssetCheckEvaluation(
            asset_key=dg.AssetKey(place.partition("/")[0]),
            check_name=UP_TO_DATE,
            passed=reason is None,
            description=reason,
            partition=place.partition("/")[2],
            metadata={"reason": reason} if reason else {},
        )
        # Failures come last, so that an asset's latest result is one while any partition is stale.
        for place, reason in sorted(reasons.items(), key=lambda entry: entry[1] is not None)
        if reason or said.get(place, "") is not None
    ]
    cursor = json.dumps({"state": state, "last_run": last_run, "said": reasons})
    return dg.SensorResult(asset_events=events, cursor=cursor)


def _rebuild(
    context: dg.SensorEvaluationContext, root: Path, known: set[tuple[str, str]]
) -> dg.SensorResult:
    """`cursor` holds, for each run that is still wanted, how often and when it was last tried."""
    bench = Bench.of(Project.load(root))
    if context.instance.get_runs(dg.RunsFilter(statuses=UNDER_WAY), limit=1):
        return dg.SensorResult(skip_reason="A run is under way.")
    tried: dict[str, tuple[int, float]] = json.loads(context.cursor or "{}")
    still: dict[str, tuple[int, float]] = {}
    requests = []
    notes: list[str] = []
    for run in _next_runs(bench, known, notes):
        attempt = digest([run[0].place, bench.fingerprint(run[0])])[:16]
        if attempt in still:
            continue  # a collection that two datasets share
        failures, last = still[attempt] = tried.get(attempt, (0, 0.0))
        wait = min(FIRST_WAIT_S * 2 ** (failures - 1), LONGEST_WAIT_S) if failures else 0
        if (left := last + wait - now()) > 0:
            notes.append(f"{run[0].partition.key} failed; the next try is in {left:.0f} s.")
            continue
        still[attempt] = failures + 1, now()
        assets = [dg.AssetKey(task.step.name) for task in run]
        requests.append(dg.RunRequest(asset_selection=assets, partition_key=run[0].partition.key))
    skip_reason = None if requests else " ".join(notes) or "Everything is up to date."
    return dg.SensorResult(requests, skip_reason, cursor=json.dumps(still))


def _next_runs(bench: Bench, known: set[tuple[str, str]], notes: list[str]) -> Iterator[list[Task]]:
    """Each dataset's first run. Those after it are asked for on later ticks."""
    project = bench.project
    cap = project.settings.sensor.max_calls
    for name in project.settings.datasets:
        try:
            plan = make_plan(bench, [name])
        except VeracityError as error:
            notes.append(str(error))
            continue
        if plan.model_calls_max > cap:
            notes.append(f"{name} may take {plan.model_calls_max:,} calls; max_calls is {cap:,}.")
        elif any(task.place not in known for task in plan.stale):
            notes.append(f"{name} has new partitions. Reload the definitions.")
        else:
            yield from runs_for(plan, project, [name])[:1]
