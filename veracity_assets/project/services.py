"""The settings of judges, and of what Veracity reaches over HTTP."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from veracity_assets.project.ladder import SourceType
from veracity_assets.project.plugins import FunctionName
from veracity_assets.project.validation import Strict

PUBLIC_SOURCES = {
    "wikipedia": "https://en.wikipedia.org/w/api.php",
    "europepmc": "https://www.ebi.ac.uk/europepmc/webservices/rest",
}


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


class Remote(Strict):
    """How a service is called. None of this shapes an answer."""

    concurrency: Annotated[int, Field(ge=1, le=512)] = 8
    """The most requests in flight at once."""
    requests_per_minute: Annotated[float, Field(gt=0)] | None = None
    """The most requests started in a minute."""
    timeout_s: Annotated[float, Field(gt=0, le=3600)] = 120
    """The time limit for one request, in seconds."""
    retries: Annotated[int, Field(ge=0, le=20)] = 6
    """How many times a failed request is retried."""


class JudgeSettings(Strict):
    """The keys that a judge of any kind has. A kind's own are in a subclass."""

    provider: str
    """Its kind."""
    vendor: str | None = None
    """The model's maker, for counting a panel's vendors. By default, inferred from its name."""

    @property
    def uses_batches(self) -> bool:
        return False

    def price(self, input_tokens: float, output_tokens: float) -> float | None:
        """In dollars. None if calls cost money and the settings give no prices."""
        return 0.0


class WebCollection(Remote):
    source: Literal["wikipedia", "europepmc", "searxng", "python"] = "python"
    """The search service. `python` means your own `function`."""
    function: FunctionName | None = None
    """Your own `module:function` to search with."""
    contact: Annotated[str, AfterValidator(_contact)] | None = None
    """An email address or URL for the User-Agent header, which the services ask for."""
    base_url: Address | None = None
    """The service's address. Required for SearXNG. Wikipedia's default is the English one."""
    source_type: SourceType | None = None
    """The source type to give all of its pages."""
    edition: str = ""
    """Any text. Change it to ignore cached searches and pages."""
    fetch_pages: bool = True
    """If false, SearXNG's snippets are the evidence, and no other host is contacted."""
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
