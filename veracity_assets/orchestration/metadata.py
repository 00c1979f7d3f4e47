"""What Dagster's UI shows of a table: its description, columns, row count and first rows."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import dagster as dg
import polars as pl

from veracity_assets.engine.step import Step
from veracity_assets.jobs.verify.reports.evaluation.plots import (
    reliability_plot,
    risk_coverage_plot,
)
from veracity_assets.jobs.verify.reports.evaluation.tables import (
    CALIBRATION,
    CUTS,
    RELIABILITY_DIAGRAM,
    RISK_COVERAGE,
)
from veracity_assets.models.calls import Spent, Tally
from veracity_assets.store.batches import height
from veracity_assets.store.schema import SQL_TYPES, Table

PREVIEW_ROWS = 5
PREVIEW_CHARS = 120
SHOWN_WHOLE = {("setting",), CALIBRATION.key}


def description(step: Step) -> str:
    main, *others = step.tables
    return "\n\n".join([main.doc, *(f"Also `{table.name}`. {table.doc}" for table in others)])


def column_schema(table: Table) -> dg.TableSchema:
    return dg.TableSchema(
        [
            dg.TableColumn(c.name, SQL_TYPES[c.dtype], c.doc, dg.TableColumnConstraints(c.nullable))
            for c in table.columns
        ]
    )


def of_output(
    frames: Mapping[Table, pl.LazyFrame], tally: Tally | None, files: Mapping[str, Path]
) -> dict[str, Any]:
    """`tally` is None where nothing had to be recomputed."""
    (main, frame), *others = frames.items()
    return {
        "dagster/row_count": (count := height(frame)),
        "preview": _preview(frame if main.key in SHOWN_WHOLE else frame.head(PREVIEW_ROWS)),
        "file": dg.MetadataValue.path(files[main.name]),
        "recomputed": tally is not None,
        "model_calls": tally.model_calls if tally else 0,
        "cached_calls": tally.cached_calls if tally else 0,
        **(
            {"spent": {call: list(x) for call, x in tally.spent.items()}}
            if tally and tally.spent
            else {}
        ),
        **({"unanswered": dict(tally.unanswered)} if tally and tally.unanswered else {}),
        **{f"{table.name} rows": height(other) for table, other in others},
        **(_of_calibration(frames) if main is CALIBRATION and count else {}),
    }


def tally_in(shown: Mapping[str, Any]) -> Tally | None:
    """Of a worker's output, from the values that `of_output` gave Dagster."""
    spent = {call: Spent(*own) for call, own in shown.get("spent", {}).items()}
    counts = shown["model_calls"], shown["cached_calls"]
    return Tally(*counts, spent, Counter(shown.get("unanswered"))) if shown["recomputed"] else None


def _of_calibration(frames: Mapping[Table, pl.LazyFrame]) -> dict[str, Any]:
    """Dagster plots each number from run to run, which shows drift."""
    plots = {
        "reliability diagram": reliability_plot(frames[RELIABILITY_DIAGRAM].collect()),
        "risk against coverage": risk_coverage_plot(frames[RISK_COVERAGE].collect()),
    }
    images = (
        f"![{name}](data:image/svg+xml;base64,{b64encode(svg.encode()).decode()})"
        for name, svg in plots.items()
    )
    figures = dict(frames[CALIBRATION].select("figure", "value").drop_nulls().collect().rows())
    return {
        "plots": dg.MetadataValue.md(" ".join(images)),
        "cuts": _preview(frames[CUTS]),
    } | figures


def _preview(frame: pl.LazyFrame) -> dg.TableMetadataValue:
    """A table rather than Markdown, so that a document's text is shown as text."""
    shown = frame.select(pl.exclude(pl.Binary)).collect()
    return dg.MetadataValue.table(
        [dg.TableRecord({k: _cell(v) for k, v in row.items()}) for row in shown.to_dicts()],
        dg.TableSchema([dg.TableColumn(name) for name in shown.columns]),
    )


def _cell(value: object) -> str | int | float | None:
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return round(value, 4)
    text = str(value)
    return text if len(text) <= PREVIEW_CHARS else f"{text[:PREVIEW_CHARS]}\u2026"
