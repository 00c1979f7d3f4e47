"""A dataset made up on the spot, run through its job's steps. Only the models' answers are kept."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from veracity_assets.graph.bench import Bench, tasks
from veracity_assets.graph.reasons import why_stale
from veracity_assets.graph.running import prepare
from veracity_assets.graph.step import Input, Task
from veracity_assets.graph.steps import phase
from veracity_assets.models.budget import Limits
from veracity_assets.models.calls import Tally
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Settings
from veracity_assets.project.validation import validate
from veracity_assets.store.call_cache import CallCache
from veracity_assets.store.warehouse import Warehouse


class Computed(NamedTuple):
    bench: Bench
    last: Task
    tally: Tally

    def value(self, wanted: Input) -> Any:
        return self.bench.value(wanted, self.last)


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
    lent = project.settings if project else Settings()
    own = {"collections": {**lent.collections, **collections}, "datasets": {name: dataset}}
    settings = validate(Settings, dict(lent) | own, name)
    temporary = Project(project.root if project else scratch, settings)
    temporary.submissions = temporary.reviews = scratch / "logs"
    warehouse = Warehouse.of(temporary)
    usual = user_cache_path("veracity") / "calls.sqlite"
    with closing(CallCache.of(project) if project else CallCache(usual)) as cache:
        bench, tally = Bench(temporary, warehouse, cache, limits), Tally()
        prepare(bench, [name])
        *_, last = every = tasks(temporary, [name])
        for task in every:
            if phase(task.step) < phase(last.step) and why_stale(bench, task):
                bench.drafts[task] = bench.compute(task)
                tally.add(bench.drafts[task].tally)
        yield Computed(bench, last, tally)
