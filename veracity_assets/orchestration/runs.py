"""Cutting a plan into Dagster runs, each of one partition."""

from collections.abc import Sequence
from itertools import groupby

from veracity_assets.engine.graph import tasks
from veracity_assets.engine.planner import Plan
from veracity_assets.engine.step import Task
from veracity_assets.project.project import Project


def runs_for(plan: Plan, project: Project, datasets: Sequence[str]) -> list[list[Task]]:
    """What directly follows a stale task runs too, if only to tell Dagster that it stands."""

    def selected(task: Task) -> bool:
        upstream = (up for step in task.step.upstream for up in task.reads(step, project))
        return task in plan.stale or any(up in plan.stale for up in upstream)

    sharded = any(dataset.shards > 1 for dataset in project.settings.datasets.values())

    def partition(task: Task) -> tuple[object, ...]:
        scope = task.partition.scope
        return scope if sharded else scope == "collection", task.partition.key

    chosen = filter(selected, tasks(project, datasets))
    return [list(run) for _, run in groupby(chosen, key=partition)]
