"""A project's Dagster definitions."""

from collections.abc import Iterator
from pathlib import Path

import dagster as dg

from veracity_assets.graph.bench import Bench
from veracity_assets.graph.builder import Builder
from veracity_assets.graph.orchestration.assets import asset_for, partitions_by_key
from veracity_assets.graph.orchestration.marking import marking_sensor
from veracity_assets.graph.orchestration.rebuilding import rebuilding_sensor
from veracity_assets.graph.steps import STEPS
from veracity_assets.project.project import Project


def build_definitions(project: Project) -> dg.Definitions:
    """Only the list of partitions is fixed here. Every run and tick reads the project anew."""
    return dg.Definitions(
        assets=[asset_for(step, project) for step in STEPS if partitions_by_key(project, step)],
        sensors=[marking_sensor(project), rebuilding_sensor(project)],
        resources={"builder": _builder(project.root)},
        executor=dg.in_process_executor,
    )


def _builder(root: Path) -> dg.ResourceDefinition:
    @dg.resource(description="Holds the warehouse's lock for a run, then updates the catalog.")
    def builder() -> Iterator[Builder]:
        own = Builder(Bench.of(Project.load(root)))
        with own.writing():
            yield own

    return builder
