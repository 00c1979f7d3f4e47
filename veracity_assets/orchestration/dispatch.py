"""Running a plan on the workers: each run as soon as those before it are done.

Dagster has no public way to launch a run from Python, so this leans on the pinned release.
"""

import signal
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import dagster as dg
from dagster._core.code_pointer import ModuleCodePointer
from dagster._core.origin import JobPythonOrigin, RepositoryPythonOrigin
from dagster_celery.tags import DAGSTER_CELERY_TASK_ID_TAG

from veracity_assets.engine.builder import Builder
from veracity_assets.engine.step import Task
from veracity_assets.errors import VeracityError
from veracity_assets.orchestration.definitions import build_definitions
from veracity_assets.orchestration.marking import QUIET
from veracity_assets.orchestration.metadata import tally_in
from veracity_assets.orchestration.run_spec import RUN_SPEC, RunSpec
from veracity_assets.orchestration.runner import take_over
from veracity_assets.orchestration.workers import launching
from veracity_assets.progress import progress, stderr

ROLL_CALL_S = 1.0
SILENT_S = 20
"""A run that no worker owns up to for this long has lost its worker."""
TRIES = 3
ON_A_WORKER = RepositoryPythonOrigin(
    sys.executable, ModuleCodePointer("veracity_assets.definitions", "defs", None)
)


@dataclass(eq=False)
class Sent:
    tasks: Sequence[Task]
    run_id: str = ""
    tries: int = 0
    heard_at: float = 0


def execute(builder: Builder, runs: Sequence[Sequence[Task]]) -> None:
    """Call this while writing to the warehouse."""
    with launching(builder.context.project) as instance:
        dispatch = Dispatch(builder, instance, [Sent(run) for run in runs])
        usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with progress("Runs on the workers", len(runs)) as advance:
                while dispatch.open:
                    advance(dispatch.look())
        finally:
            dispatch.call_off()
            signal.signal(signal.SIGTERM, usual)
    if bucket := builder.context.warehouse.bucket:
        bucket.sync()


class Dispatch:
    def __init__(self, builder: Builder, instance: dg.DagsterInstance, runs: list[Sent]) -> None:
        self.open, self._builder, self._instance = runs, builder, instance
        self._tags = take_over(instance, builder.context.project)
        self._definitions = build_definitions(builder.context.project)
        self._celery: Any = getattr(instance.run_launcher, "celery", None)
        self._has_warned = False

    def look(self) -> int:
        """Send what is ready, call the roll, and say how many runs have finished."""
        for at, one in enumerate(self.open):
            if not one.run_id and not any(self._reads(one, other) for other in self.open[:at]):
                self._send(one)
        workers = self._celery.control.inspect(timeout=ROLL_CALL_S).active() or {}
        if not workers and not self._has_warned:
            stderr.print("No worker has answered yet. `veracity worker` starts one.")
        self._has_warned = True
        active = {task["id"] for tasks in workers.values() for task in tasks}
        done = [one for one in self.open if one.run_id and self._is_done(one, active)]
        self.open = [one for one in self.open if one not in done]
        return len(done)

    def call_off(self) -> None:
        for one in self.open:
            if one.run_id and not (run := self._run(one)).is_finished:
                self._instance.report_run_failed(run, "The command that sent this run has ended.")

    def _reads(self, one: Sent, other: Sent) -> bool:
        project = self._builder.context.project
        read = {up for x in one.tasks for step in x.step.upstream for up in x.reads(step, project)}
        return not read.isdisjoint(other.tasks)

    def _send(self, one: Sent) -> None:
        keys = {dg.AssetKey(task.step.name) for task in one.tasks}
        job: Any = self._definitions.resolve_implicit_job_def_def_for_assets(keys)
        run_spec = RunSpec.of(self._builder.context, one.tasks)
        run = self._instance.create_run_for_job(
            job.get_subset(asset_selection=keys),
            run_config=QUIET,
            asset_selection=keys,
            tags=self._tags
            | {"dagster/partition": run_spec.partition, RUN_SPEC: run_spec.model_dump_json()},
            job_code_origin=JobPythonOrigin(job.name, ON_A_WORKER),
        )
        one.run_id, one.tries, one.heard_at = run.run_id, one.tries + 1, time.monotonic()
        self._instance.launch_run(run.run_id, None)  # type: ignore[arg-type]  # it needs no workspace

    def _is_done(self, one: Sent, active: set[str]) -> bool:
        run, key = self._run(one), one.tasks[0].partition.key
        if run.is_success:
            self._count(one)
            return True
        if run.is_finished:
            raise VeracityError(f"A worker's run of '{key}' failed: {self._cause(one)}")
        task_id = run.tags[DAGSTER_CELERY_TASK_ID_TAG]
        if task_id in active or self._celery.AsyncResult(task_id).state == "PENDING":
            one.heard_at = time.monotonic()
        elif time.monotonic() - one.heard_at > SILENT_S:
            self._instance.report_run_failed(run, "Its worker stopped answering.")
            if one.tries == TRIES:
                raise VeracityError(
                    f"A run of '{key}' lost its worker {TRIES} times. See their logs."
                )
            stderr.print(f"The worker of '{key}' stopped answering. Another takes over.")
            self._count(one)
            self._send(one)
        return False

    def _count(self, one: Sent) -> None:
        by_name = {task.step.name: task for task in one.tasks}
        for event in self._events(one, dg.DagsterEventType.ASSET_MATERIALIZATION):
            made = event.event_specific_data.materialization
            if tally := tally_in({name: own.value for name, own in made.metadata.items()}):
                self._builder.note(by_name[made.asset_key.path[-1]], tally)

    def _cause(self, one: Sent) -> str:
        kinds = dg.DagsterEventType
        for event in self._events(
            one, kinds.RESOURCE_INIT_FAILURE, kinds.STEP_FAILURE, kinds.RUN_FAILURE
        ):
            if error := event.event_specific_data.error:
                while error.cause:
                    error = error.cause
                return str(error.message).strip().rpartition("VeracityError: ")[2]
        return f"see the run {one.run_id} in `veracity ui`."

    def _events(self, one: Sent, *kinds: dg.DagsterEventType) -> list[Any]:
        return [x.dagster_event for x in self._instance.all_logs(one.run_id, set(kinds))]

    def _run(self, one: Sent) -> dg.DagsterRun:
        run = self._instance.get_run_by_id(one.run_id)
        assert run
        return run
