"""A run for reviewers' decisions and for submissions, which nobody planned or watches."""

from veracity_assets.errors import VeracityError
from veracity_assets.graph import running
from veracity_assets.graph.bench import Bench, tasks
from veracity_assets.graph.builder import Builder
from veracity_assets.graph.inputs import SUBMITTED
from veracity_assets.graph.sources import REVIEWS
from veracity_assets.graph.steps import TABLE_NAMES
from veracity_assets.graph.steps.corrections import corrections
from veracity_assets.models.budget import Limits
from veracity_assets.progress import stderr
from veracity_assets.project.project import Project

EXPECTED = {REVIEWS, SUBMITTED, *TABLE_NAMES}
"""A table changes only after some setting or input does, and that is judged where it is read."""


def catch_up(project: Project, dataset: str) -> Builder | None:
    """None if other edits are waiting, which are not a visitor's to pay for or publish."""
    bench = Bench.of(project)
    with bench.warehouse.writing():
        try:
            changed = _changed(bench, dataset)
        except VeracityError as error:
            stderr.print(str(error))
            return None
        if changed - EXPECTED:
            return None
        # An editor's correction calls no model. A unit's corrected evidence has to be judged.
        is_free = project.dataset(dataset).job != "ground"
        is_free &= not project.submission_log(dataset).exists()
        limits = Limits(cache_only=is_free)
        return running.run(Bench(project, bench.warehouse, bench.cache, limits), [dataset])


def _changed(bench: Bench, dataset: str) -> set[str]:
    """The names of the facts that differ from those of the last build."""
    changed = set()
    for task in tasks(bench.project, [dataset]):
        record = bench.warehouse.record(*task.place)
        if task.step is not corrections:  # the log turns it on
            before, after = record.fingerprint if record else {}, bench.fingerprint(task)
            changed |= {name for name, _ in before.items() ^ after.items()}
    return changed
