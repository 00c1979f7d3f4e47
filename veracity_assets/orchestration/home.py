"""Dagster's home in the warehouse. Its runs are kept there, or in the cluster's Postgres."""

import os
import shutil
from pathlib import Path

import dagster as dg
import yaml
from dagster._core.instance import InstanceRef

from veracity_assets.orchestration.event_log import PooledEventLog
from veracity_assets.project.cluster import redis_url
from veracity_assets.project.project import Project
from veracity_assets.project.shipped import SHIPPED
from veracity_assets.store.files import atomic_write, write_whole
from veracity_assets.store.warehouse import Warehouse

CONFIG = "dagster.yaml"
STORAGE_KEYS = {"storage", "event_log_storage"}
URL_VARIABLE = "VERACITY_DAGSTER_POSTGRES_URL"
IN_POSTGRES = {"storage": {"postgres": {"postgres_url": {"env": URL_VARIABLE}}}}


def dagster_home(project: Project) -> Path:
    home, usual = Warehouse.of(project).dagster_home, SHIPPED / "starter" / CONFIG
    if variable := project.settings.cluster.postgres_url_env:
        from veracity_assets.store.database import postgres_url

        os.environ[URL_VARIABLE] = postgres_url(variable, "+psycopg2")
        settings = yaml.safe_load(usual.read_bytes()) | IN_POSTGRES
        if redis := project.settings.cluster.redis_url_env:
            settings |= _on_workers(redis)
            if os.environ.get(redis):  # a run that stays on this machine needs none
                os.environ[redis] = redis_url(redis)
        config = home.with_name("dagster-postgres") / CONFIG
        write_whole(config, yaml.safe_dump(settings).encode())
        return config.parent
    if not (home / CONFIG).exists():
        # Made aside: Dagster cannot open a home whose databases were left half made.
        with atomic_write(home) as draft:
            draft.mkdir()
            shutil.copyfile(usual, draft / CONFIG)
            with dg.DagsterInstance.from_config(str(draft)) as instance:
                instance.get_runs(limit=1)
                instance.get_asset_keys()
                instance.all_instigator_state()
            shutil.rmtree(home, ignore_errors=True)
    return home


def open_instance(project: Project) -> dg.DagsterInstance:
    """Storage that the home's settings name is left as it is."""
    home = dagster_home(project)
    settings = yaml.safe_load((home / CONFIG).read_bytes()) or {}
    pooled = {
        "module": PooledEventLog.__module__,
        "class": PooledEventLog.__name__,
        "config": {"base_dir": str(home / "history" / "runs")},
    }
    overrides = {} if settings.keys() & STORAGE_KEYS else {"event_log_storage": pooled}
    return dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(home), overrides=overrides))


def _on_workers(redis: str) -> dict[str, object]:
    """Runs wait in Celery's queue for a free worker, so none is held back or late in starting."""
    celery = {"broker": {"env": redis}, "backend": {"env": redis}, "default_queue": "dagster"}
    return {
        "run_launcher": {
            "module": "dagster_celery.launcher",
            "class": "CeleryRunLauncher",
            "config": celery,
        },
        "concurrency": {"runs": {"max_concurrent_runs": -1}},
        "run_coordinator": {
            "module": "dagster",
            "class": "QueuedRunCoordinator",
            "config": {"dequeue_interval_seconds": 1},
        },
        "run_monitoring": {"enabled": True, "poll_interval_seconds": 5, "start_timeout_seconds": 0},
        "run_retries": {"enabled": True, "max_retries": 0, "retry_on_asset_or_op_failure": False},
    }
