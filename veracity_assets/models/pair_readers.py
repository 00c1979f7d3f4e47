"""Asking an NLI model in rounds, where each answer decides what is asked next.

A reader is a generator. It yields the pairs that it needs next and is sent their logits, so that
all readers' pairs are asked in a few batches.
"""

from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from veracity_assets.models.local import LocalModel

Pair = tuple[str, str]
Result = TypeVar("Result")
Asks = Generator[list[Pair], list[Sequence[float]], Result]


def read_all(
    readers: Sequence[Asks[Result]],
    model: LocalModel,
    ask: Callable[[list[Pair], list[int]], list[bytes | None]],
) -> list[Result | None]:
    """`ask` gets pairs, and whose each is. The result is None for a reader if a call failed."""
    results: list[Result | None] = [None] * len(readers)
    answers: dict[int, list[Sequence[float]] | None] = dict.fromkeys(range(len(readers)))
    while answers:
        wanted = {}
        for at, logits in answers.items():
            try:
                wanted[at] = next(readers[at]) if logits is None else readers[at].send(logits)
            except StopIteration as end:
                results[at] = end.value
        pairs = {pair: at for at, some in wanted.items() for pair in some}
        replies = zip(pairs, ask([*pairs], [*pairs.values()]), strict=True)
        known = {pair: model.decode(reply).tolist() for pair, reply in replies if reply}
        answers = {
            at: [known[x] for x in some] for at, some in wanted.items() if {*some} <= known.keys()
        }
    return results
