"""A chat judge's settings, and its model as far as it shapes an answer."""

import os
import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from veracity_assets.errors import VeracityError
from veracity_assets.project.services import Address, JudgeSettings, Remote, Variable, endpoint
from veracity_assets.project.validation import Strict

OURS_TO_SEND = {"model", "messages", "system", "response_format", "stream"}
Dollars = Annotated[float, Field(ge=0)]


class ChatJudgeSettings(Remote, JudgeSettings):
    provider: Literal["openai", "anthropic"]
    """`openai` is any OpenAI-compatible server."""
    base_url: Address
    """No host is ever assumed, and redirects are not followed."""
    model: Annotated[str, Field(min_length=1)]
    """As the service names it."""
    cache_name: Annotated[str, Field(min_length=1)] | None = None
    """Stands for the address in the cache key, so a model that moves keeps its answers."""
    api_key_env: Variable | None = None
    """The environment variable that holds the key."""
    max_tokens: Annotated[int, Field(ge=1)] = 4096
    """For a reply, reasoning included."""
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    """Left out if an OpenAI-compatible server refuses it."""
    parameters: dict[str, Any] = Field(default_factory=dict)
    """Further fields of the request: `{ reasoning_effort = "low" }`."""
    context_tokens: Annotated[int, Field(ge=1)] | None = None
    """A longer request fails unsent. Set it for Ollama, which cuts prompts silently."""
    input_usd_per_million: Dollars | None = None
    """A price, for the ledger."""
    output_usd_per_million: Dollars | None = None
    """Likewise."""
    daily_calls: Annotated[int, Field(ge=0)] | None = None
    """A cap for a UTC day, over all of the project's runs."""
    daily_cost_usd: Dollars | None = None
    """Likewise."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.input_usd_per_million is None) != (self.output_usd_per_million is None):
            raise ValueError("give both input_usd_per_million and output_usd_per_million")
        if self.daily_cost_usd is not None and self.input_usd_per_million is None:
            raise ValueError(
                "daily_cost_usd needs input_usd_per_million and output_usd_per_million"
            )
        if taken := sorted(self.parameters.keys() & {*OURS_TO_SEND, "max_tokens", "temperature"}):
            raise ValueError(f"parameters cannot set '{taken[0]}'")
        return self

    def price(self, input_tokens: float, output_tokens: float) -> float | None:
        """None where the settings give no prices."""
        if self.input_usd_per_million is None or self.output_usd_per_million is None:
            return None
        read = input_tokens * self.input_usd_per_million
        return (read + output_tokens * self.output_usd_per_million) / 1e6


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
