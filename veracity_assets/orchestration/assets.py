"""One Dagster asset per step."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import dagster as dg

from veracity_assets.engine.builder import Builder
from veracity_assets.engine.graph import all_steps, partitions_of
from veracity_assets.engine.partitions import Partition, feeding
from veracity_assets.engine.step import Step, Task
from veracity_assets.hashing import digest
from veracity_assets.models.locking import write_lock
from veracity_assets.orchestration import checks, metadata
from veracity_assets.project.project import Project

RESOURCE = "veracity"


@dataclass(frozen=True)
class Naming:
    """How the assets stand among a team's own."""

    prefix: str | None = None
    after: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """By a step's name, the team's assets that write what it reads."""

    def key(self, step: Step) -> dg.AssetKey:
        return dg.AssetKey([*filter(None, [self.prefix]), step.name])


def partitions_by_key(project: Project, step: Step) -> dict[str, Partition]:
    return {one.key: one for one in partitions_of(step, project, project.settings.datasets)}


def asset_for(step: Step, project: Project, naming: Naming) -> dg.AssetsDefinition:
    own_partitions = dg.StaticPartitionsDefinition(list(partitions_by_key(project, step)))

    @dg.asset(
        key=naming.key(step),
        group_name=step.group,
        description=metadata.description(step),
        metadata={"dagster/column_schema": metadata.column_schema(step.tables[0])},
        kinds={"parquet", "duckdb"} if step.tables[0].public else set(),
        code_version=step.code_version,
        partitions_def=own_partitions,
        deps=[
            *(
                dg.AssetDep(naming.key(up), partition_mapping=_mapping(step, up, project))
                for up in step.upstream
                if partitions_by_key(project, up)
            ),
            *naming.after.get(step.name, ()),
        ],
        check_specs=checks.specs(step, naming.key(step), own_partitions),
        required_resource_keys={RESOURCE},
    )
    def materialize(context: dg.AssetExecutionContext) -> Iterator[Any]:
        builder: Builder = getattr(context.resources, RESOURCE)
        execution = builder.context
        partition = partitions_by_key(execution.project, step).get(context.partition_key)
        if partition is None:
            raise dg.Failure("veracity.toml no longer has this partition. Reload the definitions.")
        datasets = [] if step.scope == "collection" else [partition.owner]
        execution.fetch_models(datasets)
        write_lock(execution.project, datasets)
        task = Task(step, partition)
        keys = context.job_def.asset_layer.selected_asset_keys
        tally = builder.build(
            task, selected := {x.name for x in all_steps() if naming.key(x) in keys}
        )
        following = context.job_def.asset_layer.get(context.asset_key).child_keys & keys
        if following - set(map(naming.key, all_steps())):  # a team's own asset
            builder.publish_now(task, selected)
        record = execution.record(task)
        assert record
        frames = {table: execution.scan(task, table.name) for table in step.tables}
        yield dg.MaterializeResult(
            # An output that came out the same keeps its version, so nothing after it goes stale.
            data_version=dg.DataVersion(digest(record.hashes)[:32]),
            metadata=metadata.of_output(
                frames, tally, execution.warehouse.files(*task.place, record)
            ),
            check_results=[
                result
                for result in checks.results(step, frames, record)
                if dg.AssetCheckKey(context.asset_key, result.check_name or "")
                in context.selected_asset_check_keys
            ],
        )

    return materialize


def _mapping(step: Step, upstream: Step, project: Project) -> dg.PartitionMapping | None:
    """Static mappings let Dagster mark exactly the partitions that depend on one another."""
    own, theirs = partitions_by_key(project, step), partitions_by_key(project, upstream)
    is_alike = (step.scope == "collection") == (upstream.scope == "collection")
    if is_alike and own.keys() == theirs.keys():
        return None
    fed: dict[str, list[str]] = {key: [] for key in theirs}
    for key, partition in own.items():
        for source in feeding(project, partition, upstream.scope):
            fed[source.key].append(key)
    return dg.StaticPartitionMapping(fed)
