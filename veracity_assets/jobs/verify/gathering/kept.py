"""What a claim's searches found, kept among the records so that new documents leave it alone."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import polars as pl

from veracity_assets.documents.directory import Directory
from veracity_assets.hashing import digest
from veracity_assets.jobs.verify.settings import VerifySettings
from veracity_assets.project.project import Project
from veracity_assets.store.call_cache import CallCache
from veracity_assets.store.history import History
from veracity_assets.store.warehouse import Warehouse

DOCUMENTS = "documents"

Place = TypeVar("Place")


class Refresh(NamedTuple):
    setting: str
    counts: dict[str, int]
    """Of `run --refresh`: the dataset's own, then those of the datasets that it is a trial of."""

    @classmethod
    def of(cls, project: Project, dataset: str) -> "Refresh":
        names, warehouse = sharing_pools(project, dataset), Warehouse.of(project)
        counts = {x: History(warehouse, x).refreshes + (x in project.refreshing) for x in names}
        return cls(project.dataset(dataset, VerifySettings).refresh, counts)


def sharing_pools(project: Project, dataset: str) -> list[str]:
    return project.lineage(dataset, "refresh", "collections", "exclude_domains")


class Kept:
    """Findings are always kept, so that `new_claims` holds from the day that it is set."""

    def __init__(self, refresh: Refresh, cache: CallCache) -> None:
        self._is_on, self._cache = refresh.setting == "new_claims", cache
        self._names, self._counts = list(refresh.counts), list(refresh.counts.values())

    def recall(self, questions: Mapping[Place, object]) -> dict[Place, Any]:
        """A question is all that the finding depends on, but for the rest of the corpus.

        A trial takes its parent's findings before its own, unless it was refreshed by itself.
        """
        found: dict[Place, Any] = {}
        for at, name in enumerate(self._names if self._is_on else ()):
            keys = {place: digest([name, question]) for place, question in questions.items()}
            stored = self._cache.get(list(keys.values()), "kept")
            read = {place: json.loads(stored[key]) for place, key in keys.items() if key in stored}
            found |= {
                place: x for place, (then, x) in read.items() if then == sum(self._counts[at:])
            }
            if self._counts[at]:
                break
        return found

    def missing(self, documents: Directory) -> list[str]:
        """The documents that the dataset has had, and that are not among today's."""
        if not self._is_on:
            return []
        item_ids = documents.identities
        had = pl.Series(self.recall({0: DOCUMENTS}).get(0, []), dtype=pl.String)
        if not item_ids.is_in(had.implode()).all():
            self.keep(DOCUMENTS, pl.concat([had, item_ids]).unique().sort().to_list())
        return had.filter(~had.is_in(item_ids.implode())).to_list()

    def keep(self, question: object, finding: object) -> None:
        key = digest([self._names[0], question])
        self._cache.to_keep[key] = json.dumps([sum(self._counts), finding]).encode()
