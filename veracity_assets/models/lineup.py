"""The models that a project's settings name, resolved to exact revisions."""

from collections.abc import Sequence

from veracity_assets.models import hub
from veracity_assets.models.chat.model import ChatModel
from veracity_assets.models.local import LocalModel
from veracity_assets.project.project import Project
from veracity_assets.project.services import ChatJudgeSettings
from veracity_assets.project.validation import Strict


class LocalJudge(Strict):
    directness: LocalModel
    direction: LocalModel


Judge = LocalJudge | ChatModel


class Panel(Strict):
    judges: dict[str, Judge]

    @property
    def chat(self) -> dict[str, ChatModel]:
        return {name: one for name, one in self.judges.items() if isinstance(one, ChatModel)}


class Writer(Strict):
    """The judge that writes trees, queries and roots, so that all judges see the same pools."""

    chat: ChatModel | None
    """None for the built-in judge, which writes no text."""
    languages: tuple[str, ...] | None
    """What leaves may be written in. None where only chat models will read them."""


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


def judge(project: Project, name: str) -> Judge:
    own = project.settings.judges[name]
    if isinstance(own, ChatJudgeSettings):
        return ChatModel.of(name, own)
    return LocalJudge(
        directness=LocalModel.find("relevance", own.directness_model, own.dtype, project.root),
        direction=LocalModel.find("entailment", own.model, own.dtype, project.root),
    )


def panel(project: Project, dataset: str) -> Panel:
    names = sorted(project.dataset(dataset).judges)
    return Panel(judges={name: judge(project, name) for name in names})


def writer(project: Project, dataset: str) -> Writer:
    own = project.dataset(dataset)
    name = own.writer or own.judges[0]
    settings = project.settings.judges[name]
    everyone = [project.settings.judges[one] for one in (name, *own.judges)]
    read = [set(one.languages) for one in everyone if not isinstance(one, ChatJudgeSettings)]
    return Writer(
        chat=ChatModel.of(name, settings) if isinstance(settings, ChatJudgeSettings) else None,
        languages=tuple(sorted(set.intersection(*read))) if read else None,
    )


def missing(project: Project, datasets: Sequence[str]) -> list[str]:
    """The models that search and these datasets' judges need, and this machine lacks."""
    judges = [one for name in datasets for one in panel(project, name).judges.values()]
    groups = [searchers(project), *(one for one in judges if isinstance(one, LocalJudge))]
    models = [model for group in groups for _, model in group]
    return list(dict.fromkeys(model.name for model in models if model.folder is None))


def download(names: Sequence[str]) -> None:
    for name in names:
        hub.download(name)
