"""Running a plan through Dagster, in this process."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import dagster as dg

from veracity_assets.graph.builder import Builder
from veracity_assets.graph.orchestration.definitions import build_definitions
from veracity_assets.graph.orchestration.marking import QUIET
from veracity_assets.graph.step import Task
from veracity_assets.project.shipped import SHIPPED
from veracity_assets.store.files import aside
from veracity_assets.store.warehouse import Warehouse

FROM_COMMAND = {"veracity/command": "run"}


def dagster_home(warehouse: Warehouse) -> Path:
    """Made aside: Dagster cannot open a home whose databases were left half made."""
    home = warehouse.dagster_home
    if not (home / "dagster.yaml").exists():
        with aside(home) as draft:
            draft.mkdir()
            shutil.copyfile(SHIPPED / "starter" / "dagster.yaml", draft / "dagster.yaml")
            with dg.DagsterInstance.from_config(str(draft)) as instance:
                instance.get_runs(limit=1)
                instance.get_asset_keys()
                instance.all_instigator_state()
            shutil.rmtree(home, ignore_errors=True)
    return home


def execute(builder: Builder, runs: Sequence[Sequence[Task]]) -> None:
    """Call this while writing to the warehouse."""
    bench = builder.bench
    assets = list(build_definitions(bench.project).assets or ())
    with dg.DagsterInstance.from_config(str(dagster_home(bench.warehouse))) as instance:
        unfinished = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED]
        for killed in instance.get_runs(dg.RunsFilter(statuses=unfinished, tags=FROM_COMMAND)):
            instance.report_run_failed(killed, "The command that started this run was stopped.")
        for run in runs:
            try:
                dg.materialize(
                    assets,  # type: ignore[arg-type]
                    selection=[task.step.name for task in run],
                    partition_key=run[0].partition.key,
                    instance=instance,
                    resources={"builder": dg.ResourceDefinition.hardcoded_resource(builder)},
                    run_config=QUIET,
                    tags=FROM_COMMAND,
                )
            except dg.DagsterExecutionInterruptedError:
                raise KeyboardInterrupt from None
