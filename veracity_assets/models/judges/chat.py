"""A chat judge: a language model behind an HTTP service. It takes every question."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from veracity_assets.errors import VeracityError
from veracity_assets.models.answer import answer_once
from veracity_assets.models.budget import Budget
from veracity_assets.models.calls import Asking
from veracity_assets.models.chat.conversation import Conversation
from veracity_assets.models.chat.model import ChatJudgeSettings, ChatModel
from veracity_assets.models.judge import Json, Judge
from veracity_assets.models.question import Probe, Question
from veracity_assets.project.services import endpoint
from veracity_assets.store.call_cache import CallCache


class ChatJudge(Judge):
    settings_model = ChatJudgeSettings
    settings: ChatJudgeSettings
    is_remote = True

    @cached_property
    def model(self) -> ChatModel:
        return ChatModel.of(self.name, self.settings, self.project.never_send)

    @property
    def identity(self) -> Json:
        return self.model.model_dump(mode="json")

    @property
    def on_record(self) -> Json:
        """Where a model is served is no part of a result."""
        return self.model.model_dump(mode="json", exclude={"endpoint"})

    def takes(self, question: Question[Any, Any]) -> bool:
        return True

    def respond(self, asking: Asking, items: Sequence[Any]) -> Iterable[Any]:
        reply, budget = asking.question.reply, asking.calls.budget
        return asking.in_words(items, lambda text: Conversation(self.model, text, reply, budget))

    def check_ready(self) -> None:
        self.model.api_key()

    def diagnose(self, probe: Probe) -> str:
        question, settings = probe.question, self.settings
        model = ChatModel.of(self.name, settings.model_copy(update={"retries": 0}))
        prompt, cache = self.project.prompt(question.name), CallCache.of(self.project)
        conversation = Conversation(model, prompt, question.reply, Budget(cache))
        answer = answer_once(conversation, probe.fields)
        call = {"dataset": "doctor", "stage": "doctor", "claim_id": "", "call": question.name}
        who = {"prompt_version": prompt.version, "judge": self.name, "model": model.name}
        if answer.tries:  # they are billed, so they go in the ledger
            cache.put({}, [call | who | sent.usage for sent in answer.tries])
        if answer.reply is None:
            raise VeracityError(f"{model.name} at {endpoint(settings.base_url)}: {answer.error}")
        notes = [f"{model.name} answered in {answer.latency_ms:,.0f} ms."]
        if not probe.is_right(question.reply.model_validate_json(answer.reply)):
            notes.append("It got an easy question wrong, so it may be too weak a judge.")
        if settings.price(0, 0) is None:
            notes.append("It has no prices, so its cost is not counted.")
        elif answer.input_tokens is None:
            notes.append("It reports no usage, so its cost is estimated from characters.")
        return " ".join(notes)


JUDGE = ChatJudge
