"""The settings of what Veracity reaches over HTTP: chat judges and web collections."""

import re
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from veracity_assets.project.ladder import SourceType
from veracity_assets.project.plugins import FunctionName
from veracity_assets.project.validation import Strict

PUBLIC_SOURCES = {
    "wikipedia": "https://en.wikipedia.org/w/api.php",
    "europepmc": "https://www.ebi.ac.uk/europepmc/webservices/rest",
}
OURS_TO_SEND = {"model", "messages", "system", "response_format", "stream"}


def _address(url: str) -> str:
    """Its messages do not repeat the URL, which may hold a key."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not re.fullmatch(r"[!-~]+", url):
        raise ValueError("must be a URL that starts with http:// or https://")
    return url


def _variable(name: str) -> str:
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
        raise ValueError("must name an environment variable in capitals, and not be the key itself")
    return name


def _contact(contact: str) -> str:
    if not re.fullmatch(r"[ -~]{3,200}", contact):
        raise ValueError("must be an email address or a URL, in ASCII")
    return contact


Address = Annotated[str, AfterValidator(_address)]
Variable = Annotated[str, AfterValidator(_variable)]
Dollars = Annotated[float, Field(ge=0)]


class Remote(Strict):
    """How a service is called. None of this shapes an answer."""

    concurrency: Annotated[int, Field(ge=1, le=512)] = 8
    requests_per_minute: Annotated[float, Field(gt=0)] | None = None
    timeout_s: Annotated[float, Field(gt=0, le=3600)] = 120
    retries: Annotated[int, Field(ge=0, le=20)] = 6


class ChatJudgeSettings(Remote):
    provider: Literal["openai", "anthropic"]
    base_url: Address
    model: Annotated[str, Field(min_length=1)]
    cache_name: Annotated[str, Field(min_length=1)] | None = None
    vendor: str | None = None
    api_key_env: Variable | None = None
    max_tokens: Annotated[int, Field(ge=1)] = 4096
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    parameters: dict[str, Any] = Field(default_factory=dict)
    context_tokens: Annotated[int, Field(ge=1)] | None = None
    input_usd_per_million: Dollars | None = None
    output_usd_per_million: Dollars | None = None
    daily_calls: Annotated[int, Field(ge=0)] | None = None
    daily_cost_usd: Dollars | None = None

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


class WebCollection(Remote):
    source: Literal["wikipedia", "europepmc", "searxng", "python"] = "python"
    function: FunctionName | None = None
    contact: Annotated[str, AfterValidator(_contact)] | None = None
    base_url: Address | None = None
    source_type: SourceType | None = None
    edition: str = ""
    fetch_pages: bool = True
    private_hosts: tuple[str, ...] = ()
    concurrency: Annotated[int, Field(ge=1, le=64)] = 3
    requests_per_minute: Annotated[float, Field(gt=0)] | None = 180
    timeout_s: Annotated[float, Field(gt=0, le=3600)] = 30

    @model_validator(mode="after")
    def _has_an_address(self) -> Self:
        if (self.source == "python") != bool(self.function):
            raise ValueError("give either a service as `source`, or a `function` of your own")
        if not self.function and not self.contact:
            raise ValueError("contact: this key is required")
        if not self.base_url and self.source == "searxng":
            raise ValueError(f"{self.source} needs the `base_url` of your own instance")
        return self

    @property
    def url(self) -> str:
        return self.base_url or PUBLIC_SOURCES.get(self.source, f"python://project/{self.function}")


def endpoint(url: str) -> str:
    """A URL without the parts that may hold a key, fit for a cache key or a message."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
