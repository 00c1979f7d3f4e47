"""A kind of judge that the package does not know. It has a local model write its replies."""

from functools import cached_property

from veracity_assets.models.generation import Generation
from veracity_assets.models.judge import Judge
from veracity_assets.models.local import LocalModel
from veracity_assets.project.services import JudgeSettings
from veracity_assets.project.settings import BackendSettings


class ToySettings(BackendSettings, JudgeSettings):
    model: str


class ToyJudge(Judge):
    settings_model = ToySettings

    @cached_property
    def model(self):
        return LocalModel.of(self.project, "generate", self.settings, "model")

    @property
    def models(self):
        return [self.model]

    @property
    def identity(self):
        return self.model.model_dump()

    def takes(self, question):
        return question.reply.__name__ in ("Directness", "Direction")

    def respond(self, asking, items):
        reply = asking.question.reply
        return asking.in_words(items, lambda prompt: Generation(self.model, prompt, reply))


JUDGE = ToyJudge
