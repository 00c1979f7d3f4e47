"""The models that a project's settings name, resolved to exact revisions."""

from collections.abc import Sequence

from veracity_assets.models import hub
from veracity_assets.models.local import LocalModel
from veracity_assets.project.project import Project
from veracity_assets.project.validation import Strict


class LocalJudge(Strict):
    directness: LocalModel
    direction: LocalModel


class Panel(Strict):
    judges: dict[str, LocalJudge]


class Writer(Strict):
    """The judge that turns claims into trees and queries."""

    languages: tuple[str, ...]


class Searchers(Strict):
    embedder: LocalModel
    reranker: LocalModel


def embedder(project: Project) -> LocalModel:
    search = project.settings.search
    return LocalModel.find("embed", search.embedding_model, search.dtype, project.root)


def searchers(project: Project) -> Searchers:
    search = project.settings.search
    reranker = LocalModel.find("relevance", search.reranker, search.dtype, project.root)
    return Searchers(embedder=embedder(project), reranker=reranker)


def panel(project: Project, dataset: str) -> Panel:
    judges = {}
    for name in sorted(project.dataset(dataset).judges):
        own = project.settings.judges[name]
        judges[name] = LocalJudge(
            directness=LocalModel.find("relevance", own.directness_model, own.dtype, project.root),
            direction=LocalModel.find("entailment", own.model, own.dtype, project.root),
        )
    return Panel(judges=judges)


def writer(project: Project, dataset: str) -> Writer:
    first = project.dataset(dataset).judges[0]
    return Writer(languages=project.settings.judges[first].languages)


def missing(project: Project, datasets: Sequence[str]) -> list[str]:
    """The models that search and these datasets' judges need, and this machine lacks."""
    judges = [judge for name in datasets for judge in panel(project, name).judges.values()]
    models = [model for group in [searchers(project), *judges] for _, model in group]
    return list(dict.fromkeys(model.name for model in models if model.folder is None))


def download(names: Sequence[str]) -> None:
    for name in names:
        hub.download(name)
