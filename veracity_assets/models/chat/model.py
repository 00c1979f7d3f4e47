"""A chat judge's settings, and its model as far as it shapes an answer."""

import os
import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from veracity_assets.errors import VeracityError
from veracity_assets.models.chat.prices import Prices
from veracity_assets.project.services import Address, JudgeSettings, Remote, Variable, endpoint
from veracity_assets.project.validation import Share, Strict

OURS_TO_SEND = {"model", "messages", "system", "response_format", "stream"}
FLEX_TIMEOUT_S = 900
CACHE_WRITE_MARKUP = 1.25
KEEPS_ITS_TEMPERATURE = re.compile(r"gemini-(?![12]\b)", re.I)
"""Google warns that Gemini 3 and later may loop below their default temperature."""
Dollars = Annotated[float, Field(ge=0)]


class ChatJudgeSettings(Remote, JudgeSettings):
    provider: Literal["openai", "anthropic"]
    """The API to use. `openai` means any OpenAI-compatible server."""
    base_url: Address
    """The server's address. There is no default, and redirects are not followed."""
    model: Annotated[str, Field(min_length=1)]
    """The model's name at that service."""
    cache_name: Annotated[str, Field(min_length=1)] | None = None
    """Replaces the address in the cache key, so cached answers survive a change of address."""
    api_key_env: Variable | None = None
    """The environment variable that holds the API key."""
    max_tokens: Annotated[int, Field(ge=1)] = 4096
    """The most tokens in a reply, including reasoning."""
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    """Omitted if an OpenAI-compatible server refuses it, and for Gemini 3 unless you set it."""
    parameters: dict[str, Any] = Field(default_factory=dict)
    """Extra fields for the request: `{ reasoning_effort = "low" }`."""
    context_tokens: Annotated[int, Field(ge=1)] | None = None
    """A longer request fails without being sent. Set it if the server truncates silently."""
    tier: Literal["standard", "flex", "batch"] = "standard"
    """`flex` and `batch` are slower and cheaper. All three share their cached answers."""
    tier_discount: Share = 0.5
    """The discount on the prices under `flex` or `batch`, as a fraction."""
    batch_size: Annotated[int, Field(ge=1, le=50_000)] = 10_000
    """The most requests in one batch."""
    batch_wait_s: Annotated[float, Field(ge=0)] | None = None
    """Seconds to wait for a batch before leaving it to a later run. By default, no limit."""
    input_usd_per_million: Dollars | None = None
    """The standard price of input tokens, for `plan`, the log of calls and the caps."""
    output_usd_per_million: Dollars | None = None
    """The standard price of output tokens. Reasoning is billed as output."""
    cached_input_usd_per_million: Dollars | None = None
    """The price of tokens read from the service's prompt cache. By default, the input price."""
    cache_write_usd_per_million: Dollars | None = None
    """The price of tokens written to that cache. By default, 1.25 times the input price."""
    daily_calls: Annotated[int, Field(ge=0)] | None = None
    """The most calls in a UTC day, over all of the project's runs."""
    daily_cost_usd: Dollars | None = None
    """The most US dollars in a UTC day, over all of the project's runs."""

    @model_validator(mode="before")
    @classmethod
    def _flex_is_slow(cls, values: Any) -> Any:
        is_flex = isinstance(values, dict) and values.get("tier") == "flex"
        return {"timeout_s": FLEX_TIMEOUT_S} | values if is_flex else values

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.input_usd_per_million is None) != (self.output_usd_per_million is None):
            raise ValueError("give both input_usd_per_million and output_usd_per_million")
        for key in (
            "daily_cost_usd",
            "cached_input_usd_per_million",
            "cache_write_usd_per_million",
        ):
            if getattr(self, key) is not None and self.input_usd_per_million is None:
                raise ValueError(f"{key} needs input_usd_per_million and output_usd_per_million")
        if self.tier == "flex" and self.provider != "openai":
            raise ValueError("Anthropic has no flex tier: use `batch`")
        if self.tier != "standard" and "service_tier" in self.parameters:
            raise ValueError("give either `tier`, or `service_tier` in parameters")
        if self.tier == "batch" and endpoint(self.base_url).endswith("/chat/completions"):
            raise ValueError("batches need a base_url that ends before /chat/completions")
        if taken := sorted(self.parameters.keys() & {*OURS_TO_SEND, "max_tokens", "temperature"}):
            raise ValueError(f"parameters cannot set '{taken[0]}'")
        return self

    @property
    def uses_batches(self) -> bool:
        return self.tier == "batch"

    def price(self, input_tokens: float, output_tokens: float) -> float | None:
        """None where the settings give no prices."""
        prices = self.prices(discounted=self.tier != "standard")
        return prices.cost(input_tokens, output_tokens) if prices else None

    def prices(self, *, discounted: bool) -> Prices | None:
        read, written = self.input_usd_per_million, self.output_usd_per_million
        if read is None or written is None:
            return None
        cached, cache_write = self.cached_input_usd_per_million, self.cache_write_usd_per_million
        cached = read if cached is None else cached
        cache_write = read * CACHE_WRITE_MARKUP if cache_write is None else cache_write
        share = 1 - self.tier_discount if discounted else 1
        return Prices(*(share * price for price in (read, written, cached, cache_write)))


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

    @property
    def address(self) -> str:
        return endpoint(self.settings.base_url)

    @property
    def sent_temperature(self) -> float | None:
        is_left_out = self.settings.temperature is None and KEEPS_ITS_TEMPERATURE.search(self.name)
        return None if is_left_out else self.temperature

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
