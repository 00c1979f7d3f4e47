"""`veracity.duckdb`: views over explicit lists of Parquet files.

Even a read-only client blocks a DuckDB writer, so the catalog is disposable. It is built aside
and swapped in, and a client that has the old one open goes on reading the old files.
"""

import glob
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb

from veracity_assets.errors import VeracityError
from veracity_assets.store.files import atomic_write
from veracity_assets.store.schema import Table, sql_type
from veracity_assets.store.warehouse import Warehouse

INTERNAL = "stages"
"""The schema of the views whose shape may change between releases."""
ENTER = "USE veracity; SET enable_progress_bar = false"
ROOT_COLUMN = "path"
"""A column of this name is stored relative to the records, and shown as an absolute path."""


def build(
    warehouse: Warehouse, files: Mapping[Table, Sequence[Path]], about: Mapping[str, object]
) -> None:
    """Make the views show exactly `files`. `about` is kept in the catalog's listing."""
    paths = {path for table_files in files.values() for path in table_files}
    for replaced in listed_files(warehouse, listing_of(warehouse)) - paths:
        with suppress(OSError):
            os.utime(replaced)  # `gc` counts its grace period from here
    listing = {**about, "files": sorted(str(x.relative_to(warehouse.root)) for x in paths)}
    statements = [
        f"CREATE SCHEMA {INTERNAL}",
        f"CREATE VIEW {INTERNAL}.listing AS SELECT {_literal(json.dumps(listing))} AS listing",
    ]
    for table, table_files in files.items():
        view = view_of(table)
        statements.append(f"CREATE VIEW {view} AS {_select(table, table_files, warehouse.records)}")
        statements.append(f"COMMENT ON VIEW {view} IS {_literal(table.doc)}")
    with atomic_write(warehouse.catalog) as draft, duckdb.connect(draft) as connection:
        connection.execute(";\n".join(["BEGIN", *statements, "COMMIT", "CHECKPOINT"]))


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
    [(listing,)] = connection.execute(f"FROM {INTERNAL}.listing").fetchall()
    return dict(json.loads(listing))


def listed_files(warehouse: Warehouse, listing: Mapping[str, Any]) -> set[Path]:
    return {warehouse.root / name for name in listing.get("files", ())}


def connect(warehouse: Warehouse) -> duckdb.DuckDBPyConnection:
    """Attach rather than open: DuckDB would reuse this process's handle on a replaced file."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute(f"ATTACH {_literal(str(warehouse.catalog))} AS veracity (READ_ONLY)")
    connection.execute(ENTER)
    return connection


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
        absolute = f"REPLACE ({_literal(f'{root}/')} || {ROOT_COLUMN} AS {ROOT_COLUMN})"
    listed = ", ".join(_literal(glob.escape(str(path))) for path in paths)
    options = "union_by_name = true, hive_partitioning = false"
    stored = f"SELECT * {absolute} FROM read_parquet([{listed}], {options})"
    return f"{declared} UNION ALL BY NAME {stored}"


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
