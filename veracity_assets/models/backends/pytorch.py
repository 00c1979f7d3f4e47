"""Running an encoder with PyTorch: on a GPU, or where the ONNX runtime lacks its architecture."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import torch
import transformers

from veracity_assets.models.backends.encoder import POOLS, Batch, Encoder, Outputs, ahead, load
from veracity_assets.models.hardware import best_device
from veracity_assets.models.local import LocalModel

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def by_length(texts: Batch, tokens: int) -> Iterator[Batch]:
    """Batches of like length, so that little of the work is padding."""
    waiting = sorted(texts, key=lambda text: len(text.tokens))
    while waiting:
        size = max(1, tokens // len(waiting[-1].tokens))
        waiting, batch = waiting[:-size], waiting[-size:]
        yield batch


class TorchBackend(Encoder):
    def __init__(self, model: LocalModel, folder: Path) -> None:
        if model.dtype == "int8":
            raise ValueError("int8 needs the runtime 'onnx'")
        self.device = torch.device(best_device() if model.device == "auto" else model.device)
        self.tokens_per_batch = 32_768 if self.device.type == "cuda" else 1_600
        """A CPU is faster while a batch fits in its caches, and Apple's GPU shares its memory."""
        kind = "AutoModel" if model.task == "embed" else "AutoModelForSequenceClassification"
        self.network = (
            getattr(transformers, kind)
            .from_pretrained(folder, dtype=getattr(torch, model.dtype))
            .to(self.device)
            .eval()
        )
        published = transformers.AutoTokenizer.from_pretrained(folder)
        self._padding = published.pad_token_id or 0
        self._has_segments = "token_type_ids" in published.model_input_names
        super().__init__(model, folder, published.backend_tokenizer, self.network.config.to_dict())

    def run(self, texts: Iterable[Batch]) -> Iterator[tuple[Batch, Outputs]]:
        """A GPU works on the next batch while this one's answers are stored."""
        batches = (batch for part in texts for batch in by_length(part, self.tokens_per_batch))
        for batch, outputs in ahead(((x, self._start(x)) for x in batches), 1):
            yield batch, outputs.cpu().numpy()

    def inputs(self, batch: Batch) -> dict[str, Any]:
        longest = max(len(text.tokens) for text in batch)

        def padded(rows: list[list[int]], padding: int = 0) -> Any:
            filled = [row + [padding] * (longest - len(row)) for row in rows]
            return torch.tensor(filled, device=self.device)

        inputs = {
            "input_ids": padded([text.tokens for text in batch], self._padding),
            "attention_mask": padded([[1] * len(text.tokens) for text in batch]),
        }
        if self._has_segments:
            inputs["token_type_ids"] = padded([text.segments for text in batch])
        return inputs

    def _start(self, batch: Batch) -> Any:
        inputs = self.inputs(batch)
        with torch.inference_mode():
            output = self.network(**inputs)
            if self.task != "embed":
                return output.logits.float()
            mask = inputs["attention_mask"][..., None]
            return POOLS[self.pooling](torch, output.last_hidden_state.float(), mask)


BACKEND = lru_cache(maxsize=4)(partial(load, TorchBackend))
