"""Asset checks: those of a table's schema, and whether a partition is up to date."""

import warnings
from collections.abc import Iterator, Mapping

import dagster as dg
import polars as pl

from veracity_assets.engine.step import Step
from veracity_assets.store.schema import Table
from veracity_assets.store.warehouse import Record

UP_TO_DATE = "up_to_date"
OF_TABLES = {
    "schema": "Every declared column is there, with its type.",
    "keys": "No two rows have the same key.",
    "ranges": "Every value is within its column's range, and present where it must be.",
}
VALID = {"valid": "Its columns, keys and values are as declared."}
"""One check for a table that is not public: Dagster spends longer on a check than a step does."""


def specs(
    step: Step, key: dg.AssetKey, partitions: dg.PartitionsDefinition
) -> list[dg.AssetCheckSpec]:
    described = {UP_TO_DATE: "Fails, with the reason, while `veracity plan` lists the partition."}
    # Partitioned checks are a preview feature of the Dagster release that is pinned.
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
        return [
            dg.AssetCheckSpec(name, asset=key, description=doc, partitions_def=partitions)
            for name, doc in (described | _table_checks(step)).items()
        ]


def results(
    step: Step, frames: Mapping[Table, pl.LazyFrame], record: Record
) -> Iterator[dg.AssetCheckResult]:
    problems = [(table, table.problems(frame)) for table, frame in frames.items()]
    found = {
        check: [
            f"{table.name}: {one}"
            for table, own in problems
            for part in (OF_TABLES if check in VALID else [check])
            for one in own[part]
        ]
        for check in _table_checks(step)
    }
    found[UP_TO_DATE] = (
        [f"{record.unanswered:,} calls went unanswered"] if record.unanswered else []
    )
    for check, wrong in found.items():
        yield dg.AssetCheckResult(
            check_name=check, passed=not wrong, description="; ".join(wrong) or None
        )


def _table_checks(step: Step) -> dict[str, str]:
    """Settings were validated as they were read."""
    if step.tables[0].key == ("setting",):
        return {}
    return OF_TABLES if any(table.public for table in step.tables) else VALID
