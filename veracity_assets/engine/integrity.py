"""Reading all that a warehouse stores, to find damage. Each check raises, or says what it read."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from veracity_assets.engine.publishing import places, read_publication
from veracity_assets.errors import VeracityError
from veracity_assets.project.jobs import find_job
from veracity_assets.project.project import Project
from veracity_assets.store.call_cache import CallCache
from veracity_assets.store.files import is_intact
from veracity_assets.store.history import History
from veracity_assets.store.snapshots import SnapshotFolder
from veracity_assets.store.warehouse import Warehouse

NAMED = 5


def check_tables(project: Project) -> str:
    warehouse = Warehouse.of(project)
    built = [(x, record.hashes) for x in places(project) if (record := warehouse.pointer(*x))]
    paths = {
        warehouse.file(*place, content_hash)
        for place, hashes in [*built, *read_publication(project, warehouse).items()]
        for content_hash in hashes.values()
    }
    damaged = [f"{path} is damaged or missing." for path in sorted(paths) if not is_intact(path)]
    if warehouse.publication.exists() and not _is_json(warehouse.publication):
        damaged.append(f"{warehouse.publication} is damaged.")
    _raise_any(damaged, "`veracity run` rebuilds tables from the cached answers.")
    return f"{len(paths):,} files are intact."


def check_cache(project: Project) -> str:
    with closing(CallCache.of(project)) as cache:
        cache.check()
    return "It is intact."


def check_snapshots(project: Project) -> str:
    """Each dataset's latest is recomputed. Of the others, the hashes are checked."""
    warehouse = Warehouse.of(project)
    histories = (History(warehouse, name).snapshot_ids for name in project.settings.datasets)
    latest = {ids[0] for ids in histories if ids}
    folders = sorted(warehouse.snapshots.glob("[0-9a-f]*"))
    _raise_any(
        [problem for x in folders for problem in _first_problem(x, x.name in latest)],
        "Restore snapshots from a backup. A dataset's latest can also be deleted, "
        "and `veracity run` then rebuilds it.",
    )
    return f"{len(folders):,} are intact."


def check_run_history(project: Project) -> str:
    home = Warehouse.of(project).dagster_home
    damaged = [f"{path} is damaged." for path in home.rglob("*.db") if not _is_sound(path)]
    _raise_any(damaged, f"Delete {home}, which holds only Dagster's list of runs.")
    return "It is intact."


CHECKS = {
    "warehouse.tables": check_tables,
    "warehouse.cache": check_cache,
    "warehouse.snapshots": check_snapshots,
    "warehouse.dagster": check_run_history,
}


def _first_problem(folder: Path, recompute: bool) -> Iterator[str]:
    try:
        snapshot = SnapshotFolder(folder)
        mismatches = snapshot.audit()[1]
        if recompute and not mismatches:
            job = find_job(snapshot.job)
            mismatches = job.reproduce(job.open_snapshot(folder))
    except VeracityError as error:
        yield str(error)
    else:
        yield from (
            f"{folder} is damaged: {mismatch.problem.rstrip('.')}." for mismatch in mismatches[:1]
        )


def _is_json(path: Path) -> bool:
    try:
        return isinstance(json.loads(path.read_bytes()), list)
    except ValueError:
        return False


def _is_sound(database: Path) -> bool:
    try:
        with closing(sqlite3.connect(database, timeout=30)) as connection:
            return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False


def _raise_any(problems: list[str], remedy: str) -> None:
    if problems:
        more = [f"So are {len(problems) - NAMED:,} more."] * (len(problems) > NAMED)
        raise VeracityError(" ".join([*problems[:NAMED], *more, remedy]))
