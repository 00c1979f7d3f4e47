"""The `ground` job on chatbots' answers, with default settings.

DATA holds ragtruth/qa.jsonl.gz, summary.jsonl.gz and data2txt.jsonl.gz. Given the same FOLDER
again, it goes on from the answers that are there.
"""

import gzip
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import polars as pl
from harness import arguments, configure, report, report_evaluation, veracity, write_rows

TASKS = ("qa", "summary", "data2txt")
SAMPLE = 150
FIGURES = ("balanced_accuracy", "recall", "precision", "auc", "balanced_accuracy_without_checks")


def sample(data: Path, task: str, *, fitted: bool) -> list[dict]:
    """The 300 answers that the built-in judge was fitted to, or up to 150 of the others."""
    with gzip.open(data / "ragtruth" / f"{task}.jsonl.gz") as lines:
        rest = [json.loads(line) for line in lines]
    draws = []
    for seed in range(3):
        draws.append(random.Random(seed).sample(rest, min(SAMPLE, len(rest))))
        rest = [row for row in rest if row not in draws[-1]]
    return draws[0] + draws[1] if fitted else draws[2]


def share_served(project: Path, dataset: str, rows: list[dict]) -> float:
    """Of the marked hallucinations, those of which any part is served."""
    query = f"SELECT text_id, start_char, end_char FROM served_units WHERE dataset = '{dataset}'"
    served = pl.DataFrame(veracity(project, "sql", query)[0]).rows_by_key("text_id")
    spans = [(row["id"], *span) for row in rows for span in row["unsupported"]]
    hits = [any(a < end and start < b for a, b in served.get(x, ())) for x, start, end in spans]
    return sum(hits) / len(hits)


def measure(data: Path, project: Path, *, fitted: bool) -> None:
    samples = {task: sample(data, task, fitted=fitted) for task in TASKS}
    samples["together"] = [row for rows in samples.values() for row in rows]
    for name, rows in samples.items():
        write_rows(project / f"{name}.jsonl", rows)
    datasets = {name: {"job": "ground", "input": f"{name}.jsonl"} for name in samples}
    configure(project, datasets=datasets | {"whole": datasets["together"] | {"serve": "whole"}})
    for name, rows in samples.items():
        veracity(project, "run", name)
        report_evaluation(name, project, name, FIGURES)
        report({"hallucinations served": share_served(project, name, rows)})
    veracity(project, "run", "whole")
    report({'  with serve = "whole"': share_served(project, "whole", samples["together"])})


def cpu_seconds(checkout: Path, rows: list[dict], project: Path) -> float:
    """Of a whole `run` from an empty cache, by the code in `checkout`."""
    write_rows(project / "answers.jsonl", rows)
    configure(project, datasets={"answers": {"job": "ground", "input": "answers.jsonl"}})
    command = [sys.executable, "-m", "veracity_assets", "run", "--project", project.resolve()]
    process = subprocess.Popen(command, cwd=checkout, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime


def compare(data: Path, project: Path, other: Path) -> None:
    rows = [row for task in TASKS for row in sample(data, task, fitted=False)[:15]]
    ours = cpu_seconds(Path(__file__).parents[1], rows, project / "this") / len(rows)
    theirs = cpu_seconds(other, rows, project / "other") / len(rows)
    report({"cpu_s an answer": ours, "the other's": theirs, "ratio": ours / theirs})


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--fitted", action="store_true", help="the answers that were fitted to")
    parser.add_argument("--against", type=Path, help="only time it, and this other checkout")
    given = parser.parse_args()
    if given.against:
        compare(given.data, given.project, given.against)
    else:
        measure(given.data, given.project, fitted=given.fitted)
