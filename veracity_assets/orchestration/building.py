"""Building an asset's partition, and telling Dagster what came of it."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import dagster as dg

from veracity_assets.engine.assets import AssetPartition
from veracity_assets.engine.builder import Builder
from veracity_assets.hashing import digest
from veracity_assets.orchestration import checks, metadata
from veracity_assets.orchestration.naming import Naming


def result_of(builder: Builder, unit: AssetPartition, naming: Naming) -> dg.MaterializeResult[Any]:
    execution, key = builder.context, naming.key(unit.asset)
    frames = {
        table: execution.scan(task, table.name) for task in unit.tasks for table in task.step.tables
    }
    hashes = [record.hashes for task in unit.tasks if (record := execution.record(task))]
    return dg.MaterializeResult(
        asset_key=key,
        # An output that came out the same keeps its version, so nothing after it goes stale.
        data_version=dg.DataVersion(digest(hashes)[:32]),
        metadata=metadata.of_output(builder, unit, frames),
        check_results=list(checks.results(unit.asset, key, frames)),
    )


def build_stale(
    builder: Builder, units: Iterable[AssetPartition], naming: Naming, in_run: Collection[str] = ()
) -> Iterator[dg.AssetMaterialization | dg.AssetCheckEvaluation]:
    """Build those that are stale, which may be of any partitions, and give the events for them.

    What follows a rebuilt asset is reported too, or Dagster would show it as out of sync.
    """
    reported: set[AssetPartition] = set()
    for unit in units:
        tallies = [builder.build(task, in_run) for task in unit.tasks]
        if not any(tallies) and reported.isdisjoint(_read_by(builder, unit)):
            continue
        reported.add(unit)
        result, key = result_of(builder, unit, naming), naming.key(unit.asset)
        yield dg.AssetMaterialization(key, metadata=result.metadata, partition=unit.partition.key)
        for check in result.check_results:
            yield dg.AssetCheckEvaluation(
                asset_key=key,
                check_name=check.check_name or "",
                passed=check.passed,
                description=check.description,
                partition=unit.partition.key,
            )


def _read_by(builder: Builder, unit: AssetPartition) -> Iterator[AssetPartition]:
    project, graph = builder.context.project, builder.context.assets
    for task in unit.tasks:
        for step in task.step.upstream:
            yield from map(graph.holding, task.reads(step, project))
