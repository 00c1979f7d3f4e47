"""`sql`."""

import json
import sys
from typing import Annotated

import typer

from veracity_assets.cli.options import AsJson, ProjectFolder
from veracity_assets.cli.output import note, print_json, print_table, printable
from veracity_assets.engine.views import queryable
from veracity_assets.project.project import Project
from veracity_assets.store import catalog

ROWS_SHOWN = 200
CELL_CHARS = 300
ESCAPES = str.maketrans({"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"})


def sql(
    query: Annotated[str, typer.Argument(help="A DuckDB query; `SHOW TABLES` lists the views.")],
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Query the results with SQL. Piped output has every row, with tabs between fields."""
    columns, rows = catalog.query(queryable(Project.load(project), query), query)
    if as_json:
        records = json.dumps([dict(zip(columns, row, strict=True)) for row in rows], default=_plain)
        print_json(json.loads(records, parse_constant=str))  # JSON has no NaN or Infinity
        return
    if not sys.stdout.isatty():
        for row in [columns, *rows] if columns else ():
            print("\t".join(map(_field, row)))
        return
    print_table(columns, (map(_cell, row) for row in rows[:ROWS_SHOWN]))
    if len(rows) > ROWS_SHOWN:
        note(f"These are the first {ROWS_SHOWN} of {len(rows):,} rows; --json prints them all.")


def _plain(value: object) -> object:
    """DuckDB's decimals stay numbers; its dates, intervals and blobs become text."""
    return float(value) if hasattr(value, "__float__") else str(value)


def _field(value: object) -> str:
    return "" if value is None else printable(str(value).translate(ESCAPES))


def _cell(value: object) -> str:
    text = "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
    return text if len(text) <= CELL_CHARS else f"{text[:CELL_CHARS]}\u2026"
