"""What a runtime must do to run a local model."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from veracity_assets.models.answer import Answer
from veracity_assets.models.local import LocalModel, Texts


class Backend:
    """A loaded model. Override what the runtime can do, or else `answer` to work in batches."""

    def __init__(self, model: LocalModel) -> None:
        self.model = model

    def embed(self, text: str) -> ArrayLike:
        """A unit vector."""
        raise ValueError(f"the runtime '{self.model.runtime}' does not embed")

    def classify(self, first: str, second: str) -> ArrayLike:
        """The pair's logits, as `Task` describes them."""
        raise ValueError(f"the runtime '{self.model.runtime}' does not classify")

    def generate(self, instructions: str, message: str) -> str:
        raise ValueError(f"the runtime '{self.model.runtime}' does not generate")

    def answer(self, requests: Sequence[Texts]) -> Iterator[list[Answer]]:
        methods = {"embed": self.embed, "generate": self.generate}
        run: Any = methods.get(self.model.task, self.classify)
        for index, texts in enumerate(requests):
            began = time.perf_counter()
            try:
                answer = self.as_answer(index, run(*texts), time.perf_counter() - began)
            except Exception as error:  # a team's code may fail in any way
                answer = Answer(index, None, f"{self.model.name}: {error!r:.200}")
            yield [answer]

    def as_answer(self, index: int, output: Any, seconds: float, **usage: Any) -> Answer:
        if self.model.task == "generate":
            return Answer(index, output.encode(), cost_usd=0, latency_ms=1000 * seconds, **usage)
        if not np.isfinite(output).all():
            return Answer(index, None, "its output is not a number")
        reply = self.model.encode(np.asarray(output))
        return Answer(index, reply, cost_usd=0, latency_ms=1000 * seconds, **usage)
