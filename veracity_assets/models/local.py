"""A model that a backend runs in this process. Its raw outputs are what the cache keeps."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import RLock
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest
from veracity_assets.models import embedders, hub
from veracity_assets.models.answer import Answer, answer_once
from veracity_assets.models.training import Training
from veracity_assets.project.project import Project
from veracity_assets.project.providers import BACKENDS
from veracity_assets.project.settings import BackendSettings
from veracity_assets.project.validation import Strict

Task = Literal["embed", "relevance", "entailment", "generate"]
"""A text's unit vector; a (query, passage) logit; a (premise, hypothesis) pair's logits for
entailment, neutral and contradiction, in that order; or the reply to (instructions, message)."""

Texts = tuple[str, ...]

ONE_AT_A_TIME = RLock()
"""Threads share a loaded model, and its tokenizer keeps state. Each batch uses all the cores."""

STORED_AS: dict[Task, str] = {"embed": "<f2", "relevance": "<f4", "entailment": "<f4"}
SAMPLE = ("The county's log shows that the bridge opened in 2019.", "The bridge opened in 2019.")


class LocalModel(Strict):
    task: Task
    name: str
    revision: str | None
    """None until it has been downloaded, or locked."""
    runtime: str = "torch"
    dtype: str
    device: str = Field(default="auto", exclude_if=lambda device: device == "auto")
    folder: Path | None = Field(exclude=True)
    prefixes: tuple[str, str] = Field(default=("", ""), exclude_if=lambda x: not any(x))
    """What an embedder wants before a query, and before a passage."""
    pooling: str | None = Field(default=None, exclude_if=lambda pooling: not pooling)
    """An embedder's, unless it is by the mean or the first token."""
    stops_itself: ClassVar[bool] = False

    @classmethod
    def of(cls, project: Project, task: Task, settings: BackendSettings, key: str) -> Self:
        """The model that a setting names. What is stated comes first, then the lock."""
        lock, name = project.lock, getattr(settings, key)
        name = name if key in settings.model_fields_set else lock.models.get(key, name)
        dtype = lock.dtype if lock.dtype and settings.dtype == "auto" else settings.dtype
        found = cls.find(task, name, dtype, project.root, lock.revisions.get(name))
        return found.model_copy(update={"runtime": settings.runtime, "device": settings.device})

    @classmethod
    def find(cls, task: Task, name: str, dtype: str, root: Path, locked: str | None = None) -> Self:
        """With a `locked` revision, its cached answers can be found without its files."""
        folder, revision = hub.locate(name, root, locked) or (None, locked)
        is_own_folder = folder is not None and folder.name != revision
        pooling = embedders.pooling(folder) if task == "embed" else "mean"
        return cls(
            task=task,
            prefixes=embedders.prefixes(name, folder) if task == "embed" else ("", ""),
            pooling=None if pooling in ("mean", "cls") else pooling,
            name=Path(name).name if is_own_folder else name,
            revision=revision,
            dtype=best_dtype() if dtype == "auto" else dtype,
            folder=folder,
        )

    def with_weights(self, folder: Path) -> Self:
        """The model in `folder`, on the same backend."""
        found = self.find(self.task, str(folder), self.dtype, folder)
        return found.model_copy(update={"runtime": self.runtime, "device": self.device})

    @property
    def is_from_the_hub(self) -> bool:
        return self.folder is None or self.folder.name == self.revision

    @property
    def training(self) -> Training | None:
        return Training.read(self.folder) if self.folder else None

    def query(self, text: str) -> Texts:
        """The request that embeds a query, or either of two texts of one kind."""
        return (self.prefixes[0] + text,)

    def passage(self, text: str) -> Texts:
        return (self.prefixes[1] + text,)

    def key(self, request: Texts) -> str:
        device = [] if self.device == "auto" else [self.device]
        backend = self.runtime, self.dtype, *device, *filter(None, [self.pooling])
        return digest([self.task, self.name, self.revision, *backend, request])

    def answer(self, requests: Sequence[Texts]) -> Iterator[list[Answer]]:
        with ONE_AT_A_TIME:
            batches = import_module(BACKENDS[self.runtime]).BACKEND(self).answer(requests)
        while True:
            with ONE_AT_A_TIME:
                batch = next(batches, None)
            if batch is None:
                return
            yield batch

    def diagnose(self) -> str:
        if error := answer_once(self, SAMPLE[:1] if self.task == "embed" else SAMPLE).error:
            raise VeracityError(f"{self.name}: {error}")
        return f"{self.name} ran{f' in {self.dtype}' * (self.runtime != 'python')}."

    def encode(self, output: NDArray[np.floating]) -> bytes:
        return output.astype(STORED_AS[self.task]).tobytes()

    def decode(self, reply: bytes) -> NDArray[np.float32]:
        return np.frombuffer(reply, STORED_AS[self.task]).astype(np.float32)

    def probabilities(self, reply: bytes) -> list[float]:
        """Of entailment, neutral and contradiction."""
        logits = self.decode(reply).astype(float)
        odds = np.exp(logits - logits.max())
        return list((odds / odds.sum()).tolist())


class Classifiers(Strict):
    """The models that a question's `classify` works with."""

    directness: LocalModel
    direction: LocalModel
    similarity: LocalModel
    """An embedder. With `directness`, it chooses the passages that `direction` reads."""
    close_calls: LocalModel | None = Field(default=None, exclude_if=lambda model: not model)
    """An NLI model that reads again where `direction` is unsure."""


@cache
def best_dtype() -> Literal["bfloat16", "float32"]:
    """bfloat16 gives float32's answers, and is faster only on a CPU that has it built in."""
    cpu = Path("/proc/cpuinfo")
    native = cpu.exists() and re.search(r"\b(avx512_bf16|amx_bf16)\b", cpu.read_text())
    return "bfloat16" if native else "float32"
