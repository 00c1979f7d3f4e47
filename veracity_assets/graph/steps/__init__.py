"""The graph: every step, with what it reads."""

from collections.abc import Iterable
from graphlib import TopologicalSorter

from veracity_assets.graph.partitions import Partition, partitions
from veracity_assets.graph.step import Step
from veracity_assets.graph.steps import grounding, results, worksheets
from veracity_assets.project.project import Project


def _in_order(*last: Step) -> list[Step]:
    """Collections, then a dataset's settings, then its shards, then what sums them up."""
    upstream: dict[Step, list[Step]] = {}
    waiting = list(last)
    for step in waiting:
        if step not in upstream:
            upstream[step] = step.upstream
            waiting += step.upstream
    order = TopologicalSorter(upstream).static_order()
    return sorted(order, key=lambda step: (step.scope != "collection", phase(step)))


def phase(step: Step) -> int:
    return 1 if step.scope == "shard" else 2 if step.scope == "dataset" and step.upstream else 0


def partitions_of(step: Step, project: Project, datasets: Iterable[str]) -> list[Partition]:
    """Those that these datasets need. A dataset needs only the steps of its own job."""
    own = [name for name in datasets if step in JOBS[project.dataset(name).job]]
    return partitions(project, step.scope, own)


JOBS = {
    "verify": _in_order(results.snapshots, results.calibration),
    "ground": _in_order(grounding.served_units, grounding.ground_snapshots),
    "worksheet": _in_order(
        worksheets.worksheet_rows, worksheets.gold_rows, worksheets.worksheet_snapshots
    ),
}
STEPS = list(dict.fromkeys(step for steps in JOBS.values() for step in steps))
TABLE_NAMES = {table.name for step in STEPS for table in step.tables}
OPEN_CALLS = {
    results.verdicts: results.OPEN_CALLS,
    grounding.text_units: grounding.OPEN_CALLS,
    worksheets.worksheet_rows: worksheets.OPEN_CALLS,
}
"""At these steps, a plan counts the calls that hang on answers not yet had."""
