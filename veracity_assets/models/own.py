"""A team's function in the NLI model's place."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from veracity_assets.models.answer import Answer
from veracity_assets.models.local import LocalModel, Texts
from veracity_assets.project.plugins import Plugin

LEAST_CHANCE = 1e-6


class OwnModel(LocalModel):
    @classmethod
    def of(cls, function: str, root: Path) -> "OwnModel":
        found = Plugin.find(function, root).model_dump()
        return cls(task="entailment", runtime="python", dtype="float32", folder=root, **found)

    def answer(self, requests: Sequence[Texts]) -> Iterator[list[Answer]]:
        judge = Plugin.find(self.name, self.folder or Path()).load()
        for index, (evidence, statement) in enumerate(requests):
            began = time.perf_counter()
            try:
                probabilities = np.array(judge(evidence, statement), dtype=float)
                if probabilities.shape != (3,) or not (
                    probabilities.min() >= 0 and abs(probabilities.sum() - 1) < 0.01
                ):
                    raise ValueError("it must give three probabilities that add up to 1")
            except Exception as error:  # a team's function may fail in any way
                yield [Answer(index, None, f"{self.name}: {error!r:.200}")]
            else:
                logits = self.encode(np.log(probabilities.clip(LEAST_CHANCE)))
                yield [
                    Answer(
                        index, logits, cost_usd=0, latency_ms=1000 * (time.perf_counter() - began)
                    )
                ]
