"""A project's Dagster definitions."""

from collections.abc import Iterator
from pathlib import Path

import dagster as dg

from veracity_assets.graph.bench import Bench
from veracity_assets.graph.builder import Builder
from veracity_assets.graph.errands import ERRAND, Errand
from veracity_assets.graph.orchestration.assets import (
    RESOURCE,
    Naming,
    asset_for,
    partitions_by_key,
)
from veracity_assets.graph.orchestration.marking import marking_sensor
from veracity_assets.graph.orchestration.rebuilding import rebuilding_sensor
from veracity_assets.graph.steps import STEPS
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
    return [asset_for(step, project, naming) for step in STEPS if partitions_by_key(project, step)]


def _builder(root: Path) -> dg.ResourceDefinition:
    @dg.resource(description="Holds the warehouse's lock for a run, then updates the catalog.")
    def builder(context: dg.InitResourceContext) -> Iterator[Builder]:
        if context.run and (errand := context.run.tags.get(ERRAND)):
            with Errand.model_validate_json(errand).taken_on(root) as own:
                yield own
        else:
            with (own := Builder(Bench.of(Project.load(root)))).writing():
                yield own

    return builder
