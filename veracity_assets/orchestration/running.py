"""`veracity run`: build what is stale."""

from collections.abc import Sequence
from pathlib import Path

from veracity_assets.engine.builder import Builder
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.planner import make_plan
from veracity_assets.engine.preparing import prepare
from veracity_assets.errors import VeracityError
from veracity_assets.models.locking import write_lock
from veracity_assets.store import catalog
from veracity_assets.store.history import History


def _require_its_past(execution: ExecutionContext) -> None:
    """A changed setting must not have everything paid for again."""
    cache = execution.warehouse.call_cache
    then = catalog.listing_of(execution.warehouse).get("records")
    if then and not cache.exists() and Path(then, cache.name).exists():
        raise VeracityError(
            f"The records are in {then}, and the settings now look in {cache.parent}. "
            f"Move or copy them there; or to start afresh, delete {execution.warehouse.catalog}."
        )


def run(
    execution: ExecutionContext, datasets: Sequence[str], *, on_workers: bool = False
) -> Builder:
    """Bad input and a model that cannot be had stop this before anything is written."""
    _require_its_past(execution)
    if execution.warehouse.bucket:
        with execution.warehouse.writing():
            pass  # this fetches what other machines have built
    prepare(execution, datasets)
    builder, project = Builder(execution), execution.project
    with builder.writing():
        write_lock(project, datasets)
        for name in project.refreshing:
            History(execution.warehouse, name).count_a_refresh()
        project.refreshing = ()
        # Planned again, because another run may have come between. Rehearsals are not repeated.
        if make_plan(execution, datasets).stale:
            if on_workers:
                from veracity_assets.orchestration.dispatch import execute
            else:
                from veracity_assets.orchestration.runner import execute
            execute(builder, datasets)
    return builder
