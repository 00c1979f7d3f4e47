"""The models that a project's settings name, resolved to exact revisions."""

from collections.abc import Iterable, Sequence
from typing import Any

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.models import hub
from veracity_assets.models.chat.model import ChatModel
from veracity_assets.models.local import LocalModel
from veracity_assets.models.training import PICKER, Training
from veracity_assets.models.vendors import Voter
from veracity_assets.project.dials import Depth
from veracity_assets.project.project import Project
from veracity_assets.project.services import ChatJudgeSettings
from veracity_assets.project.validation import Strict


class LocalJudge(Strict):
    directness: LocalModel
    direction: LocalModel
    picker: LocalModel
    """Chooses the sentences that `direction` reads: `directness`, unless `train` made one."""


Judge = LocalJudge | ChatModel


class Panel(Strict):
    judges: dict[str, Judge]

    @property
    def chat(self) -> dict[str, ChatModel]:
        return {name: one for name, one in self.judges.items() if isinstance(one, ChatModel)}

    @property
    def on_record(self) -> dict[str, dict[str, Any]]:
        """For a snapshot: each judge's NLI model or chat model, without its address."""
        models = {name: getattr(one, "direction", one) for name, one in self.judges.items()}
        return {k: one.model_dump(mode="json", exclude={"endpoint"}) for k, one in models.items()}


class Writer(Strict):
    """The judge that writes trees, queries and roots, so that all judges see the same pools."""

    chat: ChatModel | None
    """None for the built-in judge, which writes no text."""
    languages: tuple[str, ...] | None
    """What leaves may be written in. None where only chat models will read them."""


class Procedure(Strict):
    """The calls that a dataset makes beyond judging its items, and who answers them."""

    depth: Depth
    triage: bool
    examiner: ChatModel | None
    """For triage and the model flags: the writer, or else the panel's first chat judge."""
    advisor: ChatModel | None

    @property
    def is_deep(self) -> bool:
        return self.depth in ("full", "forensic")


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
    if not (own := project.settings.judges.get(name)):
        raise VeracityError(f"There is no judge '{name}'. {suggest(name, project.settings.judges)}")
    if isinstance(own, ChatJudgeSettings):
        return ChatModel.of(name, own, project.never_send)
    trained = project.path(own.model) / PICKER
    picker = str(trained) if trained.is_dir() else own.directness_model
    return LocalJudge(
        directness=LocalModel.find("relevance", own.directness_model, own.dtype, project.root),
        picker=LocalModel.find("relevance", picker, own.dtype, project.root),
        direction=LocalModel.find("entailment", own.model, own.dtype, project.root),
    )


def ready(project: Project, name: str) -> Judge:
    """The judge, with its models downloaded."""
    if isinstance(found := judge(project, name), LocalJudge):
        download(lacking(model for _, model in found))
    return judge(project, name)


def panel(project: Project, dataset: str) -> Panel:
    names = sorted(project.dataset(dataset).judges)
    return Panel(judges={name: judge(project, name) for name in names})


def languages(project: Project, dataset: str) -> dict[str, tuple[str, ...]]:
    judges = {name: project.settings.judges[name] for name in project.dataset(dataset).judges}
    return {k: own.languages for k, own in judges.items() if not isinstance(own, ChatJudgeSettings)}


def writer(project: Project, dataset: str) -> Writer:
    own = project.dataset(dataset)
    name = own.writer or own.judges[0]
    settings = project.settings.judges[name]
    everyone = [project.settings.judges[one] for one in (name, *own.judges)]
    read = [set(one.languages) for one in everyone if not isinstance(one, ChatJudgeSettings)]
    return Writer(
        chat=ChatModel.of(name, settings, project.never_send)
        if isinstance(settings, ChatJudgeSettings)
        else None,
        languages=tuple(sorted(set.intersection(*read))) if read else None,
    )


def procedure(project: Project, dataset: str) -> Procedure:
    own = project.dataset(dataset)

    def first_chat(*names: str | None) -> ChatModel | None:
        judges = (judge(project, name) for name in names if name)
        return next((one for one in judges if isinstance(one, ChatModel)), None)

    return Procedure(
        depth=own.depth,
        triage=own.triage,
        examiner=first_chat(own.writer, *own.judges),
        advisor=first_chat(own.advisor),
    )


def voters(project: Project, dataset: str) -> dict[str, Voter]:
    def voter(name: str) -> Voter:
        own, found = project.settings.judges[name], judge(project, name)
        if isinstance(found, ChatModel):
            return Voter.of(found.name, own.vendor, own.provider)
        trained = found.direction.training
        return Voter.of(trained.base if trained else found.direction.name, own.vendor, "local")

    return {name: voter(name) for name in sorted(project.dataset(dataset).judges)}


def trainings(project: Project, dataset: str) -> list[Training]:
    """What `train` taught this dataset's judges."""
    local = (one for one in panel(project, dataset).judges.values() if isinstance(one, LocalJudge))
    return [training for one in local if (training := one.direction.training)]


def missing(project: Project, datasets: Sequence[str]) -> list[str]:
    """The models that these datasets need, or that indexing does, and this machine lacks."""
    models = [embedder(project)]
    for name in datasets:
        local = [one for one in panel(project, name).judges.values() if isinstance(one, LocalJudge)]
        if project.dataset(name).job == "verify":
            models += [model for group in (searchers(project), *local) for _, model in group]
        else:
            models += [one.direction for one in local]
    return lacking(models)


def lacking(models: Iterable[LocalModel]) -> list[str]:
    return list(dict.fromkeys(model.name for model in models if model.folder is None))


def download(names: Sequence[str]) -> None:
    for name in names:
        hub.download(name)
