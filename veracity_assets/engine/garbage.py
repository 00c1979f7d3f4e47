"""Deleting table files that nothing points to. Snapshots and paid answers are never touched."""

import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from veracity_assets.engine.publishing import places, read_publication
from veracity_assets.project.project import Project
from veracity_assets.store import catalog
from veracity_assets.store.files import UNFINISHED, remove, size
from veracity_assets.store.formats import POINTER
from veracity_assets.store.warehouse import Warehouse


def collect_garbage(project: Project, grace: timedelta, *, dry_run: bool) -> dict[Path, int]:
    """What was deleted, with its bytes. `grace` spares files that a query may still be reading.

    It writes nothing, so it works on a full disk.
    """
    warehouse = Warehouse.of(project)
    if not warehouse.tables.exists():
        return {}
    with warehouse.locked(), warehouse.publishing:
        keep = _in_use(project, warehouse)
        cutoff = time.time() - grace.total_seconds()
        files = [*warehouse.tables.glob("*/*/*"), *warehouse.indexes.glob("*")]
        old = [path for path in files if path not in keep and path.stat().st_mtime <= cutoff]
        homes = [warehouse.root, warehouse.snapshots, *warehouse.tables.glob("*/*")]
        old += [path for home in homes for path in home.glob(f"{UNFINISHED}*")]
        sizes = {path: size(path) for path in old}
        if not dry_run:
            for path in sizes:
                remove(path)
                with suppress(OSError):
                    path.parent.rmdir()
    return sizes


def _in_use(project: Project, warehouse: Warehouse) -> set[Path]:
    keep = catalog.listed_files(warehouse, catalog.listing_of(warehouse))
    for place, hashes in read_publication(project, warehouse).items():
        keep |= {warehouse.file(*place, content_hash) for content_hash in hashes.values()}
    for place in places(project):
        if record := warehouse.pointer(*place):
            keep |= {warehouse.folder(*place) / POINTER, *warehouse.files(*place, record).values()}
    return keep
