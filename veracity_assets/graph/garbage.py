"""Deleting table files that nothing points to. Snapshots and paid answers are never touched."""

import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from veracity_assets.graph.bench import Bench
from veracity_assets.graph.publishing import places, publish
from veracity_assets.store import catalog
from veracity_assets.store.files import UNFINISHED, remove, size
from veracity_assets.store.formats import POINTER
from veracity_assets.store.warehouse import Warehouse


def collect_garbage(bench: Bench, grace: timedelta, *, dry_run: bool) -> dict[Path, int]:
    """What was deleted, with its bytes. `grace` spares files that a query may still be reading."""
    warehouse = bench.warehouse
    if not warehouse.tables.exists():
        return {}
    with warehouse.writing():
        if not dry_run:
            publish(bench)
        keep = _in_use(warehouse, places(bench.project))
        cutoff = time.time() - grace.total_seconds()
        old = [
            path
            for path in warehouse.tables.glob("*/*/*")
            if path not in keep and path.stat().st_mtime <= cutoff
        ]
        old += [path for path in warehouse.indexes.glob("*") if path.stat().st_mtime <= cutoff]
        homes = [warehouse.root, warehouse.snapshots, *warehouse.tables.glob("*/*")]
        old += [path for home in homes for path in home.glob(f"{UNFINISHED}*")]
        sizes = {path: size(path) for path in old}
        if not dry_run:
            for path in sizes:
                remove(path)
                with suppress(OSError):
                    path.parent.rmdir()
    return sizes


def _in_use(warehouse: Warehouse, wanted: list[tuple[str, str]]) -> set[Path]:
    keep = {warehouse.root / name for name in (catalog.published(warehouse) or {}).get("files", ())}
    for place in wanted:
        if record := warehouse.record(*place):
            keep |= {warehouse.folder(*place) / POINTER, *warehouse.files(*place, record).values()}
    return keep
