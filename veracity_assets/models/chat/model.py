"""A chat judge's model, as far as it shapes an answer."""

import os
import re
from typing import Any

from pydantic import Field

from veracity_assets.errors import VeracityError
from veracity_assets.project.services import ChatJudgeSettings, endpoint
from veracity_assets.project.validation import Strict


class ChatModel(Strict):
    """The fields that are dumped enter cache keys and fingerprints."""

    provider: str
    endpoint: str
    """Its address, or the `cache_name` that stands for it."""
    name: str
    max_tokens: int
    temperature: float | None
    parameters: dict[str, Any]
    judge: str = Field(exclude=True)
    settings: ChatJudgeSettings = Field(exclude=True, repr=False)
    never_send: tuple[str, ...] = Field(exclude=True)

    @classmethod
    def of(
        cls, judge: str, settings: ChatJudgeSettings, never_send: tuple[str, ...] = ()
    ) -> "ChatModel":
        # Anthropic's newer models refuse any temperature; local servers default to a high one.
        usual = 0 if settings.provider == "openai" else None
        place = settings.cache_name or settings.base_url
        return cls(
            provider=settings.provider,
            endpoint=endpoint(place) if "://" in place else place,
            name=settings.model,
            max_tokens=settings.max_tokens,
            temperature=usual if settings.temperature is None else settings.temperature,
            parameters=settings.parameters,
            judge=judge,
            settings=settings,
            never_send=never_send,
        )

    def api_key(self) -> str | None:
        if not (variable := self.settings.api_key_env):
            return None
        key = os.environ.get(variable, "").strip()
        if not re.fullmatch(r"[!-~]+", key):
            cause = "holds characters that no key has" if key else "is not set"
            raise VeracityError(
                f"The judge '{self.judge}' takes its key from the environment variable "
                f"{variable}, which {cause}."
            )
        return key
