"""What the last run published. A request reads one edition, whatever is built meanwhile."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

from veracity_assets.errors import NotFound, VeracityError
from veracity_assets.graph.publishing import queryable
from veracity_assets.project.project import SETTINGS_FILE, Project
from veracity_assets.report.published import Published
from veracity_assets.store.warehouse import Warehouse

VALUES_KEPT = 64

Value = TypeVar("Value")


class Results:
    """One dataset's part of an edition."""

    def __init__(self, project: Project, published: Published, name: str) -> None:
        self.project, self.published, self.name = project, published, name
        self.job = project.dataset(name).job
        self.history = published.table("snapshots", name).sort("age")
        if self.history.is_empty():
            raise NotFound(f"'{name}' has no results yet.")
        latest = self.history.row(0, named=True)
        self.snapshot_id, self.published_at = latest["snapshot_id"], latest["created_at"]
        self.folder = Path(latest["path"])
        self._kept = lru_cache(VALUES_KEPT)(lambda make, *more: make(self, *more))

    def kept(self, make: Callable[..., Value], *more: Hashable) -> Value:
        """`make(self, *more)`, worked out once for this edition."""
        return cast(Value, self._kept(make, *more))

    def require(self, *jobs: str) -> "Results":
        if self.job not in jobs:
            raise NotFound(f"'{self.name}' is a `{self.job}` dataset, which has no such thing.")
        return self


class Edition:
    def __init__(self, project: Project) -> None:
        published = Published(queryable(project))
        self.project = project
        self.datasets: dict[str, Results] = {}
        for name in project.settings.datasets:
            with suppress(NotFound):
                self.datasets[name] = Results(project, published, name)

    def results(self, name: str) -> Results:
        if name in self.project.settings.datasets and name not in self.datasets:
            raise NotFound(f"'{name}' has no results until `veracity run {name}`.")
        if name not in self.datasets:
            raise NotFound(f"There is no dataset '{name}'.")
        return self.datasets[name]


class Editions:
    """A run ends by swapping the catalog in, and that is when the next edition starts."""

    def __init__(self, project: Project) -> None:
        self._files = Warehouse.of(project).catalog, project.root / SETTINGS_FILE
        self._lock = Lock()
        self._stamp, self._edition = self._read_stamp(), Edition(project)

    def current(self) -> Edition:
        with self._lock:
            if (stamp := self._read_stamp()) != self._stamp:
                project = self._edition.project
                with suppress(VeracityError):  # an edit that is half made takes no page down
                    project = Project.load(project.root)
                self._edition, self._stamp = Edition(project), stamp
            return self._edition

    def _read_stamp(self) -> list[Any]:
        stats = (path.stat() for path in self._files if path.exists())
        return [(one.st_ino, one.st_mtime_ns) for one in stats]
