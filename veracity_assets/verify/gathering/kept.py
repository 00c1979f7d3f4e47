"""What a claim's searches found, kept among the records so that new documents leave it alone."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from veracity_assets.hashing import digest
from veracity_assets.project.project import Project
from veracity_assets.store.call_cache import CallCache
from veracity_assets.store.history import History
from veracity_assets.store.warehouse import Warehouse

Place = TypeVar("Place")


class Refresh(NamedTuple):
    setting: str
    counts: dict[str, int]
    """Of `run --refresh`: the dataset's own, then those of the datasets whose pools it may take."""

    @classmethod
    def of(cls, project: Project, dataset: str) -> "Refresh":
        warehouse, counts = Warehouse.of(project), {}
        for name in project.lineage(dataset):
            counts[name] = History(warehouse, name).refreshes + (name in project.refreshing)
            if counts[name]:
                break
        return cls(project.dataset(dataset).refresh, counts)


class Kept:
    """Findings are always kept, so that `new_claims` holds from the day that it is set."""

    def __init__(self, refresh: Refresh, cache: CallCache) -> None:
        self._refresh, self._cache = refresh, cache

    def recall(self, questions: Mapping[Place, object]) -> dict[Place, Any]:
        """A question is all that the finding depends on, but for the rest of the corpus."""
        found: dict[Place, Any] = {}
        counts = self._refresh.counts if self._refresh.setting == "new_claims" else {}
        for dataset, count in reversed(counts.items()):
            keys = {place: digest([dataset, one]) for place, one in questions.items()}
            stored = self._cache.get(list(keys.values()), "kept")
            read = {place: json.loads(stored[key]) for place, key in keys.items() if key in stored}
            found |= {place: finding for place, (then, finding) in read.items() if then == count}
        return found

    def keep(self, question: object, finding: object) -> None:
        dataset, count = next(iter(self._refresh.counts.items()))
        self._cache.to_keep[digest([dataset, question])] = json.dumps([count, finding]).encode()
