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
    """Requests in flight."""
    requests_per_minute: Annotated[float, Field(gt=0)] | None = None
    """The most that are started."""
    timeout_s: Annotated[float, Field(gt=0, le=3600)] = 120
    """For one request."""
    retries: Annotated[int, Field(ge=0, le=20)] = 6
    """For one call."""


class ChatJudgeSettings(Remote):
    provider: Literal["openai", "anthropic"]
    """`openai` is any OpenAI-compatible server."""
    base_url: Address
    """No host is ever assumed, and redirects are not followed."""
    model: Annotated[str, Field(min_length=1)]
    """As the service names it."""
    cache_name: Annotated[str, Field(min_length=1)] | None = None
    """Stands for the address in the cache key, so a model that moves keeps its answers."""
    vendor: str | None = None
    """Who made the model, for the panel's action. By default, told from its name."""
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


class WebCollection(Remote):
    source: Literal["wikipedia", "europepmc", "searxng", "python"] = "python"
    """The service. `python` goes with `function`."""
    function: FunctionName | None = None
    """Your own `module:function` to search with."""
    contact: Annotated[str, AfterValidator(_contact)] | None = None
    """An email address or URL, which the services want in the User-Agent."""
    base_url: Address | None = None
    """By default English Wikipedia's or Europe PMC's. Required for SearXNG."""
    source_type: SourceType | None = None
    """One type for all of its pages."""
    edition: str = ""
    """Any text. Change it to search and fetch afresh."""
    fetch_pages: bool = True
    """If not, SearXNG's snippets are the evidence, and no other host is contacted."""
    private_hosts: tuple[str, ...] = ()
    """Hosts on a private network whose pages may be fetched."""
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
