"""What the last run published. A request reads the same results throughout."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

from veracity_assets.engine.reports.published import Published
from veracity_assets.engine.views import queryable
from veracity_assets.errors import NotFound, VeracityError
from veracity_assets.hashing import file_version
from veracity_assets.project.project import SETTINGS_FILE, Project
from veracity_assets.store import catalog
from veracity_assets.store.warehouse import Warehouse
from veracity_assets.web.job import Intake, ReviewQueue, pages_of
from veracity_assets.web.people import Person

VALUES_KEPT = 64

Value = TypeVar("Value")


class Results:
    """One dataset's published results."""

    def __init__(self, project: Project, published: Published, name: str) -> None:
        self.project, self.published, self.name = project, published, name
        self.job, self.pages = project.dataset(name).job, pages_of(project.job(name))
        self.claims = project.dataset(name).claims
        """The name of the `verify` dataset that was added for this one, if any was."""
        self.history = published.table("snapshots", name).sort("age")
        if self.history.is_empty():
            raise NotFound(f"'{name}' has no results yet.")
        latest = self.history.row(0, named=True)
        self.snapshot_id, self.published_at = latest["snapshot_id"], latest["created_at"]
        self.folder = Path(latest["path"])
        senders = dict(published.table("submissions", name).iter_rows())
        self.private = {} if project.settings.serve.publish_submissions else senders
        """Who sent each submission that other readers may not see, by its id."""
        self._kept = lru_cache(VALUES_KEPT)(lambda make, *more: make(self, *more))

    def kept(self, make: Callable[..., Value], *more: Hashable) -> Value:
        """`make(self, *more)`, worked out once for these results."""
        return cast(Value, self._kept(make, *more))

    def is_for(self, person: Person, row_id: str) -> bool:
        """Whether they may see the claim or text with this id."""
        return person.is_reviewer or self.private.get(row_id, person.name) == person.name

    def require(self, job: str) -> "Results":
        return self.having(self if self.job == job else None)

    @property
    def queue(self) -> ReviewQueue:
        return self.having(self.pages.queue)

    @property
    def intake(self) -> Intake:
        return self.having(self.pages.intake)

    def having(self, part: Value | None) -> Value:
        if part is None:
            raise NotFound(f"'{self.name}' is a `{self.job}` dataset, which has no such thing.")
        return part


class PublishedResults:
    def __init__(self, project: Project) -> None:
        self._published = published = Published(warehouse := queryable(project))
        self.project = project
        self.files = sorted(catalog.listed_files(warehouse, published.listing))
        self.datasets: dict[str, Results] = {}
        for name in project.settings.datasets:
            with suppress(VeracityError):
                self.datasets[name] = Results(project, published, name)

    def results(self, name: str) -> Results:
        self._published.undamaged(f"datasets.{name}")
        if name in self.project.settings.datasets and name not in self.datasets:
            raise NotFound(f"'{name}' has no results until `veracity run {name}`.")
        if name not in self.datasets:
            raise NotFound(f"There is no dataset '{name}'.")
        return self.datasets[name]


class LatestResults:
    """Read again when a run has ended, text is withdrawn, or a table's file is touched."""

    def __init__(self, project: Project) -> None:
        self._files = Warehouse.of(project).catalog, project.root / SETTINGS_FILE
        self._lock = Lock()
        self._stamp: list[Any] = []
        self._results = PublishedResults(project)

    def current(self) -> PublishedResults:
        with self._lock:
            if (stamp := self._read_stamp()) != self._stamp:
                project = self._results.project
                with suppress(VeracityError):  # an edit that is half made takes no page down
                    project = Project.load(project.root)
                self._results, self._stamp = PublishedResults(project), stamp
            return self._results

    def _read_stamp(self) -> list[Any]:
        project = self._results.project
        names = project.settings.datasets
        logs = [project.review_log(x) for x in names if project.job(x).withdrawal_tables]
        return [*map(_version, (*self._files, *logs, *self._results.files))]


def _version(path: Path) -> tuple[int, ...]:
    try:
        return file_version(path)
    except FileNotFoundError:
        return ()
