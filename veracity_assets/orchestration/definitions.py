"""A project's Dagster definitions."""

from collections.abc import Iterator
from pathlib import Path

import dagster as dg

from veracity_assets.engine import departures
from veracity_assets.engine.builder import Builder
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.graph import all_steps, tasks
from veracity_assets.engine.planner import first_stale
from veracity_assets.orchestration.assets import RESOURCE, Naming, asset_for, partitions_by_key
from veracity_assets.orchestration.marking import marking_sensor
from veracity_assets.orchestration.rebuilding import rebuilding_sensor
from veracity_assets.orchestration.run_spec import RUN_SPEC, RunSpec
from veracity_assets.project.project import Project


def build_definitions(project: Project, naming: Naming | None = None) -> dg.Definitions:
    """Only the list of partitions is fixed here. Every run and tick reads the project anew.

    With `naming` they are to be merged into a team's own, which keeps its executor.
    """
    own = naming or Naming()
    return dg.Definitions(
        assets=assets_of(project, own),
        sensors=[marking_sensor(project, own), rebuilding_sensor(project, own)],
        resources={RESOURCE: _builder(project.root)},
        executor=None if naming else dg.in_process_executor,
    )


def assets_of(project: Project, naming: Naming) -> list[dg.AssetsDefinition]:
    return [
        asset_for(step, project, naming) for step in all_steps() if partitions_by_key(project, step)
    ]


def _builder(root: Path) -> dg.ResourceDefinition:
    @dg.resource(
        description="Holds the warehouse's lock for a run, then publishes what is finished."
    )
    def builder(context: dg.InitResourceContext) -> Iterator[Builder]:
        assert context.run and context.instance and context.log
        if run_spec := context.run.tags.get(RUN_SPEC):
            from veracity_assets.orchestration.workers import stopping_with_its_run

            with (
                RunSpec.model_validate_json(run_spec).taken_on(root) as own,
                stopping_with_its_run(context.instance, context.run.run_id, own.context.budget),
            ):
                yield own
            return
        with (own := Builder(ExecutionContext.of(Project.load(root)))).writing():
            yield own
        for line in (x for one in own.departed.items() for x in departures.in_words(*one)):
            context.log.warning(line)
        for name in {task.partition.owner for task in own.built if task.step.scope != "collection"}:
            if stale := first_stale(own.context, tasks(own.context.project, [name])):
                asset, partition = stale[0].place
                context.log.warning(
                    f"'{name}' is published once {asset} [{partition}] is built too."
                )

    return builder
