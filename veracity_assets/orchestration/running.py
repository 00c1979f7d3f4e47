"""Building what is stale: for `veracity run`, and unattended, for decisions and submissions."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from veracity_assets.engine import turns
from veracity_assets.engine.builder import Builder
from veracity_assets.engine.config import REVIEWS
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.graph import all_tables, tasks
from veracity_assets.engine.inputs import SUBMITTED
from veracity_assets.engine.planner import make_plan, prepare
from veracity_assets.errors import VeracityError
from veracity_assets.importing import without_collection
from veracity_assets.models.budget import Limits
from veracity_assets.models.locking import write_lock
from veracity_assets.progress import stderr
from veracity_assets.project.project import Project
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
    if not execution.project.settings.cluster.is_shared:
        return _run(execution, datasets, on_workers)
    with _taking_a_turn(execution, datasets):  # the plan needs what other machines have built
        return _run(execution, datasets, on_workers)


def _taking_a_turn(
    execution: ExecutionContext, datasets: Sequence[str]
) -> AbstractContextManager[None]:
    project = execution.project
    locks = turns.running(project, datasets) + turns.building(project, datasets)
    return turns.writing(execution, locks)


def _run(execution: ExecutionContext, datasets: Sequence[str], on_workers: bool) -> Builder:
    prepare(execution, datasets)
    builder, project = Builder(execution), execution.project
    with builder.writing():
        write_lock(project, datasets)
        for name in project.refreshing:
            History(execution.warehouse, name).count_a_refresh()
        project.refreshing = ()
        # Planned again, because another run may have come between. Rehearsals are not repeated.
        is_stale = bool(make_plan(execution, datasets).stale)
        if is_stale and on_workers:
            from veracity_assets.orchestration import dispatch

            dispatch.execute(builder, datasets)
        if (is_stale and not on_workers) or any(project.dataset(x).gates.are_set for x in datasets):
            with without_collection():
                from veracity_assets.orchestration import runner

            runner.execute(builder, datasets)
    return builder


def catch_up(project: Project, dataset: str) -> Builder | None:
    """A run for reviewers' decisions and for submissions, which nobody planned or watches.

    None if other edits are waiting, which are not a visitor's to pay for or publish. Datasets that
    read this one are built with it, unless such edits wait for them.
    """
    execution = ExecutionContext.of(project)
    readers = [x for x in project.settings.datasets if dataset in project.with_upstream([x])]
    with _taking_a_turn(execution, readers):
        if dataset not in (ready := [x for x in readers if _has_no_other_edits(execution, x)]):
            return None
        is_free = not any(project.job(name).reviews_call_models for name in ready)
        is_free &= not project.submission_log(dataset).exists()
        limits = Limits(cache_only=is_free)
        return run(ExecutionContext(project, execution.warehouse, execution.cache, limits), ready)


def _has_no_other_edits(execution: ExecutionContext, dataset: str) -> bool:
    try:
        # A table changes only after a setting or an input does, which is judged itself.
        return not _changed(execution, dataset) - {REVIEWS, SUBMITTED, *all_tables()}
    except VeracityError as error:
        stderr.print(str(error))
        return False


def _changed(execution: ExecutionContext, dataset: str) -> set[str]:
    """The names of the facts that differ from those of the last build."""
    changed = set()
    for task in tasks(execution.project, [dataset]):
        record = execution.warehouse.record(*task.place)
        before, after = record.fingerprint if record else {}, execution.fingerprint(task)
        if not {REVIEWS, "needed"} <= before.keys() | after.keys():  # the log turned it on or off
            changed |= {name for name, _ in before.items() ^ after.items()}
    return changed
