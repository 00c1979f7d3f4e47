"""The graph: every step, with what it reads."""

from graphlib import TopologicalSorter

from veracity_assets.graph.step import Step
from veracity_assets.graph.steps.results import calibration, snapshots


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


STEPS = _in_order(snapshots, calibration)
