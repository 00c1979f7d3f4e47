"""A model that a backend runs in this process. Its raw outputs are what the cache keeps."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from threading import RLock
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest
from veracity_assets.models import convertible, embedders, hardware, hub
from veracity_assets.models.answer import Answer, answer_once
from veracity_assets.models.training import Training
from veracity_assets.project.lock import Lock
from veracity_assets.project.project import Project
from veracity_assets.project.providers import BACKENDS
from veracity_assets.project.settings import BackendSettings
from veracity_assets.project.validation import Strict

Task = Literal["embed", "relevance", "entailment", "generate"]
"""A text's unit vector; a (query, passage) logit; a (premise, hypothesis) pair's logits for
entailment, neutral and contradiction, in that order; or the reply to (instructions, message)."""

Texts = tuple[str, ...]

ONE_AT_A_TIME = RLock()
"""Threads share a loaded model, which already uses all the cores."""

ONLY_RUNTIME = {"int8": "onnx", "bfloat16": "torch"}
STORED_AS: dict[Task, str] = {"embed": "<f2", "relevance": "<f4", "entailment": "<f4"}
SAMPLE = ("The county's log shows that the bridge opened in 2019.", "The bridge opened in 2019.")


class LocalModel(Strict):
    task: Task
    name: str
    revision: str | None
    """None until it has been downloaded, or locked."""
    runtime: str = "onnx"
    dtype: str = "int8"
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
        found = cls.find(task, name, project.root, lock.revisions.get(name))
        return found.model_copy(update=_backend(settings, lock, found.folder))

    @classmethod
    def find(cls, task: Task, name: str, root: Path, locked: str | None = None) -> Self:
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
            folder=folder,
        )

    def with_weights(self, folder: Path) -> Self:
        """The model in `folder`, on the same backend."""
        backend = {"runtime": self.runtime, "device": self.device, "dtype": self.dtype}
        return self.find(self.task, str(folder), folder).model_copy(update=backend)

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
        if self.runtime == "torch":
            hardware.require_torch(f"The model '{self.name}'", self._how_to_avoid_torch())
        with ONE_AT_A_TIME:
            batches = import_module(BACKENDS[self.runtime]).BACKEND(self).answer(requests)
        while True:
            with ONE_AT_A_TIME:
                batch = next(batches, None)
            if batch is None:
                return
            yield batch

    def _how_to_avoid_torch(self) -> str:
        if cause := self.folder and convertible.obstacle(self.folder):
            return f"ONNX Runtime cannot run it, because {cause}."
        return "Or run `veracity lock --upgrade`, with `runtime`, `device` and `dtype` left unset."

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


def _backend(settings: BackendSettings, lock: Lock, folder: Path | None) -> dict[str, str]:
    """What is stated comes first, then what that implies, then the lock, then the hardware."""
    runtime, device, dtype = settings.runtime, settings.device, settings.dtype
    if runtime == "auto":
        usual = lock.runtime if device == "auto" else None
        runtime = ONLY_RUNTIME.get(dtype) or usual or hardware.best_runtime(device)
        if runtime == "onnx" and dtype != "int8" and folder and convertible.obstacle(folder):
            runtime = "torch"
    locked = lock.dtype if runtime == lock.runtime else None
    precision = (locked or hardware.best_dtype(runtime, device)) if dtype == "auto" else dtype
    return {"runtime": runtime, "device": device, "dtype": precision}
