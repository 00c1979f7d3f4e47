"""The gate to every model: ask only what the cache lacks, and keep each answer as it comes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Protocol, TypeVar

from veracity_assets.progress import progress
from veracity_assets.store.call_cache import CallCache

Request = TypeVar("Request", contravariant=True)


@dataclass(frozen=True)
class Answer:
    """What came of one request: a reply, or the reason that there is none."""

    index: int
    reply: bytes | None
    error: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    latency_ms: float = 0.0


class Model(Protocol[Request]):
    @property
    def name(self) -> str: ...

    def key(self, request: Request) -> str:
        """A hash of everything that shapes the answer, and of nothing else."""

    def answer(self, requests: Sequence[Request]) -> Iterator[list[Answer]]:
        """Answer every request, in any order, yielding as soon as there is something to keep."""


@dataclass(frozen=True)
class Question:
    """What a judge is asked. Only such calls are counted and ledgered; search's are just cached."""

    call: str
    prompt_version: str
    judge: str


@dataclass
class Tally:
    model_calls: int = 0
    cached_calls: int = 0
    unanswered: Counter[str] = field(default_factory=Counter)
    """Requests left without an answer, by cause."""
    wanted: set[str] = field(default_factory=set)
    """The keys of what a dry run would have asked a judge."""

    def add(self, other: "Tally") -> None:
        self.model_calls += other.model_calls
        self.cached_calls += other.cached_calls
        self.unanswered += other.unanswered


class Calls:
    """A dry run answers from the cache alone, and tallies what it would have asked."""

    def __init__(self, cache: CallCache, owner: str, *, dry_run: bool = False) -> None:
        self._cache = cache
        self._owner = owner
        self._dry_run = dry_run
        self.tally = Tally()

    def ask(
        self,
        model: Model[Request],
        requests: Sequence[Request],
        label: str,
        question: Question | None = None,
    ) -> list[bytes | None]:
        """A reply to each request, or None where there is none. A failure is never cached."""
        keys = [model.key(request) for request in requests]
        distinct = dict(zip(keys, requests, strict=True))
        replies = self._cache.get(list(distinct))
        missing = {key: request for key, request in distinct.items() if key not in replies}
        if question:
            self.tally.cached_calls += len(replies)
        if missing and self._dry_run:
            self.tally.wanted.update(missing if question else ())
            self.tally.unanswered["not asked yet"] += len(missing)
        elif missing:
            replies |= self._call(model, missing, label, question)
        return [replies.get(key) for key in keys]

    def _call(
        self,
        model: Model[Request],
        requests: dict[str, Request],
        label: str,
        question: Question | None,
    ) -> dict[str, bytes]:
        keys = list(requests)
        sizes = [len(str(request)) for request in requests.values()]
        replies: dict[str, bytes] = {}
        with progress(f"{label} ({len(keys):,})", sum(sizes)) as advance:
            for answers in model.answer(list(requests.values())):
                good = {keys[a.index]: a.reply for a in answers if a.reply is not None}
                ledger = [
                    self._ledger_row(question, model.name, keys[answer.index], answer)
                    for answer in answers
                    if question
                ]
                self._cache.put(good, ledger)
                replies |= good
                self.tally.model_calls += len(ledger)
                self.tally.unanswered.update(f"{model.name}: {a.error}" for a in answers if a.error)
                advance(sum(sizes[answer.index] for answer in answers))
        return replies

    def _ledger_row(
        self, question: Question, model: str, key: str, answer: Answer
    ) -> dict[str, object]:
        usage = {k: v for k, v in vars(answer).items() if k not in ("index", "reply")}
        status = "failed" if answer.reply is None else "ok"
        facts = {"dataset": self._owner, "model": model, "key": key, "status": status}
        return asdict(question) | usage | facts
