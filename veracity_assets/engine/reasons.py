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
    said = (
        _change(name, context.assets.names_by_table.get(name), before, after, name in undecided)
        for name in before | after
        if name in undecided or before.get(name) != after.get(name)
    )
    changes = list(dict.fromkeys(said))
    if record.unanswered:
        changes.append(f"{record.unanswered:,} of its calls went unanswered")
    if task.step.outputs_missing and context.value(task.step.outputs_missing, task):
        changes.append("its files are gone")
    more = [f"and {len(changes) - SHOWN:,} more"] if len(changes) > SHOWN else []
    # A setting that the user edited says more than the tables that followed from it.
    changes.sort(key=lambda change: "\u2192" not in change)
    return "; ".join(changes[:SHOWN] + more) or None


def _change(
    name: str, asset: str | None, before: Fingerprint, after: Fingerprint, is_undecided: bool
) -> str:
    """`asset` is the one that holds the table of this name, if there is such a table."""
    if is_undecided:
        return f"{asset} may change"
    if name not in before or name not in after:
        return f"{name} is {'new' if name in after else 'gone'}"
    if after[name].startswith("#"):
        return f"{asset or name} changed"
    return f"{name}: {before[name]} \u2192 {after[name]}"
