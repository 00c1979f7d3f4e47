"""The registries of judges and of backends. Each module is imported when first needed."""

from importlib import import_module
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from veracity_assets.models.judge import Judge

JUDGES = {
    "local": "veracity_assets.models.judges.local",
    "openai": "veracity_assets.models.judges.chat",
    "anthropic": "veracity_assets.models.judges.chat",
}
"""By `provider`, the module that has its class as `JUDGE`."""
BACKENDS = {
    "onnx": "veracity_assets.models.backends.onnx.runtime",
    "torch": "veracity_assets.models.backends.pytorch",
    "python": "veracity_assets.models.backends.function",
}
"""By `runtime`, the module whose `BACKEND` is called with a model to load it."""


def judge_class(provider: str) -> type["Judge"]:
    return cast(type["Judge"], import_module(JUDGES[provider]).JUDGE)
