"""The one plan behind `plan`, `run` and the sensors.

Stale steps are rehearsed in memory on cached answers. So the plan knows which outputs will come
out the same, and it counts the very requests that a run would send.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.estimate import Estimate
from veracity_assets.engine.graph import tasks
from veracity_assets.engine.reasons import why_stale
from veracity_assets.engine.step import Task
from veracity_assets.project.jobs import all_jobs


@dataclass
class Plan:
    stale: dict[Task, str] = field(default_factory=dict)
    """In the order of building, each with its reason."""
    calls: Estimate = field(default_factory=Estimate)


def make_plan(context: ExecutionContext, datasets: Sequence[str]) -> Plan:
    """Raises if an input cannot be read. Builds no table."""
    plan = Plan()
    undecided: set[Task] = set()
    open_calls = {step: count for job in all_jobs() for step, count in job.open_calls.items()}
    try:
        for task in tasks(context.project, datasets):
            waits_for = [up for up in context.upstream(task) if up in undecided]
            tables = frozenset(table.name for up in waits_for for table in up.step.tables)
            if not (reason := why_stale(context, task, tables)):
                continue
            plan.stale[task] = reason
            if task.step.outputs_missing:
                undecided.add(task)
                continue
            output = context.drafts[task] = context.rehearse(task)
            plan.calls.certain |= output.tally.wanted
            if waits_for or output.tally.unanswered:
                undecided.add(task)
                if task.step in open_calls:
                    plan.calls.open.append(context.value(open_calls[task.step], task))
    finally:
        context.drafts.clear()
    return plan


def first_stale(context: ExecutionContext, among: Sequence[Task]) -> tuple[Task, str] | None:
    """A quick test that computes nothing. Unanswered calls alone do not count."""
    for task in among:
        record = context.warehouse.record(*task.place)
        if record is None or record.fingerprint != context.fingerprint(task):
            return task, why_stale(context, task) or ""
    return None
