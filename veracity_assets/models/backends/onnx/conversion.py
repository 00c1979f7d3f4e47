"""Converting a model's published weights to an ONNX graph, once for each machine."""

import re
from pathlib import Path
from typing import Any

from safetensors import safe_open

from veracity_assets.models.backends.onnx import architectures
from veracity_assets.models.backends.onnx.graph import Graph
from veracity_assets.models.backends.onnx.products import MULTIPLY, Array
from veracity_assets.models.convertible import ARCHITECTURES
from veracity_assets.models.local import LocalModel


def convert(model: LocalModel, folder: Path, config: dict[str, Any], path: Path) -> None:
    files = sorted(folder.glob("model*.safetensors"))
    places = {_short(key): (file, key) for file in files for key in _open(file).keys()}  # noqa: SIM118

    def stored(name: str) -> Array:
        if name not in places:
            raise ValueError(f"its weights lack {name}")
        file, key = places[name]
        return _open(file).get_tensor(key)  # type: ignore[no-any-return]

    with path.with_suffix(".weights").open("wb") as weights:
        graph = Graph(weights)
        architecture = getattr(architectures, ARCHITECTURES[config["model_type"]])
        network = architecture(graph, config, stored, MULTIPLY[model.dtype])
        is_embedder = model.task == "embed"
        graph.save(network.states(first_only=False) if is_embedder else network.logits(), path)


def _open(file: Path) -> Any:
    return safe_open(file, "numpy")


def _short(name: str) -> str:
    """Without the architecture's prefix, and in today's names for a layer norm's parameters."""
    name = re.sub(r"^(bert|roberta|deberta)\.", "", name)
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")
