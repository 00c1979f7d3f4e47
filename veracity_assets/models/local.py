"""Hugging Face models run in this process. Their raw outputs are what the cache keeps."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from veracity_assets.hashing import digest
from veracity_assets.models import hub
from veracity_assets.models.answer import Answer
from veracity_assets.models.training import Training
from veracity_assets.project.validation import Strict

Task = Literal["embed", "relevance", "entailment"]
"""A text's unit vector; a (query, passage) logit; or a (premise, hypothesis) pair's logits for
entailment, neutral and contradiction, in that order."""

Texts = tuple[str, ...]

STORED_AS: dict[Task, str] = {"embed": "<f2", "relevance": "<f4", "entailment": "<f4"}


class LocalModel(Strict):
    task: Task
    name: str
    revision: str | None
    """None until it has been downloaded, or locked."""
    runtime: str = "torch"
    dtype: str
    folder: Path | None = Field(exclude=True)

    @classmethod
    def find(
        cls, task: Task, name: str, dtype: str, root: Path, locked: str | None = None
    ) -> "LocalModel":
        """With a `locked` revision, its cached answers can be found without its files."""
        folder, revision = hub.locate(name, root, locked) or (None, locked)
        is_own_folder = folder is not None and folder.name != revision
        return cls(
            task=task,
            name=Path(name).name if is_own_folder else name,
            revision=revision,
            dtype=best_dtype() if dtype == "auto" else dtype,
            folder=folder,
        )

    @property
    def is_from_the_hub(self) -> bool:
        return self.folder is None or self.folder.name == self.revision

    @property
    def training(self) -> Training | None:
        return Training.read(self.folder) if self.folder else None

    def key(self, request: Texts) -> str:
        return digest([self.task, self.name, self.revision, self.runtime, self.dtype, request])

    def answer(self, requests: Sequence[Texts]) -> Iterator[list[Answer]]:
        from veracity_assets.models.runtime import run

        return run(self, requests)

    def encode(self, output: NDArray[np.floating]) -> bytes:
        return output.astype(STORED_AS[self.task]).tobytes()

    def decode(self, reply: bytes) -> NDArray[np.float32]:
        return np.frombuffer(reply, STORED_AS[self.task]).astype(np.float32)

    def probabilities(self, reply: bytes) -> list[float]:
        """Of entailment, neutral and contradiction."""
        logits = self.decode(reply).astype(float)
        odds = np.exp(logits - logits.max())
        return list((odds / odds.sum()).tolist())


@cache
def best_dtype() -> Literal["bfloat16", "float32"]:
    """bfloat16 gives float32's answers, and is faster only on a CPU that has it built in."""
    cpu = Path("/proc/cpuinfo")
    native = cpu.exists() and re.search(r"\b(avx512_bf16|amx_bf16)\b", cpu.read_text())
    return "bfloat16" if native else "float32"
