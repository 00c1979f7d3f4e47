"""Running a local model with PyTorch. Importing this takes seconds, so only a cache miss does."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import torch
import transformers

from veracity_assets.errors import VeracityError
from veracity_assets.models import embedders
from veracity_assets.models.answer import Answer
from veracity_assets.models.backend import Backend
from veracity_assets.models.encoders import Bert, quicker
from veracity_assets.models.local import LocalModel, Texts

TOKENIZED_AT_ONCE = 4_096
MAX_TOKENS = 512
ROOM_FOR_EVIDENCE = 64
NLI_LABELS = ("entail", "neutral", "contradict")
SUPPORTED = re.compile(r"(?:entail|support|consistent|grounded|factual|faithful)\w*|(?:label_)?1")
NEVER = 20.0
POOLS: dict[str, Callable[[Any], Any]] = {
    "mean": lambda states: states.sum(0),
    "cls": lambda states: states[0],
    "max": lambda states: states.amax(0),
    "lasttoken": lambda states: states[-1],
    "weightedmean": lambda states: torch.arange(1, len(states) + 1).to(states) @ states,
}
"""From a text's states to its vector, which is then normalised."""

# For each task on a pair: which of the two is the claim, and how to cut the other to fit.
CLAIM_SIDE = {"relevance": (0, "only_second"), "entailment": (1, "only_first")}

Tokenized = tuple[int, dict[str, list[int]]]
"""A request's position, and its tokens."""

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def by_length(entries: Sequence[Tokenized], tokens: int) -> Iterator[list[Tokenized]]:
    """Batches of like length, so that little of the work is padding."""
    waiting = sorted(entries, key=lambda entry: len(entry[1]["input_ids"]))
    while waiting:
        size = max(1, tokens // len(waiting[-1][1]["input_ids"]))
        waiting, batch = waiting[:-size], waiting[-size:]
        yield batch


class TorchBackend(Backend):
    def __init__(self, model: LocalModel, folder: Path) -> None:
        super().__init__(model)
        if model.task == "generate":
            raise ValueError("the runtime 'torch' does not generate")
        self.task = model.task
        best = "cuda" if torch.cuda.is_available() else "cpu"
        self.device = torch.device(best if model.device == "auto" else model.device)
        self.tokens_per_batch = 1_600 if self.device.type == "cpu" else 32_768
        """On a CPU, a batch whose activations stay in its caches is faster than a larger one."""
        kind = "AutoModel" if self.task == "embed" else "AutoModelForSequenceClassification"
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.network = (
            getattr(transformers, kind)
            .from_pretrained(folder, dtype=getattr(torch, model.dtype))
            .to(self.device)
            .eval()
        )
        trained_on = embedders.stated(folder / "sentence_bert_config.json", "max_seq_length")
        self.max_tokens = min(MAX_TOKENS, trained_on or self.tokenizer.model_max_length)
        self.pooling = embedders.pooling(folder)
        labels = {str(name).lower(): at for at, name in self.network.config.id2label.items()}
        self.logits = _nli_outputs(labels) if self.task == "entailment" else [0]
        if self.task == "relevance" and len(labels) != 1:
            raise ValueError(f"a cross-encoder has one output, and this has {len(labels)}")
        if self.task == "embed" and self.pooling not in POOLS:
            raise ValueError(f"its pooling is {self.pooling}, which is none of {', '.join(POOLS)}")
        if self.task == "embed" and embedders.has_more_layers(folder):
            raise ValueError("it has dense layers after its pooling")

    def answer(self, requests: Sequence[Texts]) -> Iterator[list[Answer]]:
        for start in range(0, len(requests), TOKENIZED_AT_ONCE):
            some = dict(enumerate(requests[start : start + TOKENIZED_AT_ONCE], start))
            if too_long := self.claims_that_do_not_fit(some):
                yield [Answer(index, None, "the claim is too long for it") for index in too_long]
            fitting = self.tokenize({i: texts for i, texts in some.items() if i not in too_long})
            for batch in by_length(fitting, self.tokens_per_batch):
                began = time.perf_counter()
                outputs = self.forward([tokens for _, tokens in batch])
                seconds = (time.perf_counter() - began) / len(batch)
                answer = partial(self.as_answer, seconds=seconds, output_tokens=0)
                yield [
                    answer(index, output, input_tokens=len(tokens["input_ids"]))
                    for (index, tokens), output in zip(batch, outputs, strict=True)
                ]

    def claims_that_do_not_fit(self, requests: dict[int, Texts]) -> set[int]:
        """Evidence may be cut to fit the model. A claim never is."""
        if self.task not in CLAIM_SIDE:
            return set()
        side, _ = CLAIM_SIDE[self.task]
        limit = self.max_tokens - ROOM_FOR_EVIDENCE
        claims = {texts[side] for texts in requests.values()}
        long = {claim for claim in claims if len(self.tokenizer.tokenize(claim)) > limit}
        return {index for index, texts in requests.items() if texts[side] in long}

    def tokenize(self, requests: dict[int, Texts]) -> list[Tokenized]:
        if not requests:
            return []
        truncation = CLAIM_SIDE[self.task][1] if self.task in CLAIM_SIDE else True
        sides = [list(side) for side in zip(*requests.values(), strict=True)]
        encoded = self.tokenizer(
            *sides, truncation=truncation, max_length=self.max_tokens, split_special_tokens=True
        )
        return [
            (index, {name: values[at] for name, values in encoded.items()})
            for at, index in enumerate(requests)
        ]

    def forward(self, batch: list[dict[str, list[int]]]) -> Any:
        with torch.inference_mode():
            outputs = self._quickly(batch) if self._quicker else self._as_published(batch)
        if self.task != "embed":
            return self.ordered(outputs).float().cpu().numpy()
        pooled = [POOLS[self.pooling](states.float()) for states in outputs]
        return torch.nn.functional.normalize(torch.stack(pooled).float()).cpu().numpy()

    def ordered(self, logits: Any) -> Any:
        """As `Task` has them. A checker cannot tell silence from denial, so it never refutes."""
        chosen = logits[:, self.logits]
        if len(self.logits) != 2:
            return chosen
        return torch.cat([chosen, chosen.min(1, keepdim=True).values - NEVER], 1)

    @cached_property
    def _quicker(self) -> Bert | None:
        """A GPU does better on padded batches."""
        return quicker(self.network, self.max_tokens) if self.device.type == "cpu" else None

    def _quickly(self, batch: list[dict[str, list[int]]]) -> Any:
        assert self._quicker
        texts = [{k: torch.tensor([x[k]]) for k in x if k != "attention_mask"} for x in batch]
        if self.task == "embed":
            return self._quicker.states(texts, first_only=self.pooling == "cls")
        return self._quicker.logits(texts)

    def _as_published(self, batch: list[dict[str, list[int]]]) -> Any:
        """The logits, or each text's last hidden states."""
        inputs = self.tokenizer.pad(batch, return_tensors="pt").to(self.device)
        output = self.network(**inputs)
        if self.task != "embed":
            return output.logits
        each = zip(output.last_hidden_state, inputs["attention_mask"].bool(), strict=True)
        return [states[is_a_token] for states, is_a_token in each]


def load(model: LocalModel) -> TorchBackend:
    if model.folder is None:
        raise VeracityError(f"The model '{model.name}' has not been downloaded.")
    try:
        return TorchBackend(model, model.folder)
    except Exception as error:  # transformers and its weight readers share no base class
        cause = str(error).strip().partition("\n")[0]
        raise VeracityError(f"The model '{model.name}' cannot be used: {cause}") from None


BACKEND = lru_cache(maxsize=4)(load)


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
