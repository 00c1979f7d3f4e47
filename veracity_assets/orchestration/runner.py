"""Running a plan through Dagster, in this process."""

import socket
from collections.abc import Sequence

import dagster as dg

from veracity_assets.engine.builder import Builder
from veracity_assets.engine.step import Task
from veracity_assets.orchestration.assets import RESOURCE, Naming
from veracity_assets.orchestration.definitions import assets_of
from veracity_assets.orchestration.home import dagster_home
from veracity_assets.orchestration.marking import QUIET
from veracity_assets.project.project import Project


def execute(builder: Builder, runs: Sequence[Sequence[Task]]) -> None:
    """Call this while writing to the warehouse."""
    project = builder.context.project
    assets = assets_of(project, Naming())
    with dg.DagsterInstance.from_config(str(dagster_home(project))) as instance:
        tags = take_over(instance, project)
        for run in runs:
            try:
                dg.materialize(
                    assets,
                    selection=[task.step.name for task in run],
                    partition_key=run[0].partition.key,
                    instance=instance,
                    resources={RESOURCE: dg.ResourceDefinition.hardcoded_resource(builder)},
                    run_config=QUIET,
                    tags=tags,
                )
            except dg.DagsterExecutionInterruptedError:
                raise KeyboardInterrupt from None


def take_over(instance: dg.DagsterInstance, project: Project) -> dict[str, str]:
    """Close the runs that a killed command left open, and give the tags for this one's."""
    tags = {"veracity/command": "run"}
    if project.settings.cluster.postgres_url_env:
        tags["veracity/from"] = f"{socket.gethostname()}:{project.root}"
    status = dg.DagsterRunStatus
    unfinished = [status.NOT_STARTED, status.STARTING, status.STARTED]
    for killed in instance.get_runs(dg.RunsFilter(statuses=unfinished, tags=tags)):
        instance.report_run_failed(killed, "The command that started this run was stopped.")
    return tags
