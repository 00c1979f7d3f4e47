"""Putting one kind of question to one chat model, many times."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from veracity_assets.documents.never_send import withheld
from veracity_assets.hashing import digest
from veracity_assets.models.answer import Answer
from veracity_assets.models.budget import Allowance, Budget
from veracity_assets.models.chat import anthropic, openai
from veracity_assets.models.chat.messages import Completion, Form, tagged
from veracity_assets.models.chat.model import ChatModel
from veracity_assets.models.question import CHARS_PER_TOKEN, Fields
from veracity_assets.models.remote import failures
from veracity_assets.models.remote.failures import Failure
from veracity_assets.models.remote.service import Service
from veracity_assets.models.remote.threads import concurrently
from veracity_assets.models.replies import Reply
from veracity_assets.project.prompts import Prompt

PROVIDERS = {"openai": openai, "anthropic": anthropic}
FRAMING_TOKENS = 500
"""Room for what a service adds to a request, such as its own wording of the schema."""


class FieldRefused(Failure):
    """The service does not take an optional field, so the request goes again without it."""


class Conversation:
    stops_itself = True

    def __init__(
        self, model: ChatModel, prompt: Prompt[Any], reply: type[Reply], budget: Budget
    ) -> None:
        self.name = model.name
        self._model, self._reply, self._budget = model, reply, budget
        self._provider = PROVIDERS[model.provider]
        self._form = Form(prompt.call, prompt.body, reply.strict_schema())
        self._system = self._form.system
        self._shared = digest([model.model_dump(mode="json"), prompt.call, self._system])

    def key(self, request: Fields) -> str:
        return digest([self._shared, tagged(request)])

    def answer(self, requests: Sequence[Fields]) -> Iterator[list[Answer]]:
        """Each try is admitted at the most that it can cost, so no cap is ever passed."""
        service, settings = self._service(), self._model.settings
        allowances = self._budget.allowances(
            self._model.judge, settings.daily_calls, settings.daily_cost_usd
        )
        started, stopped_by, has_ended = 0, None, False

        def reserve(request: Fields) -> str | None:
            if has_ended or self._budget.called_off.is_set():
                return "the run was stopped."
            return service.halted or Allowance.reserve(allowances, self._ceiling(request) or 0)

        def admit(index: int) -> bool:
            nonlocal started, stopped_by
            stopped_by = None if self._refusal(requests[index]) else reserve(requests[index])
            started += not stopped_by
            return not stopped_by

        def ask(index: int) -> Answer:
            request, tries = requests[index], list[Answer]()
            if refusal := self._refusal(request):
                return Answer(index, None, refusal, asked=False)

            def attempt() -> None:
                if tries and (why := reserve(request)):
                    raise Failure(f"{tries[-1].error} It was not sent again: {why}")
                answer, failure = self._try(service, index, request)
                tries.append(answer)
                Allowance.refund(allowances, (self._ceiling(request) or 0) - (answer.cost_usd or 0))
                if isinstance(failure, FieldRefused):
                    attempt()
                elif failure:
                    raise failure

            try:
                service.patiently(attempt)
            except Failure as failure:
                return Answer(index, None, str(failure), asked=False, earlier_tries=tuple(tries))
            return replace(tries[-1], earlier_tries=tuple(tries[:-1]))

        try:
            yield from concurrently(ask, len(requests), settings.concurrency, admit)
        finally:
            has_ended = True
            service.close()
        yield [Answer(at, None, stopped_by, asked=False) for at in range(started, len(requests))]

    def _service(self) -> Service:
        services, model = self._budget.services, self._model
        if (name := f"judges.{model.judge}") not in services:
            key, settings = model.api_key(), model.settings
            services[name] = Service(settings.base_url, settings, self._provider.headers(key), key)
        return services[name]

    def _refusal(self, request: Fields) -> str | None:
        """Why it must not be sent."""
        limit = self._model.settings.context_tokens
        if limit and self._tokens(request) > limit:
            return "the request is over its `context_tokens`."
        for part in request.values():
            for name, _ in withheld(str(part), self._model.never_send):
                return f"it holds '{name}', which is never sent."
        return None

    def _try(self, service: Service, index: int, request: Fields) -> tuple[Answer, Failure | None]:
        """Send it once. A request whose answer is lost is charged the most that it can cost."""
        settings, began = self._model.settings, time.perf_counter()
        try:
            made = self._complete(service, tagged(request))
        except Failure as failure:
            cause = service.scrub(str(failure))[: failures.MESSAGE_CHARS]
            charge = self._ceiling(request) if isinstance(failure, failures.Lost) else None
            return Answer(index, None, cause, cost_usd=charge, latency_ms=_since(began)), failure
        reply, error = None, made.problem
        try:
            if not error:
                reply = self._reply.read(service.scrub(made.text)).model_dump_json().encode()
        except Failure as failure:
            error = str(failure)
        read, written = made.input_tokens, made.output_tokens
        cost = settings.price(
            self._tokens(request) if read is None else read,
            len(made.text) / CHARS_PER_TOKEN if written is None else written,
        )
        return Answer(index, reply, error, read, written, cost, _since(began)), None

    def _complete(self, service: Service, message: str) -> Completion:
        """Models differ in the fields that they take, and say so in a 400."""
        model = self._model
        body = model.parameters | self._provider.request(
            model, self._form, message, service.refused
        )
        if model.temperature is not None and "temperature" not in service.refused:
            body["temperature"] = model.temperature
        try:
            answer = service.send(self._provider.path(model), body=body)
        except Failure as failure:
            signs = {"temperature": "temperature", "max_tokens": "max_completion_tokens"}
            named = {
                field for field, sign in signs.items() if field in body and sign in str(failure)
            }
            if failure.status != 400 or not named or model.provider != "openai":
                raise
            service.refused |= named
            raise FieldRefused(str(failure)) from None
        if isinstance(answer, dict) and answer.get("error"):
            code = answer["error"].get("code") if isinstance(answer["error"], dict) else None
            raise failures.of_status(code if isinstance(code, int) else 500, {}, answer)
        completion: Completion = self._provider.completion(answer)
        return completion

    def _tokens(self, request: Fields) -> float:
        return (len(self._system) + len(tagged(request))) / CHARS_PER_TOKEN

    def _ceiling(self, request: Fields) -> float | None:
        """No token is shorter than a byte."""
        most = len(self._system.encode()) + len(tagged(request).encode()) + FRAMING_TOKENS
        return self._model.settings.price(most, self._model.max_tokens)


def _since(began: float) -> float:
    return 1000 * (time.perf_counter() - began)
