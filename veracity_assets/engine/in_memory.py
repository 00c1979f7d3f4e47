"""A dataset made up on the spot, run through its job's steps. Only the models' answers are kept."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.graph import tasks
from veracity_assets.engine.planner import prepare
from veracity_assets.engine.reasons import why_stale
from veracity_assets.engine.step import Input, Task
from veracity_assets.engine.takedown.sharing import apply_purges_before_reading
from veracity_assets.models import registry
from veracity_assets.models.budget import Limits
from veracity_assets.models.calls import Tally
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Settings
from veracity_assets.project.validation import validate
from veracity_assets.store.call_cache import CallCache
from veracity_assets.store.warehouse import Warehouse


class Computed(NamedTuple):
    context: ExecutionContext
    last: Task
    tally: Tally

    def value(self, wanted: Input) -> Any:
        return self.context.value(wanted, self.last)


@contextmanager
def computed(
    name: str,
    dataset: Mapping[str, object],
    collections: Mapping[str, object],
    project: Project | None,
    scratch: Path,
    limits: Limits | None = None,
) -> Iterator[Computed]:
    """A project lends its judges, prompts, rubrics and cache. `scratch` stands in for none."""
    if project:
        apply_purges_before_reading(project)
    lent = project.settings if project else Settings()
    stated = {"collections": {**lent.collections, **collections}, "datasets": {name: dataset}}
    settings = validate(Settings, dict(lent) | stated, name)
    temporary = Project(project.root if project else scratch, settings)
    temporary.submissions = temporary.reviews = scratch / "logs"
    warehouse = Warehouse.of(temporary)
    usual = user_cache_path("veracity") / "calls.sqlite"
    with closing(CallCache.of(project) if project else CallCache(usual)) as cache:
        context, tally = ExecutionContext(temporary, warehouse, cache, limits), Tally()
        # Only a service has a key or a price that later steps could turn out to lack.
        prepare(context, [name], whole=not registry.is_all_local(temporary))
        *_, last = every = tasks(temporary, [name])
        for task in every:
            if task.step.phase < last.step.phase and why_stale(context, task):
                context.drafts[task] = context.compute(task)
                tally.add(context.drafts[task].tally)
        yield Computed(context, last, tally)
