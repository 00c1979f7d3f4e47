"""Running an encoder with ONNX Runtime, a batch on each core."""

import json
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from platformdirs import user_cache_path
from tokenizers import Tokenizer

from veracity_assets.models.backends.encoder import POOLS, Batch, Encoder, Outputs, ahead, load
from veracity_assets.models.convertible import obstacle
from veracity_assets.models.hardware import cores
from veracity_assets.models.local import LocalModel
from veracity_assets.store.files import build_once

GRAPH_VERSION = 1
"""Raise it when the graphs change, so that models are converted again."""
GRAPH = "model.onnx"
TOKENS_PER_BATCH = 256
"""A batch whose activations stay in a core's cache is faster than a larger one."""

onnxruntime.disable_telemetry_events()


class OnnxBackend(Encoder):
    def __init__(self, model: LocalModel, folder: Path) -> None:
        if cause := obstacle(folder):
            raise ValueError(f"{cause}, so it needs the runtime 'torch'")
        if model.dtype == "bfloat16" or model.device not in ("auto", "cpu"):
            raise ValueError("bfloat16 and GPUs need the runtime 'torch'")
        config = json.loads((folder / "config.json").read_bytes())
        super().__init__(model, folder, Tokenizer.from_file(str(folder / "tokenizer.json")), config)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every length of text
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.log_severity_level = 4
        graph = converted(model, folder, config)
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # the runtime's errors share no base class
            advice = f"Delete {graph.parent} to convert it again."
            raise ValueError(f"its converted copy does not load. {advice} {error}") from None

    def run(self, texts: Iterable[Batch]) -> Iterator[tuple[Batch, Outputs]]:
        with ThreadPoolExecutor(cores()) as pool:
            batches = (batch for part in texts for batch in _of_one_length(part))
            started = ((batch, pool.submit(self._forward, batch)) for batch in batches)
            yield from ((batch, work.result()) for batch, work in ahead(started, 2 * cores()))

    def _forward(self, batch: Batch) -> Any:
        _, tokens, segments = (np.array(x, np.int64) for x in zip(*batch, strict=True))
        [outputs] = self._session.run(None, {"tokens": tokens, "segments": segments})
        if self.task != "embed":
            return outputs
        return POOLS[self.pooling](np, outputs, np.ones((*tokens.shape, 1), np.int16))


def converted(model: LocalModel, folder: Path, config: dict[str, Any]) -> Path:
    name = f"{model.revision}-{model.task}-{model.dtype}-{GRAPH_VERSION}"
    kept = user_cache_path("veracity") / "models" / name

    def write(draft: Path) -> None:
        from veracity_assets.models.backends.onnx.conversion import convert

        convert(model, folder, config, draft / GRAPH)

    build_once(kept, write)
    return kept / GRAPH


def _of_one_length(texts: Batch) -> Iterator[Batch]:
    def length(text: Any) -> int:
        return len(text.tokens)

    for tokens, group in groupby(sorted(texts, key=length, reverse=True), length):
        alike, size = list(group), max(1, TOKENS_PER_BATCH // tokens)
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


BACKEND = lru_cache(maxsize=4)(partial(load, OnnxBackend))
