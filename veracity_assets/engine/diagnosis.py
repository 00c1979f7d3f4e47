"""`veracity doctor`: one try at each judge and collection, and a check of what is stored."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from veracity_assets.documents.collection import CollectionFiles
from veracity_assets.engine import integrity
from veracity_assets.errors import VeracityError
from veracity_assets.models import registry
from veracity_assets.models.answer import answer_once
from veracity_assets.models.budget import Budget
from veracity_assets.project.jobs import all_jobs
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Collection
from veracity_assets.search.reach import WebSource
from veracity_assets.search.web.source import Fetched, finder
from veracity_assets.store.call_cache import CallCache

QUERY = "water"


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    detail: str


def diagnose(project: Project) -> Iterator[Finding]:
    settings = project.settings
    used = {name for dataset in settings.datasets.values() for name in dataset.all_judges}
    trials: dict[str, Callable[[], str]] = {
        f"judges.{name}": partial(_judge, project, name)
        for name in settings.judges
        if name != "local" or name in used or len(settings.judges) == 1
    }
    trials["search"] = partial(_search, project)
    for name in settings.collections:
        trials[f"collections.{name}"] = partial(_collection, project, name)
    if project.warehouse.exists():
        trials |= {name: partial(check, project) for name, check in integrity.CHECKS.items()}
    for name, trial in trials.items():
        try:
            yield Finding(name, True, trial())
        except VeracityError as error:
            yield Finding(name, False, str(error))


def _judge(project: Project, name: str) -> str:
    probe = next(job.probe for job in all_jobs() if job.probe)
    return registry.ready(project, name).diagnose(probe)


def _search(project: Project) -> str:
    registry.download(model for _, model in registry.searchers(project))
    return " ".join(model.diagnose() for _, model in registry.searchers(project))


def _collection(project: Project, name: str) -> str:
    settings = project.settings.collections[name]
    if isinstance(settings, Collection):
        files = CollectionFiles.of(project, settings).paths
        return f"{settings.path} has {len(files):,} file{'s' * (len(files) != 1)}."
    source = WebSource.of(project, name, settings.model_copy(update={"retries": 0}))
    answer = answer_once(finder(source, 1, Budget(CallCache.of(project))), QUERY)
    if answer.reply is None:
        raise VeracityError(f"{source.source} at {source.endpoint}: {answer.error}")
    found = "something" if Fetched.model_validate_json(answer.reply).hits else "nothing"
    return f"{source.source} answered, and found {found} for '{QUERY}'."
