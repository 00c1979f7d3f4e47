"""The one plan behind `plan`, `run` and the sensors.

Stale steps are rehearsed in memory on cached answers. So the plan knows which outputs will come
out the same, and it counts the very requests that a run would send.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from veracity_assets.graph.bench import Bench, tasks
from veracity_assets.graph.estimate import Estimate
from veracity_assets.graph.reasons import why_stale
from veracity_assets.graph.step import Task
from veracity_assets.graph.steps import OPEN_CALLS


@dataclass
class Plan:
    stale: dict[Task, str] = field(default_factory=dict)
    """In the order of building, each with its reason."""
    calls: Estimate = field(default_factory=Estimate)


def make_plan(bench: Bench, datasets: Sequence[str]) -> Plan:
    """Raises if an input cannot be read. Builds no table."""
    plan = Plan()
    undecided: set[Task] = set()
    try:
        for task in tasks(bench.project, datasets):
            waits_for = [up for up in bench.upstream(task) if up in undecided]
            tables = frozenset(table.name for up in waits_for for table in up.step.tables)
            if not (reason := why_stale(bench, task, tables)):
                continue
            plan.stale[task] = reason
            if task.step.lost:
                undecided.add(task)
                continue
            output = bench.drafts[task] = bench.rehearse(task)
            plan.calls.certain |= output.tally.wanted
            if waits_for or output.tally.unanswered:
                undecided.add(task)
                if task.step in OPEN_CALLS:
                    plan.calls.open.append(bench.value(OPEN_CALLS[task.step], task))
    finally:
        bench.drafts.clear()
    return plan


def first_stale(bench: Bench, among: Sequence[Task]) -> tuple[Task, str] | None:
    """A quick test that computes nothing. Unanswered calls alone do not count."""
    for task in among:
        record = bench.warehouse.record(*task.place)
        if record is None or record.fingerprint != bench.fingerprint(task):
            return task, why_stale(bench, task) or ""
    return None
