"""Publishing the plan as each asset's `up_to_date` check, so that the UI shows what is stale."""

from collections.abc import Iterator

import dagster as dg

from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.graph import tasks
from veracity_assets.engine.planner import make_plan
from veracity_assets.engine.reasons import why_stale
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest
from veracity_assets.orchestration.assets import Naming
from veracity_assets.orchestration.checks import UP_TO_DATE
from veracity_assets.project.project import Project

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def marking_sensor(project: Project, naming: Naming) -> dg.SensorDefinition:
    known = {task.place for task in tasks(project, project.settings.datasets)}

    @dg.op
    def report_checks(context: dg.OpExecutionContext) -> None:
        for evaluation in _evaluations(
            ExecutionContext.of(Project.load(project.root)), known, naming
        ):
            context.log_event(evaluation)  # type: ignore[arg-type]  # taken, but not annotated

    # A run does the publishing: outside one, Dagster stores a partition's check only once.
    @dg.job(description="Marks the partitions that `veracity plan` lists.", config=QUIET)
    def publish_plan() -> None:
        report_checks()

    @dg.sensor(
        job=publish_plan, minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING
    )
    def mark_stale(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Watches the project's files, and marks what an edit made stale. It builds nothing."""
        try:
            return _watch(ExecutionContext.of(Project.load(project.root)), context.cursor)
        except VeracityError as error:
            raise dg.Failure(str(error)) from None

    return mark_stale


def _watch(execution: ExecutionContext, cursor: str | None) -> dg.SensorResult:
    if execution.warehouse.is_being_written():
        return dg.SensorResult(skip_reason="A run is under way.")
    every = tasks(execution.project, execution.project.settings.datasets)
    stale = [
        (task.place, execution.fingerprint(task)) for task in every if why_stale(execution, task)
    ]
    # A run reports its own partition as up to date, so after one the others are marked again.
    built = [repr(execution.record(task)) for task in every] if stale else []
    if (state := digest([stale, built])) == cursor:
        return dg.SensorResult(skip_reason="Nothing changed.")
    return dg.SensorResult([dg.RunRequest()], cursor=state)


def _evaluations(
    execution: ExecutionContext, known: set[tuple[str, str]], naming: Naming
) -> Iterator[dg.AssetCheckEvaluation]:
    """Failures come last, so that an asset's latest result is one while any partition is stale."""
    datasets = list(execution.project.settings.datasets)
    stale = make_plan(execution, datasets).stale
    for task in sorted(tasks(execution.project, datasets), key=stale.__contains__):
        if task.place in known:
            yield dg.AssetCheckEvaluation(
                asset_key=naming.key(task.step),
                check_name=UP_TO_DATE,
                passed=task not in stale,
                description=stale.get(task),
                partition=task.partition.key,
                metadata={"reason": stale[task]} if task in stale else {},
            )
