"""Where a dataset's searches may go, beyond the files of its collections."""

from collections.abc import Collection
from urllib.parse import urlsplit

from pydantic import Field

from veracity_assets.project.project import Project
from veracity_assets.project.services import WebCollection, endpoint
from veracity_assets.project.validation import Strict


class WebSource(Strict):
    """The fields that are dumped enter fingerprints, so none may hold a key."""

    name: str
    source: str
    endpoint: str
    edition: str
    source_type: str | None
    fetch_pages: bool
    private_hosts: tuple[str, ...]
    settings: WebCollection = Field(exclude=True, repr=False)

    @classmethod
    def of(cls, name: str, settings: WebCollection) -> "WebSource":
        shared = {key: value for key, value in settings if key in cls.model_fields}
        return cls(name=name, endpoint=endpoint(settings.url), settings=settings, **shared)


class Reach(Strict):
    web: dict[str, WebSource]
    exclude_domains: tuple[str, ...]


def reach(project: Project, dataset: str) -> Reach:
    own = project.dataset(dataset)
    named = {name: project.settings.collections[name] for name in sorted(own.collections)}
    return Reach(
        web={n: WebSource.of(n, one) for n, one in named.items() if isinstance(one, WebCollection)},
        exclude_domains=tuple(sorted({host(domain) for domain in own.exclude_domains} - {""})),
    )


def host(url: str | None) -> str:
    try:
        name = urlsplit(url if url and "//" in url else f"//{url or ''}").hostname or ""
    except ValueError:
        return ""
    return name.removeprefix("www.").strip(".")


def domain_of(url: str | None, domains: Collection[str]) -> str | None:
    """The most particular of `domains` that the URL is in."""
    parts = host(url).split(".")
    return next((d for at in range(len(parts)) if (d := ".".join(parts[at:])) in domains), None)
