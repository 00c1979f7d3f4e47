"""A run for reviewers' decisions and for submissions, which nobody planned or watches."""

from veracity_assets.engine.builder import Builder
from veracity_assets.engine.config import REVIEWS
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.graph import all_tables, tasks
from veracity_assets.engine.inputs import SUBMITTED
from veracity_assets.errors import VeracityError
from veracity_assets.models.budget import Limits
from veracity_assets.orchestration import running
from veracity_assets.progress import stderr
from veracity_assets.project.project import Project


def catch_up(project: Project, dataset: str) -> Builder | None:
    """None if other edits are waiting, which are not a visitor's to pay for or publish."""
    execution = ExecutionContext.of(project)
    with execution.warehouse.writing():
        try:
            changed = _changed(execution, dataset)
        except VeracityError as error:
            stderr.print(str(error))
            return None
        # A table changes only after a setting or an input does, which is judged itself.
        if changed - {REVIEWS, SUBMITTED, *all_tables()}:
            return None
        is_free = not project.job(dataset).reviews_call_models
        is_free &= not project.submission_log(dataset).exists()
        limits = Limits(cache_only=is_free)
        return running.run(
            ExecutionContext(project, execution.warehouse, execution.cache, limits), [dataset]
        )


def _changed(execution: ExecutionContext, dataset: str) -> set[str]:
    """The names of the facts that differ from those of the last build."""
    changed = set()
    for task in tasks(execution.project, [dataset]):
        record = execution.warehouse.record(*task.place)
        before, after = record.fingerprint if record else {}, execution.fingerprint(task)
        if not {REVIEWS, "needed"} <= before.keys() | after.keys():  # the log turned it on or off
            changed |= {name for name, _ in before.items() ^ after.items()}
    return changed
