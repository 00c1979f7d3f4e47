"""The models that a project's settings name, resolved to exact revisions."""

from collections.abc import Iterable
from typing import Any

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.jobs.verify.dials import Depth
from veracity_assets.jobs.verify.settings import VerifySettings
from veracity_assets.models import hub
from veracity_assets.models.chat.model import ChatModel
from veracity_assets.models.local import LocalModel, Task
from veracity_assets.models.own import OwnModel
from veracity_assets.models.training import PICKER, Training
from veracity_assets.models.vendors import Voter
from veracity_assets.project.project import Project
from veracity_assets.project.services import ChatJudgeSettings
from veracity_assets.project.settings import LocalJudgeSettings, SearchSettings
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
    return _local(project, "embed", project.settings.search, "embedding_model")


def searchers(project: Project) -> Searchers:
    reranker = _local(project, "relevance", project.settings.search, "reranker")
    return Searchers(embedder=embedder(project), reranker=reranker)


def judge(project: Project, name: str) -> Judge:
    if not (own := project.settings.judges.get(name)):
        raise VeracityError(f"There is no judge '{name}'. {suggest(name, project.settings.judges)}")
    if isinstance(own, ChatJudgeSettings):
        return ChatModel.of(name, own, project.never_send)
    directness = _local(project, "relevance", own, "directness_model")
    picker = directness
    if (trained := project.path(own.model) / PICKER).is_dir():
        picker = LocalModel.find("relevance", str(trained), directness.dtype, project.root)
    direction = (
        OwnModel.of(own.function, project.root)
        if own.function
        else _local(project, "entailment", own, "model")
    )
    return LocalJudge(directness=directness, picker=picker, direction=direction)


def ready(project: Project, name: str) -> Judge:
    """The judge, with its models downloaded."""
    if isinstance(found := judge(project, name), LocalJudge):
        download(model for _, model in found)
    return judge(project, name)


def panel(project: Project, dataset: str) -> Panel:
    names = sorted(project.dataset(dataset).judges)
    return Panel(judges={name: judge(project, name) for name in names})


def languages(project: Project, dataset: str) -> dict[str, tuple[str, ...]]:
    judges = {name: project.settings.judges[name] for name in project.dataset(dataset).judges}
    return {k: own.languages for k, own in judges.items() if not isinstance(own, ChatJudgeSettings)}


def writer(project: Project, dataset: str) -> Writer:
    own = project.dataset(dataset, VerifySettings)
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
    own = project.dataset(dataset, VerifySettings)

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


def needed(project: Project, datasets: Iterable[str]) -> list[LocalModel]:
    """By these datasets, or by indexing."""
    models = [embedder(project)]
    for name in datasets:
        local = [one for one in panel(project, name).judges.values() if isinstance(one, LocalJudge)]
        if project.dataset(name).job == "verify":
            models += [model for group in (searchers(project), *local) for _, model in group]
        else:
            models += [one.direction for one in local]
    return models


def download(models: Iterable[LocalModel]) -> bool:
    """Those that this machine lacks. False if it had them all."""
    lacking = {model.name: model.revision for model in models if model.folder is None}
    for name, revision in lacking.items():
        hub.download(name, revision)
    return bool(lacking)


def _local(
    project: Project, task: Task, settings: SearchSettings | LocalJudgeSettings, key: str
) -> LocalModel:
    """The settings come first, then the lock, then the package and the hardware."""
    lock, name = project.lock, getattr(settings, key)
    name = name if key in settings.model_fields_set else lock.models.get(key, name)
    dtype = lock.dtype if lock.dtype and settings.dtype == "auto" else settings.dtype
    return LocalModel.find(task, name, dtype, project.root, lock.revisions.get(name))
