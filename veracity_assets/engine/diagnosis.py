"""`veracity doctor`: one try at each judge and collection, and a check of what is stored."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from veracity_assets.documents.collection import CollectionFiles
from veracity_assets.engine import integrity
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.gathering.direction import Direction
from veracity_assets.models import registry
from veracity_assets.models.answer import Answer, Model
from veracity_assets.models.budget import Budget
from veracity_assets.models.chat.conversation import Conversation
from veracity_assets.models.chat.model import ChatModel
from veracity_assets.models.local import LocalModel
from veracity_assets.project.project import Project
from veracity_assets.project.services import ChatJudgeSettings, endpoint
from veracity_assets.project.settings import Collection
from veracity_assets.search.reach import WebSource
from veracity_assets.search.web.source import Fetched, finder
from veracity_assets.store.call_cache import CallCache

STATEMENT = "The Orrin bridge opened in 2019."
EXCERPT = "The county's log shows that the Orrin bridge opened on 4 March 2019."
QUERY = "water"


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    detail: str


def diagnose(project: Project) -> Iterator[Finding]:
    settings = project.settings
    used = {
        name
        for own in settings.datasets.values()
        for name in (*own.judges, getattr(own, "writer", None))
    }
    trials: dict[str, Callable[[], str]] = {
        f"judges.{name}": partial(_judge, project, name)
        for name in settings.judges
        if name != "local" or name in used or len(settings.judges) == 1
    }
    trials["search"] = lambda: _local(lambda: registry.searchers(project))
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
    settings = project.settings.judges[name]
    if not isinstance(settings, ChatJudgeSettings):
        return _local(lambda: registry.judge(project, name))
    model = ChatModel.of(name, settings.model_copy(update={"retries": 0}))
    prompt, cache = project.prompt("direction"), CallCache.of(project)
    conversation = Conversation(model, prompt, Direction, Budget(cache))
    answer = _once(conversation, {"statement": STATEMENT, "excerpt": EXCERPT})
    call = {"dataset": "doctor", "stage": "doctor", "claim_id": "", "call": "direction"}
    who = {"prompt_version": prompt.version, "judge": name, "model": model.name}
    if answer.tries:  # they are billed, so they are ledgered
        cache.put({}, [call | who | sent.usage for sent in answer.tries])
    if answer.reply is None:
        raise VeracityError(f"{model.name} at {endpoint(settings.base_url)}: {answer.error}")
    notes = [f"{model.name} answered in {answer.latency_ms:,.0f} ms."]
    if Direction.model_validate_json(answer.reply).direction != 1:
        notes.append("It got an easy question wrong, so it may be too weak a judge.")
    if settings.price(0, 0) is None:
        notes.append("It has no prices, so its cost is not counted.")
    elif answer.input_tokens is None:
        notes.append("It reports no usage, so its cost is estimated from characters.")
    return " ".join(notes)


def _local(find: Callable[[], Any]) -> str:
    registry.download(model for _, model in find())
    models: list[LocalModel] = list(dict.fromkeys(model for _, model in find()))
    for model in models:
        if error := _once(
            model, (EXCERPT,) if model.task == "embed" else (EXCERPT, STATEMENT)
        ).error:
            raise VeracityError(f"{model.name}: {error}")
    return " ".join(
        f"{x.name} ran in {x.dtype}." if x.runtime == "torch" else f"{x.name} ran." for x in models
    )


def _collection(project: Project, name: str) -> str:
    settings = project.settings.collections[name]
    if isinstance(settings, Collection):
        files = CollectionFiles.of(project, settings).paths
        return f"{settings.path} has {len(files):,} file{'s' * (len(files) != 1)}."
    source = WebSource.of(project, name, settings.model_copy(update={"retries": 0}))
    answer = _once(finder(source, 1, Budget(CallCache.of(project))), QUERY)
    if answer.reply is None:
        raise VeracityError(f"{source.source} at {source.endpoint}: {answer.error}")
    found = "something" if Fetched.model_validate_json(answer.reply).hits else "nothing"
    return f"{source.source} answered, and found {found} for '{QUERY}'."


def _once(model: Model[Any], request: object) -> Answer:
    (answer,) = [one for answers in model.answer([request]) for one in answers]
    return answer
