"""A question put in words to a local model, for a judge whose backend generates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from veracity_assets.models.answer import Answer
from veracity_assets.models.chat.messages import Form, tagged
from veracity_assets.models.local import LocalModel
from veracity_assets.models.question import Fields
from veracity_assets.models.remote.failures import Failure
from veracity_assets.models.replies import Reply
from veracity_assets.project.prompts import Prompt


class Generation:
    stops_itself = False

    def __init__(self, model: LocalModel, prompt: Prompt[Any], reply: type[Reply]) -> None:
        self.name, self._model, self._reply = model.name, model, reply
        self._system = Form(prompt.call, prompt.body, reply.strict_schema()).system

    def key(self, request: Fields) -> str:
        return self._model.key((self._system, tagged(request)))

    def answer(self, requests: Sequence[Fields]) -> Iterator[list[Answer]]:
        for answers in self._model.answer([(self._system, tagged(x)) for x in requests]):
            yield [self._checked(answer) for answer in answers]

    def _checked(self, answer: Answer) -> Answer:
        """An invalid reply is a failure, so it is never cached."""
        if answer.reply is None:
            return answer
        try:
            reply = self._reply.read(answer.reply.decode())
        except Failure as failure:
            return replace(answer, reply=None, error=str(failure))
        return replace(answer, reply=reply.model_dump_json().encode())
