"""Why a partition is stale, in words."""

from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.step import Fingerprint, Task

SHOWN = 3


def why_stale(
    context: ExecutionContext, task: Task, undecided: frozenset[str] = frozenset()
) -> str | None:
    """None if it is up to date. `undecided` names inputs that wait for a model's answers."""
    record = context.warehouse.record(*task.place)
    if record is None:
        was_built = context.warehouse.pointer(*task.place)
        return "one of its files is missing or damaged" if was_built else "never built"
    before, after = record.fingerprint, context.fingerprint(task)
    if before.get("needed") != after.get("needed"):
        return "it was turned " + ("off" if "needed" in after else "on")
    changes = [
        f"{name} may change" if name in undecided else _change(name, before, after)
        for name in before | after
        if name in undecided or before.get(name) != after.get(name)
    ]
    if record.unanswered:
        changes.append(f"{record.unanswered:,} of its calls went unanswered")
    if task.step.outputs_missing and context.value(task.step.outputs_missing, task):
        changes.append("its files are gone")
    more = [f"and {len(changes) - SHOWN:,} more"] if len(changes) > SHOWN else []
    # A setting that the user edited says more than the tables that followed from it.
    changes.sort(key=lambda change: "\u2192" not in change)
    return "; ".join(changes[:SHOWN] + more) or None


def _change(name: str, before: Fingerprint, after: Fingerprint) -> str:
    if name not in before or name not in after:
        return f"{name} is {'new' if name in after else 'gone'}"
    if after[name].startswith("#"):
        return f"{name} changed"
    return f"{name}: {before[name]} \u2192 {after[name]}"
