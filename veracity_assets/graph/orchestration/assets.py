"""One Dagster asset per step."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from veracity_assets.graph.builder import Builder
from veracity_assets.graph.orchestration import checks, metadata
from veracity_assets.graph.partitions import Partition, Scope, feeding, partitions
from veracity_assets.graph.step import Step, Task
from veracity_assets.hashing import digest
from veracity_assets.models import lineup
from veracity_assets.project.project import Project


def partitions_by_key(project: Project, scope: Scope) -> dict[str, Partition]:
    return {one.key: one for one in partitions(project, scope, project.settings.datasets)}


def partitions_def(project: Project, scope: Scope) -> dg.StaticPartitionsDefinition:
    return dg.StaticPartitionsDefinition(list(partitions_by_key(project, scope)))


def asset_for(step: Step, project: Project) -> dg.AssetsDefinition:
    own_partitions = partitions_def(project, step.scope)

    @dg.asset(
        name=step.name,
        group_name=step.group,
        description=metadata.description(step),
        metadata={"dagster/column_schema": metadata.column_schema(step.tables[0])},
        kinds={"parquet", "duckdb"} if step.tables[0].public else set(),
        code_version=step.code_version,
        partitions_def=own_partitions,
        deps=[_dependency(step, upstream, project) for upstream in step.upstream],
        check_specs=checks.specs(step, own_partitions),
        required_resource_keys={"builder"},
    )
    def materialize(context: dg.AssetExecutionContext) -> Iterator[Any]:
        builder: Builder = context.resources.builder
        bench = builder.bench
        partition = partitions_by_key(bench.project, step.scope).get(context.partition_key)
        if partition is None:
            raise dg.Failure("veracity.toml no longer has this partition. Reload the definitions.")
        datasets = [] if step.scope == "collection" else [partition.owner]
        if missing := lineup.missing(bench.project, datasets):
            lineup.download(missing)
            bench.reread()
        task = Task(step, partition)
        tally = builder.build(task, {node.name for node in context.job_def.nodes})
        record = bench.record(task)
        assert record
        frames = {table: bench.rows(task, table.name) for table in step.tables}
        yield dg.MaterializeResult(
            # An output that came out the same keeps its version, so nothing after it goes stale.
            data_version=dg.DataVersion(digest(record.hashes)[:32]),
            metadata=metadata.of_output(frames, tally, bench.warehouse.files(*task.place, record)),
            check_results=[
                result
                for result in checks.results(step, frames, record)
                if dg.AssetCheckKey(context.asset_key, result.check_name or "")
                in context.selected_asset_check_keys
            ],
        )

    return materialize


def _dependency(step: Step, upstream: Step, project: Project) -> dg.AssetDep:
    """Static mappings let Dagster mark exactly the partitions that depend on one another."""
    if step.scope == upstream.scope or _alike(step.scope, upstream.scope, project):
        return dg.AssetDep(upstream.name)
    fed: dict[str, list[str]] = {key: [] for key in partitions_by_key(project, upstream.scope)}
    for key, partition in partitions_by_key(project, step.scope).items():
        for source in feeding(project, partition, upstream.scope):
            fed[source.key].append(key)
    return dg.AssetDep(upstream.name, partition_mapping=dg.StaticPartitionMapping(fed))


def _alike(one: Scope, other: Scope, project: Project) -> bool:
    """While no dataset is sharded, a dataset and its one shard are the same partition."""
    unsharded = all(dataset.shards == 1 for dataset in project.settings.datasets.values())
    return unsharded and "collection" not in (one, other)
