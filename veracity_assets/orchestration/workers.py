"""A Celery worker, and the launcher that sends it runs."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

import dagster as dg
from celery.exceptions import DuplicateTaskNameWarning
from celery.signals import worker_shutting_down
from dagster._core.instance.ref import InstanceRef
from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_execute_job_task
from kombu.exceptions import OperationalError
from redis import RedisError

from veracity_assets.engine.context import ExecutionContext
from veracity_assets.errors import VeracityError
from veracity_assets.models.budget import Budget
from veracity_assets.orchestration.home import dagster_home
from veracity_assets.project.cluster import url_in
from veracity_assets.project.project import Project

QUEUE = "dagster"
WATCH_S = 0.25
INTERRUPTED = Event()
"""Set by Ctrl-C on this worker. Celery alone would let it finish its run."""
A_WEEK_S = 7 * 24 * 3600
CELERY = {
    # Together these keep a worker from holding any run but the one that it is making.
    "task_acks_late": True,
    "worker_prefetch_multiplier": 1,
    # A lost run is sent again by the command that waits for it, and not by Redis.
    "broker_transport_options": {"visibility_timeout": A_WEEK_S},
    # Or Celery logs each line of progress as a warning.
    "worker_redirect_stdouts": False,
}

# Dagster's launcher declares its task again for every run.
warnings.filterwarnings("ignore", category=DuplicateTaskNameWarning)


def work(project: Project, name: str | None) -> None:
    """Until it is stopped. Its models stay loaded from run to run."""
    ExecutionContext.of(project).cache.close()  # a database that is out of reach is named at once
    os.environ.update(DAGSTER_HOME=str(dagster_home(project)), VERACITY_PROJECT=str(project.root))
    url = url_in(project.settings.cluster.redis_url_env or "")
    app = make_app({"broker": url, "backend": url, "config_source": CELERY})
    create_execute_job_task(app)
    worker_shutting_down.connect(_note_ctrl_c)
    options = ["--pool=threads", "--concurrency=1", "--without-mingle", "--without-gossip"]
    app.worker_main(["worker", *options, f"--hostname={name or f'veracity-{os.getpid()}'}@%h"])


def _note_ctrl_c(sig: str, **_: object) -> None:
    if sig == "SIGINT":
        INTERRUPTED.set()


@contextmanager
def stopping_with_its_run(
    instance: dg.DagsterInstance, run_id: str, budget: Budget
) -> Iterator[None]:
    """No signal reaches a worker's thread, so it watches for its run to be called off."""
    has_ended = Event()

    def watch() -> None:
        while not has_ended.wait(WATCH_S):
            run = instance.get_run_by_id(run_id)
            if INTERRUPTED.is_set() or not run or run.status != dg.DagsterRunStatus.STARTED:
                budget.called_off.set()

    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()


@contextmanager
def launching(project: Project) -> Iterator[dg.DagsterInstance]:
    """Only this instance has the launcher, so what is started from the UI stays on its machine."""
    variable = project.settings.cluster.redis_url_env or ""
    url_in(variable)
    config: dict[str, Any] = {name: {"env": variable} for name in ("broker", "backend")}
    launcher = {"module": "dagster_celery.launcher", "class": "CeleryRunLauncher"}
    overrides = {"run_launcher": launcher | {"config": config | {"default_queue": QUEUE}}}
    reference = InstanceRef.from_dir(str(dagster_home(project)), overrides=overrides)
    with dg.DagsterInstance.from_ref(reference) as instance:
        try:
            yield instance
        except (OperationalError, RedisError) as error:
            raise VeracityError(f"Redis at {variable}: {error}") from None
