"""Publishing: recording which tables make up each dataset's last finished run.

A run moves a partition's pointer as soon as it has built it. Readers go by `published.json`, which
takes a dataset's pointers only once all of them are up to date.
"""

import json
from collections.abc import Iterable, Sequence

from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.document_steps import corpus, search_index, sections
from veracity_assets.engine.graph import tasks
from veracity_assets.engine.planner import first_stale
from veracity_assets.engine.step import Task
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest
from veracity_assets.project.project import Project
from veracity_assets.store.call_cache import MODEL_CALLS
from veracity_assets.store.content import InMemory
from veracity_assets.store.files import write_whole
from veracity_assets.store.formats import WAREHOUSE_FORMAT
from veracity_assets.store.warehouse import Record, Warehouse

Place = tuple[str, str]
"""An asset, and one of its partitions."""
Publication = dict[Place, dict[str, str]]
"""The content hash of each published table."""

LEDGER = (MODEL_CALLS.name, "all")
OF_COLLECTIONS = {step.name for step in (corpus, sections, search_index)}


def owner_of(place: Place) -> str:
    """Its table in `veracity.toml`, such as `datasets.demo`."""
    kind = "collections" if place[0] in OF_COLLECTIONS else "datasets"
    return LEDGER[0] if place == LEDGER else f"{kind}.{place[1].partition('.')[0]}"


def places(project: Project) -> list[Place]:
    """Every asset and partition that the project's settings call for."""
    return [LEDGER, *(task.place for task in tasks(project, project.settings.datasets))]


def read_publication(project: Project, warehouse: Warehouse) -> Publication:
    """Of the datasets and collections that the settings still have."""
    try:
        rows = json.loads(warehouse.publication.read_bytes())
        stated = {(asset, partition): dict(hashes) for asset, partition, hashes in rows}
    except (FileNotFoundError, ValueError, TypeError):
        # Format 1 published whatever was built. Otherwise the next run publishes afresh.
        stated = _built(warehouse, places(project)) if warehouse.format == 1 else {}
    owners = set(map(owner_of, places(project)))
    return {place: hashes for place, hashes in stated.items() if owner_of(place) in owners}


def write_publication(warehouse: Warehouse, publication: Publication) -> None:
    content = json.dumps([[*place, publication[place]] for place in sorted(publication)]).encode()
    if not warehouse.publication.exists() or warehouse.publication.read_bytes() != content:
        write_whole(warehouse.publication, content)


def upgrade(project: Project, warehouse: Warehouse) -> None:
    """Call this while writing to the warehouse, before any pointer moves."""
    if warehouse.format < WAREHOUSE_FORMAT:
        write_publication(warehouse, read_publication(project, warehouse))
        warehouse.write_format()


def publish(context: ExecutionContext, *ahead: Task) -> list[str]:
    """Publish each dataset that has been finished since it last was, and say which those are.

    A collection goes with its datasets. It goes alone only if none of them has results, or if its
    task is among those to publish `ahead` of them. Call this while writing to the warehouse.
    """
    project, warehouse = context.project, context.warehouse
    publication, finished = read_publication(project, warehouse), []
    for name in project.settings.datasets:
        needed = tasks(project, [name])
        mine = (x for x in needed if x.step.scope == "collection" or x.partition.owner == name)
        built = _built(warehouse, (task.place for task in mine))
        if not built.items() <= publication.items() and _is_current(context, needed):
            others = {k: v for k, v in publication.items() if owner_of(k) != f"datasets.{name}"}
            publication = others | built
            finished.append(name)
    owners = set(map(owner_of, publication))
    with_results = [x for x in project.settings.datasets if f"datasets.{x}" in owners]
    taken = {task.partition for task in tasks(project, with_results)}
    alone = [x for x in tasks(project, project.settings.datasets) if x.partition not in taken]
    collections = (x.place for x in (*alone, *ahead) if x.partition.scope == "collection")
    write_publication(warehouse, publication | _built(warehouse, collections))
    publish_ledger(context)
    return finished


def publish_ledger(context: ExecutionContext) -> None:
    """What was spent is shown even if its run did not finish."""
    warehouse, fingerprint = context.warehouse, {"ledger": f"#{digest(context.cache.ledger_end())}"}
    exported = warehouse.record(*LEDGER)
    if not exported or exported.fingerprint != fingerprint:
        ledger = InMemory(context.cache.ledger())
        record = Record(fingerprint, {MODEL_CALLS.name: ledger.hash})
        warehouse.write(*LEDGER, {MODEL_CALLS.name: ledger}, record)
    others = read_publication(context.project, warehouse)
    write_publication(warehouse, others | _built(warehouse, [LEDGER]))


def _built(warehouse: Warehouse, wanted: Iterable[Place]) -> Publication:
    return {place: record.hashes for place in wanted if (record := warehouse.pointer(*place))}


def _is_current(context: ExecutionContext, owned: Sequence[Task]) -> bool:
    try:
        return not first_stale(context, owned)
    except VeracityError:  # one dataset's broken input holds no other back
        return False
