"""What every runtime of a transformer encoder shares: tokenizing, pooling and reading labels."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from veracity_assets.errors import VeracityError
from veracity_assets.models import embedders
from veracity_assets.models.answer import Answer
from veracity_assets.models.backend import Backend
from veracity_assets.models.local import LocalModel, Texts

TOKENIZED_AT_ONCE = 4_096
MAX_TOKENS = 512
ROOM_FOR_EVIDENCE = 64
NLI_LABELS = ("entail", "neutral", "contradict")
SUPPORTED = re.compile(r"(?:entail|support|consistent|grounded|factual|faithful)\w*|(?:label_)?1")
NEVER = 20.0

POOLS: dict[str, Callable[[Any, Any, Any], Any]] = {
    "mean": lambda xp, states, mask: (states * mask).sum(1),
    "cls": lambda xp, states, mask: states[:, 0],
    "max": lambda xp, states, mask: xp.amax(xp.where(mask > 0, states, -xp.inf), 1),
    "lasttoken": lambda xp, states, mask: states[range(len(states)), mask[..., 0].sum(1) - 1],
    "weightedmean": lambda xp, states, mask: (states * mask * mask.cumsum(1)).sum(1),
}
"""From a batch's states to its vectors, which are then normalised. `xp` is numpy or torch."""

CLAIM_SIDE = {"relevance": (0, "only_second"), "entailment": (1, "only_first")}
"""For each task on a pair: which of the two is the claim, and how to cut the other to fit."""


class Tokenized(NamedTuple):
    position: int
    """Among the requests."""
    tokens: list[int]
    segments: list[int]


Item = TypeVar("Item")
Runtime = TypeVar("Runtime")
Batch = list[Tokenized]
Outputs = NDArray[np.float32]
"""For each text of a batch, its pooled states or its logits."""


class Encoder(Backend):
    """A runtime adds `run`."""

    def __init__(
        self, model: LocalModel, folder: Path, tokenizer: Tokenizer, config: dict[str, Any]
    ) -> None:
        super().__init__(model)
        self.task, self.pooling = model.task, embedders.pooling(folder)
        named = config.get("id2label") or {0: "label_0", 1: "label_1"}
        labels = {str(name).lower(): int(at) for at, name in named.items()}
        self.labels = _nli_outputs(labels) if self.task == "entailment" else [0]
        if self.task == "generate":
            raise ValueError(f"the runtime '{model.runtime}' does not generate")
        if self.task == "relevance" and len(labels) != 1:
            raise ValueError(f"a cross-encoder has one output, and this has {len(labels)}")
        if self.task == "embed" and self.pooling not in POOLS:
            raise ValueError(f"its pooling is {self.pooling}, which is none of {', '.join(POOLS)}")
        if self.task == "embed" and embedders.has_more_layers(folder):
            raise ValueError("it has dense layers after its pooling")

        trained_on = embedders.stated(folder / "sentence_bert_config.json", "max_seq_length")
        longest = embedders.stated(folder / "tokenizer_config.json", "model_max_length")
        self.max_tokens = int(min(MAX_TOKENS, trained_on or longest or MAX_TOKENS))
        self.tokenizer = tokenizer
        _, cut = CLAIM_SIDE.get(self.task, (0, "longest_first"))
        tokenizer.enable_truncation(self.max_tokens, strategy=cut)
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text stays text

    def run(self, texts: Iterable[Batch]) -> Iterator[tuple[Batch, Outputs]]:
        """Regroup the texts into batches that suit the hardware, and run those."""
        raise NotImplementedError

    def answer(self, requests: Sequence[Texts]) -> Iterator[list[Answer]]:
        too_long = self.claims_that_do_not_fit(requests)
        yield [Answer(at, None, "the claim is too long for it") for at in sorted(too_long)]
        fitting = [at for at in range(len(requests)) if at not in too_long]
        fitting.sort(key=lambda at: sum(map(len, requests[at])), reverse=True)
        began = time.perf_counter()
        for batch, outputs in self.run(self._tokenized_ahead(requests, fitting)):
            seconds = (time.perf_counter() - began) / len(batch)
            answer = partial(self.as_answer, seconds=seconds, output_tokens=0)
            yield [
                answer(text.position, output, input_tokens=len(text.tokens))
                for text, output in zip(batch, self._finished(outputs), strict=True)
            ]
            began = time.perf_counter()

    def claims_that_do_not_fit(self, requests: Sequence[Texts]) -> set[int]:
        """Evidence may be cut to fit the model. A claim never is."""
        if self.task not in CLAIM_SIDE:
            return set()
        side, _ = CLAIM_SIDE[self.task]
        claims = [*{texts[side] for texts in requests}]
        as_evidence = self.tokenizer.encode_batch_fast(
            [(x, "") if side else ("", x) for x in claims]
        )
        long = {
            claim
            for claim, encoded in zip(claims, as_evidence, strict=True)
            if encoded.special_tokens_mask.count(0) > self.max_tokens - ROOM_FOR_EVIDENCE
        }
        return {at for at, texts in enumerate(requests) if texts[side] in long}

    def tokenize(self, requests: Sequence[Texts], positions: Sequence[int]) -> Batch:
        inputs = [requests[at] if self.task in CLAIM_SIDE else requests[at][0] for at in positions]
        encoded = zip(positions, self.tokenizer.encode_batch_fast(inputs), strict=True)
        return [Tokenized(at, text.ids, text.type_ids) for at, text in encoded]

    def ordered(self, xp: Any, logits: Any) -> Any:
        """As `Task` has them. A checker cannot tell silence from denial, so it never refutes."""
        chosen = logits[:, self.labels]
        if len(self.labels) != 2:
            return chosen
        return xp.hstack([chosen, xp.amin(chosen, 1)[:, None] - NEVER])

    def _finished(self, outputs: Outputs) -> Any:
        if self.task == "embed":
            return outputs / np.linalg.norm(outputs, axis=1, keepdims=True)
        return self.ordered(np, outputs)

    def _tokenized_ahead(self, requests: Sequence[Texts], positions: list[int]) -> Iterator[Batch]:
        """Each part is tokenized while the part before it runs."""
        with ThreadPoolExecutor(1) as pool:
            starts = range(0, len(positions), TOKENIZED_AT_ONCE)
            parts = (positions[start : start + TOKENIZED_AT_ONCE] for start in starts)
            started = (pool.submit(self.tokenize, requests, part) for part in parts)
            yield from (future.result() for future in ahead(started, 1))


def load(backend: Callable[[LocalModel, Path], Runtime], model: LocalModel) -> Runtime:
    if model.folder is None:
        raise VeracityError(f"The model '{model.name}' has not been downloaded.")
    try:
        return backend(model, model.folder)
    except Exception as error:  # the readers of weights and tokenizers share no base class
        cause = str(error).strip().partition("\n")[0]
        raise VeracityError(f"The model '{model.name}' cannot be used: {cause}") from None


def ahead(items: Iterable[Item], count: int) -> Iterator[Item]:
    """The same items. Each is given only once `count` later ones have been taken from `items`."""
    taken: deque[Item] = deque()
    for item in items:
        taken.append(item)
        if len(taken) > count:
            yield taken.popleft()
    yield from taken


def _nli_outputs(labels: dict[str, int]) -> list[int]:
    """Entailment, neutral and contradiction; or a checker's supported and unsupported."""
    three = [at for name in NLI_LABELS for label, at in labels.items() if label.startswith(name)]
    supported = [at for label, at in labels.items() if SUPPORTED.fullmatch(label)]
    if len(labels) == 2 and len(supported) == 1:
        return [supported[0], 1 - supported[0]]
    if len(three) != len(NLI_LABELS):
        raise ValueError(
            "an NLI model has three labels, and a checker two of which one means supported; "
            f"these are {list(labels)}"
        )
    return three
