"""`veracity.duckdb`: views over explicit lists of Parquet files.

Even a read-only client blocks a DuckDB writer, so the catalog is disposable. It is built aside
and swapped in, and a client that has the old one open goes on reading the old files.
"""

import glob
import hashlib
import json
import os
import shutil
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb

from veracity_assets.errors import VeracityError
from veracity_assets.hashing import text_digest
from veracity_assets.store.files import atomic_write, write_whole
from veracity_assets.store.schema import Table, sql_type
from veracity_assets.store.warehouse import Warehouse

INTERNAL = "stages"
"""The schema of the views whose shape may change between releases."""
ENTER = "USE veracity; SET enable_progress_bar = false"
LISTING = f"{INTERNAL}.listing"
FILES, HISTORY_FILES, VIEWS = "files", "history_files", "views"
READING_COPIES, COPIES_KEPT_S = ".catalogs", 60
ROOT_COLUMN = "path"
"""A column of this name is stored relative to the records, and shown as an absolute path."""


def build(
    warehouse: Warehouse,
    files: Mapping[Table, Sequence[Path]],
    histories: Mapping[Table, Sequence[Path]],
    about: Mapping[str, object],
) -> None:
    """Make the views show exactly these files. `about` is kept in the catalog's listing."""
    listing = dict(about)
    for part, by_table in {FILES: files, HISTORY_FILES: histories}.items():
        paths = {path for table_files in by_table.values() for path in table_files}
        listing[part] = sorted(path.relative_to(warehouse.root).as_posix() for path in paths)
    previous = listing_of(warehouse)
    for path in listed_files(warehouse, previous) - listed_files(warehouse, listing):
        with suppress(OSError):
            os.utime(path)  # `gc` counts its grace period from here
    selects = {table: _select(table, paths, warehouse.records) for table, paths in files.items()}
    selects |= {table: _select_history(table, paths) for table, paths in histories.items()}
    views = {view_of(table): _definition(table, select) for table, select in selects.items()}
    listing[VIEWS] = digests = {view: text_digest(sql)[:16] for view, sql in views.items()}
    # Defining a view opens its files, so those that stay the same are copied.
    kept = previous[VIEWS] if previous.get(VIEWS, {}).keys() == views.keys() else {}
    statements = [
        f"CREATE SCHEMA IF NOT EXISTS {INTERNAL}",
        f"CREATE OR REPLACE VIEW {LISTING} AS SELECT {_literal(json.dumps(listing))} AS listing",
        *(sql for view, sql in views.items() if kept.get(view) != digests[view]),
    ]
    with atomic_write(warehouse.catalog) as draft:
        if kept:
            shutil.copyfile(warehouse.catalog, draft)
        with duckdb.connect(draft) as connection:
            connection.execute(";\n".join(["BEGIN", *statements, "COMMIT", "CHECKPOINT"]))


def _definition(table: Table, select: str) -> str:
    view, doc = view_of(table), _literal(table.doc)
    return f"CREATE OR REPLACE VIEW {view} AS {select};\nCOMMENT ON VIEW {view} IS {doc}"


def view_of(table: Table) -> str:
    return table.name if table.public else f"{INTERNAL}.{table.name}"


def listing_of(warehouse: Warehouse) -> dict[str, Any]:
    """What the catalog was built from. Empty if there is no usable one."""
    try:
        with connect(warehouse) as connection:
            return listing_in(connection)
    except duckdb.Error:
        return {}


def listing_in(connection: duckdb.DuckDBPyConnection) -> dict[str, Any]:
    [(listing,)] = connection.execute(f"FROM {LISTING}").fetchall()
    return dict(json.loads(listing))


def listed_files(
    warehouse: Warehouse, listing: Mapping[str, Any], parts: Iterable[str] = (FILES, HISTORY_FILES)
) -> set[Path]:
    return {warehouse.root / name for part in parts for name in listing.get(part, ())}


def connect(warehouse: Warehouse) -> duckdb.DuckDBPyConnection:
    """Attach rather than open: DuckDB would reuse this process's handle on a replaced file."""
    path = _reading_copy(warehouse.catalog) if sys.platform == "win32" else warehouse.catalog
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute(f"ATTACH {_literal(str(path))} AS veracity (READ_ONLY)")
    connection.execute(ENTER)
    return connection


def _reading_copy(catalog: Path) -> Path:
    """Windows cannot replace a file that is open, and a server keeps its catalog open."""
    if not catalog.exists():
        return catalog
    content, folder = catalog.read_bytes(), catalog.with_name(READING_COPIES)
    copy = folder / f"{hashlib.sha256(content).hexdigest()[:32]}.duckdb"
    if not copy.exists():
        for earlier in folder.glob("*.duckdb"):
            with suppress(OSError):  # it is still open
                if time.time() - earlier.stat().st_mtime > COPIES_KEPT_S:
                    earlier.unlink()
        with suppress(PermissionError):  # another reader was quicker, or none may write here
            write_whole(copy, content)
    return copy if copy.exists() else catalog


def query(warehouse: Warehouse, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The column names and rows of a user's query."""
    try:
        with connect(warehouse) as connection:
            require_whole(listing_in(connection)["damaged"].values())
            result = connection.sql(sql)
            return (result.columns, result.fetchall()) if result is not None else ([], [])
    except duckdb.Error as error:
        raise VeracityError(f"The query failed. {error}") from None


def require_whole(damage: Iterable[str]) -> None:
    """The views lack a dataset or collection with a damaged file, so no answer may rest on them."""
    if problem := next(iter(damage), None):
        raise VeracityError(problem)


def _select(table: Table, paths: Sequence[Path], root: Path) -> str:
    """A column that is newer than the files is null."""
    nulls = ", ".join(f'NULL::{sql_type(c.dtype)} AS "{c.name}"' for c in table.columns)
    declared = f"SELECT {nulls} WHERE false"
    if not paths:
        return declared
    absolute = ""
    if ROOT_COLUMN in table.names:
        absolute = f"REPLACE ({_literal(f'{root.as_posix()}/')} || {ROOT_COLUMN} AS {ROOT_COLUMN})"
    options = "union_by_name = true, hive_partitioning = false"
    stored = f"SELECT * {absolute} FROM read_parquet({_listed(paths)}, {options})"
    return f"{declared} UNION ALL BY NAME {stored}"


def _select_history(table: Table, paths: Sequence[Path]) -> str:
    """The files have one schema, so DuckDB opens only the first to create the view."""
    if not paths:
        return _select(table, paths, Path())
    names = ", ".join(f'"{name}"' for name in table.names)
    return f"""
        SELECT {names} FROM read_parquet({_listed(paths)}, hive_partitioning = false)
        JOIN (SELECT dataset, snapshot_id, created_at AS published_at, age FROM snapshots)
        USING (snapshot_id)
    """


def _listed(paths: Sequence[Path]) -> str:
    return f"[{', '.join(_literal(glob.escape(path.as_posix())) for path in paths)}]"


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
