"""The gate to every model: ask only what the cache lacks, and keep each answer as it comes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from veracity_assets.errors import VeracityError
from veracity_assets.models.answer import Answer, Model, Request
from veracity_assets.models.budget import Allowance, Budget
from veracity_assets.models.chat.messages import Fields
from veracity_assets.models.chat.model import ChatModel
from veracity_assets.models.chat.replies import Reply
from veracity_assets.models.local import LocalModel
from veracity_assets.progress import Advance, progress
from veracity_assets.project.prompts import Prompt
from veracity_assets.store.call_cache import CallCache

OwnReply = TypeVar("OwnReply", bound=Reply)
Counts = dict[tuple[str, str], float]
"""Calls, by judge and call."""


@dataclass(frozen=True)
class Question:
    """What a judge is asked. Only such calls are counted and ledgered; search's are just cached."""

    call: str
    prompt_version: str
    judge: str
    claim_ids: Sequence[str]
    """The claim behind each request."""


class Wanted(NamedTuple):
    judge: str
    call: str
    chars: int


class Spent(NamedTuple):
    calls: int
    usd: float | None
    """None if a judge without prices answered any."""


@dataclass
class Tally:
    model_calls: int = 0
    cached_calls: int = 0
    spent: dict[str, Spent] = field(default_factory=dict)
    """By call."""
    unanswered: Counter[str] = field(default_factory=Counter)
    """Requests left without an answer, by cause."""
    wanted: dict[str, Wanted] = field(default_factory=dict)
    """What a dry run would have asked a judge, by key."""

    def add(self, other: "Tally") -> None:
        self.model_calls += other.model_calls
        self.cached_calls += other.cached_calls
        self.unanswered += other.unanswered
        for call, spent in other.spent.items():
            self.spend(call, spent)

    def spend(self, call: str, more: Spent) -> None:
        calls, usd = self.spent.get(call, Spent(0, 0))
        known = None if usd is None or more.usd is None else usd + more.usd
        self.spent[call] = Spent(calls + more.calls, known)

    @property
    def cost_usd(self) -> float | None:
        costs = [one.usd for one in self.spent.values()]
        return None if None in costs else sum(filter(None, costs), 0.0)


class Calls:
    """A dry run answers from the cache alone, and tallies what it would have asked."""

    def __init__(
        self, cache: CallCache, budget: Budget, dataset: str, stage: str, *, dry_run: bool = False
    ) -> None:
        self._cache = cache
        self._place = {"dataset": dataset, "stage": stage}
        self.dry_run = dry_run
        self.budget = budget
        self.tally = Tally()

    def chat(
        self,
        model: ChatModel,
        prompt: Prompt[Any],
        reply: type[OwnReply],
        requests: Sequence[tuple[str, Fields]],
        call: str | None = None,
        guidance: Sequence[str | None] = (),
    ) -> list[OwnReply | None]:
        """Each request is a claim's id, and the fields that the model is to read.

        A request's `guidance` goes after the prompt's body, since fields are never instructions.
        """
        groups: dict[str | None, list[int]] = defaultdict(list)
        for at in range(len(requests)):
            groups[guidance[at] if guidance else None].append(at)
        replies: dict[int, OwnReply | None] = {}
        for text, places in groups.items():
            own = [requests[at] for at in places]
            replies |= zip(
                places, self._chat(model, prompt.plus(text), reply, own, call), strict=True
            )
        return [replies[at] for at in range(len(requests))]

    def _chat(
        self,
        model: ChatModel,
        prompt: Prompt[Any],
        reply: type[OwnReply],
        requests: Sequence[tuple[str, Fields]],
        call: str | None,
    ) -> list[OwnReply | None]:
        from veracity_assets.models.chat.conversation import Conversation

        claim_ids = [claim_id for claim_id, _ in requests]
        question = Question(call or prompt.call, prompt.version, model.judge, claim_ids)
        replies = self.ask(
            Conversation(model, prompt, reply, self.budget),
            [fields for _, fields in requests],
            f"{model.judge}: {question.call}",
            question,
        )
        try:
            read = {text: reply.model_validate_json(text) for text in set(replies) if text}
        except ValueError:
            raise self._cache.damaged(f"an answer to `{question.call}` cannot be read") from None
        return [read[text] if text else None for text in replies]

    def ask(
        self,
        model: Model[Request],
        requests: Sequence[Request],
        shown: str | Advance,
        question: Question | None = None,
    ) -> list[bytes | None]:
        """A reply to each request, or None where there is none. A failure is never cached.

        `shown` is a label for its progress, or the progress of larger work, counted in requests.
        """
        keys = [model.key(request) for request in requests]
        first: dict[str, int] = {}
        for at, key in enumerate(keys):
            first.setdefault(key, at)
        replies = self._cache.get(list(first))
        # In the order of their hashes, so that one claim's failures do not look like an outage.
        missing = [first[key] for key in sorted(first.keys() - replies.keys())]
        if not isinstance(shown, str):
            shown(len(keys) - len(missing), skipped=True)
        if question:
            self.tally.cached_calls += len(replies)
        if missing and self.dry_run:
            self.tally.unanswered["not asked yet"] += len(missing)
            for at in missing if question else ():
                assert question
                chars = len(str(requests[at]))
                self.tally.wanted[keys[at]] = Wanted(question.judge, question.call, chars)
        elif missing and self.budget.limits.cache_only:
            who = question.judge if question else model.name
            self.tally.unanswered[f"{who}: the cache has no answer."] += len(missing)
        elif missing:
            for answers in self._answers(model, [requests[at] for at in missing], shown, question):
                placed = [(missing[answer.index], answer) for answer in answers]
                replies |= self._keep(placed, keys, model.name, question)
                if self.budget.called_off.is_set() and isinstance(model, LocalModel):
                    break  # a chat model stops by itself, once its requests in flight are back
            if self.budget.called_off.is_set():
                raise VeracityError("The run was stopped. The answers that it had are kept.")
        return [replies.get(key) for key in keys]

    def _answers(
        self,
        model: Model[Request],
        requests: list[Request],
        shown: str | Advance,
        question: Question | None,
    ) -> Iterator[list[Answer]]:
        if question and isinstance(model, LocalModel):  # a chat model keeps to the budget itself
            refusals = [Allowance.reserve([self.budget.of_run], 0) for _ in requests]
            yield [Answer(at, None, why, asked=False) for at, why in enumerate(refusals) if why]
            requests = requests[: refusals.count(None)]
        sizes = [len(str(request)) for request in requests]
        share = len(sizes) / (sum(sizes) or 1)
        label = f"{shown} ({len(requests):,})"
        with (
            progress(label, len(sizes)) if isinstance(shown, str) else nullcontext(shown) as advance
        ):
            for answers in model.answer(requests) if requests else ():
                yield answers
                advance(share * sum(sizes[answer.index] for answer in answers))

    def _keep(
        self,
        answers: Sequence[tuple[int, Answer]],
        keys: Sequence[str],
        model: str,
        question: Question | None,
    ) -> dict[str, bytes]:
        good = {keys[at]: answer.reply for at, answer in answers if answer.reply is not None}
        ledger = [
            self._place
            | {name: getattr(question, name) for name in ("call", "prompt_version", "judge")}
            | {"claim_id": question.claim_ids[at], "model": model, "key": keys[at]}
            | sent.usage
            for at, answer in answers
            if question
            for sent in answer.tries
        ]
        self._cache.put(good, ledger)
        self.tally.model_calls += len(ledger)
        for sent in (sent for _, answer in answers for sent in answer.tries):
            if question:
                is_billed = sent.reply is not None or sent.cost_usd is not None
                self.tally.spend(question.call, Spent(1, sent.cost_usd if is_billed else 0))
        who = question.judge if question else model
        self.tally.unanswered.update(f"{who}: {a.error}" for _, a in answers if a.error)
        return good
