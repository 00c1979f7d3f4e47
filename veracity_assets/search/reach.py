"""Where a dataset's searches may go, beyond the files of its collections."""

from collections.abc import Iterable

from pydantic import Field

from veracity_assets.documents.addresses import host, page_of
from veracity_assets.documents.takedowns import Takedowns
from veracity_assets.project.plugins import Plugin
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
    never_send: tuple[str, ...]
    purged: tuple[str, ...] = ()
    plugin: Plugin | None = None
    settings: WebCollection = Field(exclude=True, repr=False)

    @classmethod
    def of(cls, project: Project, name: str, settings: WebCollection) -> "WebSource":
        return cls(
            name=name,
            endpoint=endpoint(settings.url),
            never_send=project.never_send,
            purged=Takedowns.of(project, name).doc_ids,
            plugin=Plugin.find(settings.function, project.root) if settings.function else None,
            settings=settings,
            **{key: value for key, value in settings if key in cls.model_fields},
        )

    def allows(self, doc_id: str) -> bool:
        return page_of(doc_id) not in map(page_of, self.purged)


class Reach(Strict):
    web: dict[str, WebSource]
    exclude_domains: tuple[str, ...]


def reach(project: Project, collections: Iterable[str], exclude_domains: Iterable[str]) -> Reach:
    named = {name: project.settings.collections[name] for name in sorted(collections)}
    return Reach(
        web={
            n: WebSource.of(project, n, outlet)
            for n, outlet in named.items()
            if isinstance(outlet, WebCollection)
        },
        exclude_domains=tuple(sorted({host(domain) for domain in exclude_domains} - {""})),
    )
