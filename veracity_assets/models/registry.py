"""The judges and models that a project's settings name, resolved to exact revisions."""

from collections.abc import Iterable

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.models import hub
from veracity_assets.models.judge import Judge, Panel
from veracity_assets.models.local import LocalModel
from veracity_assets.project.project import Project
from veracity_assets.project.providers import judge_class
from veracity_assets.project.validation import Strict


class Searchers(Strict):
    embedder: LocalModel
    reranker: LocalModel


def embedder(project: Project) -> LocalModel:
    settings = project.settings.search
    model = LocalModel.of(project, "embed", settings, "embedding_model")
    given = zip((settings.query_prefix, settings.passage_prefix), model.prefixes, strict=True)
    return model.model_copy(update={"prefixes": tuple(y if x is None else x for x, y in given)})


def searchers(project: Project) -> Searchers:
    reranker = LocalModel.of(project, "relevance", project.settings.search, "reranker")
    return Searchers(embedder=embedder(project), reranker=reranker)


def judge(project: Project, name: str) -> Judge:
    if not (settings := project.settings.judges.get(name)):
        raise VeracityError(f"There is no judge '{name}'. {suggest(name, project.settings.judges)}")
    return judge_class(settings.provider)(name, project)


def ready(project: Project, name: str) -> Judge:
    """The judge, with its models downloaded."""
    download(judge(project, name).models)
    return judge(project, name)


def is_all_local(project: Project) -> bool:
    return all(settings.provider == "local" for settings in project.settings.judges.values())


def panel(project: Project, dataset: str) -> Panel:
    return Panel({name: judge(project, name) for name in sorted(project.dataset(dataset).judges)})


def languages(project: Project, dataset: str) -> dict[str, tuple[str, ...]]:
    """By judge, for those that read only some languages."""
    judges = panel(project, dataset).judges
    return {name: judge.languages for name, judge in judges.items() if judge.languages}


def needed(project: Project, datasets: Iterable[str]) -> list[LocalModel]:
    """The models that indexing and these datasets run."""
    of_jobs = (model for name in datasets for model in project.job(name).models(project, name))
    return [embedder(project), *of_jobs]


def download(models: Iterable[LocalModel]) -> bool:
    """Fetch those that this machine lacks. False if it had them all."""
    lacking = {model.name: model.revision for model in models if model.folder is None}
    for name, revision in lacking.items():
        hub.download(name, revision)
    return bool(lacking)
