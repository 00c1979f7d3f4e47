"""Writes the pages that derive from the code. `make docs` runs it; a test holds them current."""

from pathlib import Path

from veracity_assets.graph.steps import STEPS
from veracity_assets.store.call_cache import MODEL_CALLS
from veracity_assets.store.schema import SQL_TYPES, Column, Table

INTRODUCTION = """# Tables

These views of `warehouse/veracity.duckdb` keep their names and columns from release to release.
Query them with `veracity sql`, or with any DuckDB client. The other assets have views in the
schema `stages`, whose shape may change. `make docs` writes this page from the schemas.
"""


def row(column: Column) -> str:
    kind = SQL_TYPES[column.dtype] + ", or null" * column.nullable
    choices = f" One of: {', '.join(column.among)}." if column.among else ""
    return f"| `{column.name}` | {kind} | {column.doc}{choices} |"


def section(table: Table) -> str:
    rows = map(row, table.columns)
    header = ["| column | type | |", "|---|---|---|"]
    return "\n".join([f"## {table.name}", "", table.doc, "", *header, *rows, ""])


def tables_page() -> str:
    tables = dict.fromkeys(table for step in STEPS for table in step.tables if table.public)
    return "\n".join([INTRODUCTION, *map(section, [*tables, MODEL_CALLS])])


if __name__ == "__main__":
    Path(__file__).with_name("tables.md").write_text(tables_page())
