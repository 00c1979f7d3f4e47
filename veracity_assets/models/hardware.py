"""What this machine runs models best with."""

import os
import platform
import shutil
from functools import cache
from importlib.util import find_spec
from typing import Literal

import polars as pl

from veracity_assets.errors import VeracityError


def has_torch() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def require_torch(who: str, otherwise: str = "") -> None:
    if not has_torch():
        how = "Install Veracity again with its extra: pip install '.[torch]'."
        raise VeracityError(
            f"{who} needs PyTorch, which is not installed. {how} {otherwise}".strip()
        )


@cache
def best_device() -> str:
    """Importing PyTorch takes seconds, so it is asked only on a machine that may have a GPU."""
    if not (_may_have_a_gpu() and has_torch()):
        return "cpu"
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def best_runtime(device: str = "auto") -> Literal["onnx", "torch"]:
    return "onnx" if (best_device() if device == "auto" else device) == "cpu" else "torch"


def best_dtype(runtime: str, device: str = "auto") -> Literal["int8", "bfloat16", "float32"]:
    if runtime == "onnx":
        return "int8"
    device = best_device() if device == "auto" else device
    return "bfloat16" if device.startswith("cuda") and has_bfloat16(device) else "float32"


def has_bfloat16(device: str) -> bool:
    """Built in, that is. Older hardware emulates it, more slowly than it runs float32."""
    if not has_torch():
        return False
    import torch

    if device.startswith("cuda") and torch.cuda.is_available():
        return bool(torch.cuda.get_device_capability(device) >= (8, 0))
    return device == "cpu" and any(
        map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16"))
    )


def cores() -> int:
    """Polars counts those that the process may use, within a container's quota."""
    stated = os.environ.get("OMP_NUM_THREADS", "")
    return int(stated) if stated.isdecimal() and int(stated) else pl.thread_pool_size()


def _may_have_a_gpu() -> bool:
    is_apple = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    return is_apple or any(map(shutil.which, ("nvidia-smi", "rocm-smi", "amd-smi")))
