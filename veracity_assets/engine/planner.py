"""The one plan behind `plan`, `run` and the sensors.

Stale steps are rehearsed in memory on cached answers. So the plan knows which outputs will come
out the same, and it counts the very requests that a run would send.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from veracity_assets.engine.assets import AssetGraph, AssetPartition
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.estimate import Estimate
from veracity_assets.engine.graph import tasks
from veracity_assets.engine.reasons import why_stale
from veracity_assets.engine.step import Task
from veracity_assets.errors import VeracityError
from veracity_assets.models import registry


@dataclass
class Plan:
    stale: dict[Task, str] = field(default_factory=dict)
    """In the order of building, each with its reason."""
    calls: Estimate = field(default_factory=Estimate)
    broken: Task | None = None
    """The task whose input could not be read, where planning stopped. Its reason is the error."""

    def by_asset(self, graph: AssetGraph) -> dict[AssetPartition, str]:
        """Each with its first step's reason, or with one that quotes an edited setting."""
        reasons: dict[AssetPartition, list[str]] = {}
        for task, reason in self.stale.items():
            reasons.setdefault(graph.holding(task), []).append(reason)
        return {
            unit: min(reasons[unit], key=lambda reason: "\u2192" not in reason)
            for unit in graph.needed_by(graph.project.settings.datasets)
            if unit in reasons
        }


def make_plan(
    context: ExecutionContext, datasets: Sequence[str], *, strict: bool = True, whole: bool = True
) -> Plan:
    """Builds no table. If `strict`, an input that cannot be read raises.

    A plan that is not `whole` leaves out the tasks that wait for a model's answer.
    """
    plan = Plan()
    undecided: set[Task] = set()
    jobs = map(context.project.job, context.project.settings.datasets)
    open_calls = {step: count for job in jobs for step, count in job.open_calls.items()}
    try:
        for task in tasks(context.project, datasets):
            waits_for = [up for up in context.upstream(task) if up in undecided]
            if waits_for and not whole:
                undecided.add(task)
                continue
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
    except VeracityError as error:
        if strict:
            raise
        plan.broken, plan.stale[task] = task, str(error)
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


def prepare(context: ExecutionContext, datasets: Sequence[str], *, whole: bool = True) -> None:
    """Find mistakes in the input and missing keys, then fetch lacking models and answers."""
    project, calls = context.project, make_plan(context, datasets, whole=whole).calls
    if context.budget.limits.cache_only:
        return
    if context.budget.limits.max_cost is not None and (unpriced := calls.unpriced(project)):
        raise VeracityError(
            f"--max-cost needs the prices of the judge '{unpriced[0]}'. Give it "
            "input_usd_per_million and output_usd_per_million in veracity.toml; 0 if it is free."
        )
    for name in calls.judges:
        registry.judge(project, name).check_ready()
    context.fetch_models(datasets)
    for name in project.settings.judges:
        registry.judge(project, name).collect(context.cache, calls.certain.keys())
