"""The built-in judge: classifiers that run in this process. It writes no text."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field

from veracity_assets.errors import VeracityError
from veracity_assets.models.calls import Asking
from veracity_assets.models.judge import Json, Judge
from veracity_assets.models.local import Classifiers, LocalModel
from veracity_assets.models.question import Item, Question
from veracity_assets.models.training import Training
from veracity_assets.project.plugins import FunctionName, Plugin
from veracity_assets.project.services import JudgeSettings
from veracity_assets.project.settings import CROSS_ENCODER, EMBEDDER, BackendSettings


class LocalJudgeSettings(BackendSettings, JudgeSettings):
    provider: str = "local"
    """The kind of judge. It may be omitted."""
    model: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    """The entailment (NLI) model or two-label checker: a Hugging Face name, or a folder."""
    function: FunctionName | None = None
    """Your own `module:function`, to use instead of `model`."""
    directness_model: str = CROSS_ENCODER
    """A cross-encoder. With `similarity_model`, it picks passages and scores their relevance."""
    similarity_model: str = EMBEDDER
    """An embedding model. After changing it or `directness_model`, run `veracity tune`."""
    close_call_model: str | None = None
    """A larger NLI model that rereads evidence when `model` is unsure. Only for `verify`."""
    languages: Annotated[tuple[str, ...], Field(min_length=1)] = ("en",)
    """The languages that the models read. A claim in any other is `not_checkable`."""


class LocalJudge(Judge):
    settings_model = LocalJudgeSettings
    settings: LocalJudgeSettings

    @cached_property
    def classifiers(self) -> Classifiers:
        project, settings = self.project, self.settings
        directness = LocalModel.of(project, "relevance", settings, "directness_model")
        similarity = LocalModel.of(project, "embed", settings, "similarity_model")
        if settings.function:
            found = Plugin.find(settings.function, project.root).model_dump()
            direction = LocalModel(
                task="entailment", runtime="python", dtype="float32", folder=project.root, **found
            )
        else:
            direction = LocalModel.of(project, "entailment", settings, "model")
        larger = None
        if settings.close_call_model:
            larger = LocalModel.of(project, "entailment", settings, "close_call_model")
        return Classifiers(
            directness=directness, direction=direction, similarity=similarity, close_calls=larger
        )

    @property
    def identity(self) -> Json:
        return self.classifiers.model_dump(mode="json")

    def takes(self, question: Question[Any, Any]) -> bool:
        return question.classify is not None

    def respond(self, asking: Asking, items: Sequence[Any]) -> Iterable[Any]:
        assert asking.question.classify
        return asking.question.classify(items, self.classifiers, asking)

    def most_calls(self, question: Question[Item, Any], items: Sequence[Item]) -> int:
        return sum(map(question.classifier_calls, items))

    @property
    def main_model(self) -> Json:
        return self.classifiers.direction.model_dump(mode="json")

    @property
    def languages(self) -> tuple[str, ...]:
        return self.settings.languages

    @property
    def models(self) -> list[LocalModel]:
        return [model for _, model in self.classifiers if model]

    @property
    def training(self) -> Training | None:
        return self.classifiers.direction.training

    def trainable(self) -> Classifiers:
        if self.settings.function:
            raise VeracityError(
                f"The judge '{self.name}' is a function, which has no weights to train."
            )
        return self.classifiers


JUDGE = LocalJudge
