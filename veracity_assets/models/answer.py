"""What a model is to the rest of Veracity: something that keys requests and answers them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

Sent = TypeVar("Sent", contravariant=True)


@dataclass(frozen=True, slots=True)
class Answer:
    """What came of one request: a reply, or the reason that there is none."""

    index: int
    reply: bytes | None
    error: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    latency_ms: float = 0.0
    asked: bool = True
    """False where it was never sent, as after a budget was reached."""
    earlier_tries: tuple["Answer", ...] = ()

    @property
    def tries(self) -> tuple["Answer", ...]:
        """One for each time that the request was sent."""
        return (*self.earlier_tries, self) if self.asked else self.earlier_tries

    @property
    def usage(self) -> dict[str, object]:
        """Its part of a row of the ledger."""
        names = ("input_tokens", "output_tokens", "cost_usd", "latency_ms", "error")
        status = "failed" if self.reply is None else "ok"
        return {name: getattr(self, name) for name in names} | {"status": status}


class Model(Protocol[Sent]):
    @property
    def name(self) -> str: ...

    @property
    def stops_itself(self) -> bool:
        """If not, `Calls` applies the cap on calls, and cuts it off when the run is stopped."""

    def key(self, request: Sent) -> str:
        """A hash of everything that shapes the answer, and of nothing else."""

    def answer(self, requests: Sequence[Sent]) -> Iterator[list[Answer]]:
        """Answer every request, in any order, yielding as soon as there is something to keep."""


def answer_once(model: Model[Sent], request: Sent) -> Answer:
    (answer,) = [answer for answers in model.answer([request]) for answer in answers]
    return answer
