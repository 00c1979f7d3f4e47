"""Asset checks: those of a table's schema, and whether an asset is up to date."""

import warnings
from collections.abc import Iterator

import dagster as dg

from veracity_assets.documents.document import REJECTED_INPUTS
from veracity_assets.engine.assets import Asset, AssetPartition, Frames
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.reasons import why_stale

UP_TO_DATE = "up_to_date"
READABLE = "readable"
OF_TABLES = {
    "schema": "Every declared column is there, with its type.",
    "keys": "No two rows have the same key.",
    "ranges": "Every value is within its column's range, and present where it must be.",
}
VALID = {"valid": "Its columns, keys and values are as declared."}
"""One check for an internal asset: Dagster takes longer to record a check than to run it."""
SHOWN = 10


def specs(
    asset: Asset, key: dg.AssetKey, partitions: dg.PartitionsDefinition
) -> list[dg.AssetCheckSpec]:
    # Not partitioned: outside a run, Dagster can store a partition's check only once.
    about = "Warns while `veracity plan` lists the asset, and fails if its input cannot be read."
    # Partitioned checks are a preview feature of the Dagster release that is pinned.
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
        return [
            dg.AssetCheckSpec(UP_TO_DATE, asset=key, description=about),
            *(
                dg.AssetCheckSpec(name, asset=key, description=doc, partitions_def=partitions)
                for name, doc in _table_checks(asset).items()
            ),
        ]


def results(asset: Asset, key: dg.AssetKey, frames: Frames) -> Iterator[dg.AssetCheckResult]:
    found: dict[str, list[str]] = {check: [] for check in _table_checks(asset)}
    for table, frame in frames.items() if found else ():
        for check, problems in table.problems(frame).items():
            found[check if check in found else "valid"] += (f"{table.name}: {x}" for x in problems)
    if READABLE in found:
        rejected = frames[REJECTED_INPUTS].select("input", "cause").head(SHOWN).collect()
        found[READABLE] = [f"{name}: {cause}" for name, cause in rejected.rows()]
    for check, problems in found.items():
        yield dg.AssetCheckResult(
            asset_key=key,
            check_name=check,
            passed=not problems,
            description="; ".join(problems) or None,
        )


def up_to_date(
    execution: ExecutionContext, unit: AssetPartition, key: dg.AssetKey
) -> dg.AssetCheckResult:
    """Of a run's own partition. After the run, `mark_stale` reports on all partitions."""
    reason = next(filter(None, (why_stale(execution, task) for task in unit.tasks)), None)
    return dg.AssetCheckResult(
        asset_key=key,
        check_name=UP_TO_DATE,
        passed=not reason,
        description=reason,
        severity=dg.AssetCheckSeverity.WARN,
    )


def _table_checks(asset: Asset) -> dict[str, str]:
    """Settings have none, because they were validated as they were read."""
    if asset.main.is_setting:
        return {}
    if REJECTED_INPUTS in asset.main.tables:
        return OF_TABLES | {READABLE: "No file or row was left out because it cannot be read."}
    return OF_TABLES if any(table.public for table in asset.main.tables) else VALID
