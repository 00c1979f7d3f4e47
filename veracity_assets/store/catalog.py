"""`veracity.duckdb`: views over explicit lists of Parquet files.

Even a read-only client blocks a DuckDB writer, so the catalog is disposable. It is built aside
and swapped in, and a client that has the old one open goes on reading the old files.
"""

import glob
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb

from veracity_assets.errors import VeracityError
from veracity_assets.store.files import aside
from veracity_assets.store.schema import SQL_TYPES, Table
from veracity_assets.store.warehouse import Warehouse

INTERNAL = "stages"
"""The schema of the views whose shape may change between releases."""
ENTER = "USE veracity; SET enable_progress_bar = false"
ROOT_COLUMN = "path"
"""A column of this name is stored relative to the records, and shown as an absolute path."""


def publish(warehouse: Warehouse, files: Mapping[Table, Sequence[Path]]) -> None:
    """Make the views show exactly `files`."""
    listing = {
        **location(warehouse),
        "files": sorted(str(p.relative_to(warehouse.root)) for ps in files.values() for p in ps),
        "views": [table.name for table in files],
    }
    if published(warehouse) == listing:
        return
    statements = [
        f"CREATE SCHEMA {INTERNAL}",
        f"CREATE VIEW {INTERNAL}.listing AS SELECT {_literal(json.dumps(listing))} AS listing",
    ]
    for table, paths in files.items():
        view = view_of(table)
        statements.append(f"CREATE VIEW {view} AS {_select(table, paths, warehouse.records)}")
        statements.append(f"COMMENT ON VIEW {view} IS {_literal(table.doc)}")
    with aside(warehouse.catalog) as draft, duckdb.connect(draft) as connection:
        connection.execute(";\n".join(["BEGIN", *statements, "COMMIT", "CHECKPOINT"]))


def location(warehouse: Warehouse) -> dict[str, str]:
    return {"root": str(warehouse.root), "records": str(warehouse.records)}


def view_of(table: Table) -> str:
    return table.name if table.public else f"{INTERNAL}.{table.name}"


def published(warehouse: Warehouse) -> dict[str, Any] | None:
    """What the catalog was built from, or None if there is no usable one."""
    try:
        with connect(warehouse) as connection:
            [(listing,)] = connection.execute(f"FROM {INTERNAL}.listing").fetchall()
    except duckdb.Error:
        return None
    return dict(json.loads(listing))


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
            result = connection.sql(sql)
            return (result.columns, result.fetchall()) if result is not None else ([], [])
    except duckdb.Error as error:
        raise VeracityError(f"The query failed. {error}") from None


def _select(table: Table, paths: Sequence[Path], root: Path) -> str:
    if not paths:
        nulls = ", ".join(f'NULL::{SQL_TYPES[c.dtype]} AS "{c.name}"' for c in table.columns)
        return f"SELECT {nulls} WHERE false"
    absolute = ""
    if ROOT_COLUMN in table.names:
        absolute = f"REPLACE ({_literal(f'{root}/')} || {ROOT_COLUMN} AS {ROOT_COLUMN})"
    listed = ", ".join(_literal(glob.escape(str(path))) for path in paths)
    options = "union_by_name = true, hive_partitioning = false"
    return f"SELECT * {absolute} FROM read_parquet([{listed}], {options})"


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
