"""Pointing the catalog's views at what is built."""

from pathlib import Path

from veracity_assets.errors import VeracityError
from veracity_assets.graph.bench import Bench, tasks
from veracity_assets.graph.steps import STEPS
from veracity_assets.hashing import digest
from veracity_assets.project.project import Project
from veracity_assets.store import catalog
from veracity_assets.store.call_cache import MODEL_CALLS
from veracity_assets.store.content import InMemory
from veracity_assets.store.schema import Table
from veracity_assets.store.warehouse import Record, Warehouse

LEDGER = (MODEL_CALLS.name, "all")


def publish(bench: Bench) -> None:
    """Call this while writing to the warehouse."""
    warehouse = bench.warehouse
    fingerprint = {"ledger": f"#{digest(bench.cache.ledger_end())}"}
    exported = warehouse.record(*LEDGER)
    if not exported or exported.fingerprint != fingerprint:
        ledger = InMemory(bench.cache.ledger())
        record = Record(fingerprint, {MODEL_CALLS.name: ledger.hash})
        warehouse.write(*LEDGER, {MODEL_CALLS.name: ledger}, record)

    tables = {table.name: table for step in STEPS for table in step.tables}
    tables[MODEL_CALLS.name] = MODEL_CALLS
    files: dict[Table, list[Path]] = {table: [] for table in tables.values()}
    for place in places(bench.project):
        if built := warehouse.record(*place):
            for name, path in warehouse.files(*place, built).items():
                if name in tables:
                    files[tables[name]].append(path)
    catalog.publish(warehouse, files)


def places(project: Project) -> list[tuple[str, str]]:
    """Every asset and partition that the project's settings call for."""
    return [LEDGER, *(task.place for task in tasks(project, project.settings.datasets))]


def queryable(project: Project) -> Warehouse:
    """The project's warehouse, with a catalog that works even if the project has moved."""
    warehouse = Warehouse.of(project)
    if not (catalog.published(warehouse) or {}).items() >= catalog.location(warehouse).items():
        if not warehouse.record(*LEDGER):
            raise VeracityError(f"{warehouse.root} holds no results yet. Run `veracity run`.")
        with warehouse.writing():
            publish(Bench.of(project))
    return warehouse
