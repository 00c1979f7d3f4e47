"""Printing a `verify` dataset's evaluation, with its plots."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from veracity_assets.cli.output import counted, print_table, say
from veracity_assets.jobs.verify.reports.evaluation.report import DRIFTING
from veracity_assets.jobs.verify.reports.evaluation.tables import FIGURES

BAR_CELLS = 30
CURVE_ROWS = 8

Row = dict[str, Any]


def print_evaluation(report: Row) -> None:
    claims = counted(report["n"], "labelled claim")
    say(f"{report['dataset']}: {claims}, snapshot {report['snapshot_id']}\n", "bold")
    print_table(
        ("figure", "value", "95% interval", ""),
        (
            (
                name,
                _cell(report[name]),
                " to ".join(map(_cell, report["intervals"].get(name, ()))),
                doc,
            )
            for name, doc in FIGURES.items()
            if name in report and (report[name] is not None or not name.startswith("baseline"))
        ),
    )
    answers = [*report["confusion"], *(["incomplete"] if report["incomplete"] else [])]
    confusion = [
        {"label": gold, **row, "F1": report["f1"][gold]}
        for gold, row in report["confusion"].items()
    ]
    _section("Verdicts by label", confusion, "label", *answers, "F1")

    diagram = [
        row | {"": _bar(row["accuracy"], row["confidence"])}
        for row in report["reliability_diagram"]
    ]
    title = "Reliability: a bar is the share that is right, and | the confidence"
    _section(title, diagram, "confidence", "n", "accuracy", "")
    curve = report["risk_coverage"]
    shown = curve[:: -(len(curve) // CURVE_ROWS + 1)][::-1]
    points = [row | {"": _bar(row["risk"])} for row in shown]
    _section("Risk against coverage", points, "confidence", "coverage", "risk", "")
    _section("Cuts", report["cuts"], "cut", "group", "n", "accuracy", "confidence", "macro_f1")
    _section("Agreement", report["judge_pairs"], "judge", "other", "n", "agreement", "kappa")
    if len(report["drift"]) > 1:
        title = "Drift, the latest first; blank where the labelled claims were others"
        _section(title, report["drift"], "snapshot_id", *DRIFTING)


def _section(title: str, rows: Sequence[Row], *columns: str) -> None:
    if rows:
        say(f"\n{title}", "bold")
        print_table(columns, ((_cell(row[name]) for name in columns) for row in rows))


def _bar(share: float, mark: float | None = None) -> Text:
    cells = ["\u2588" if at < round(share * BAR_CELLS) else "\u00b7" for at in range(BAR_CELLS)]
    if mark is not None:
        cells[min(BAR_CELLS - 1, round(mark * BAR_CELLS))] = "|"
    return Text("".join(cells), "cyan")


def _cell(value: Any) -> Any:
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else value
