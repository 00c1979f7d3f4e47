"""Dagster's home in the warehouse. Its runs are kept there, or in the cluster's Postgres."""

import os
import shutil
from pathlib import Path

import dagster as dg

from veracity_assets.project.project import Project
from veracity_assets.project.shipped import SHIPPED
from veracity_assets.store.files import atomic_write, write_whole
from veracity_assets.store.warehouse import Warehouse

CONFIG = "dagster.yaml"
URL_VARIABLE = "VERACITY_DAGSTER_POSTGRES_URL"
IN_POSTGRES = f"storage: {{postgres: {{postgres_url: {{env: {URL_VARIABLE}}}}}}}\n"


def dagster_home(project: Project) -> Path:
    home, usual = Warehouse.of(project).dagster_home, SHIPPED / "starter" / CONFIG
    if variable := project.settings.cluster.postgres_url_env:
        from veracity_assets.store.postgres import postgres_url

        os.environ[URL_VARIABLE] = postgres_url(variable, "+psycopg2")
        if not (config := home.with_name("dagster-postgres") / CONFIG).exists():
            write_whole(config, usual.read_bytes() + IN_POSTGRES.encode())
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
