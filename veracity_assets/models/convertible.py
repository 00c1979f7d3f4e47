"""Which models the ONNX runtime can run. PyTorch runs the rest."""

import json
from pathlib import Path

from veracity_assets.errors import VeracityError

ARCHITECTURES = {
    "bert": "Bert",
    "roberta": "Roberta",
    "xlm-roberta": "Roberta",
    "deberta-v2": "Deberta",
}
"""By a configuration's `model_type`, the class in `backends/onnx/architectures.py`."""
USUAL = {
    "hidden_act": "gelu",
    "pooler_hidden_act": "gelu",
    "position_embedding_type": "absolute",
    "is_decoder": False,
    "conv_kernel_size": 0,
    "auto_map": None,
}
DEBERTA_V3 = {"relative_attention": True, "share_att_key": True, "norm_rel_ebd": "layer_norm"}


def obstacle(folder: Path) -> str | None:
    """Why the model in this folder cannot be converted, if its files show that it cannot."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
    except FileNotFoundError:
        return None
    except ValueError:
        raise VeracityError(f"{folder / 'config.json'}: not valid JSON.") from None
    if (kind := config.get("model_type")) not in ARCHITECTURES:
        return f"its architecture is {kind}"
    if not (folder / "tokenizer.json").exists() or not any(folder.glob("model*.safetensors")):
        return "it lacks tokenizer.json or safetensors weights"
    width = config.get("hidden_size", 1)
    usual = USUAL | {"embedding_size": width}
    is_usual = all(config.get(key, value) == value for key, value in usual.items())
    is_usual &= width % 16 == config.get("intermediate_size", 1) % 16 == 0
    if kind == "deberta-v2":
        is_usual &= DEBERTA_V3.items() <= config.items() and config.get("position_buckets", 0) > 0
        is_usual &= all(term in str(config.get("pos_att_type")) for term in ("c2p", "p2c"))
    return None if is_usual else f"it is an unusual variant of {kind}"
