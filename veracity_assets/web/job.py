"""A job's part of the server. These defaults show the table of a job that has no pages."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, cast

import polars as pl
from fastapi import APIRouter
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from veracity_assets.documents.decoding import unix_newlines
from veracity_assets.engine.job import NOTHING, Job
from veracity_assets.engine.reports.ordering import in_natural_order
from veracity_assets.store.logs import Review
from veracity_assets.store.snapshots import Json, SnapshotFolder
from veracity_assets.web.pages.rendering import Pager, View
from veracity_assets.web.people import Person
from veracity_assets.web.search import SEARCHED

if TYPE_CHECKING:
    from veracity_assets.web.results import Results

Overrule = Annotated[bool, Field(description="Replace another reviewer's decision; else a 409.")]
Outcome = Literal[
    "waiting_for_run",
    "run_failed",
    "waiting_for_review",
    "rejected",
    "unsupported",
    "partly_served",
    "served",
]


class ReviewForm(BaseModel):
    """`choice` is the button that was chosen, and `words` what was typed. A job may add fields."""

    model_config = ConfigDict(extra="allow")

    subject: Annotated[str, AfterValidator(unix_newlines)]
    choice: str
    words: str
    item_id: str | None = None
    leaf_id: str | None = None
    seen: str | None = None
    """A hash of the subject as it was shown."""
    seen_until: str | None = None
    """The time of the latest decision on it that was shown, or `0` if none was."""
    back: Annotated[str, Field(pattern="^[a-z]*$")] = ""
    """The section of the subject's own page, if the form is not in the queue."""
    search: Annotated[str, Field(max_length=30_000)] = ""
    """The queue's search and filters, as a query string."""
    page: int = 1
    place: int = 1
    failed: bool = False


class Description(NamedTuple):
    """A line of the review log, as its confirmation and the log's page give it."""

    subject: str
    """The words of what was decided, such as a claim."""
    decision: str
    """A phrase to translate, such as `Verdict set to {word}`, filled from the next two."""
    word: str = ""
    """A column's value, which is translated."""
    name: str = ""
    """An id or a person's words, which are not."""
    reason: str | None = None
    page: tuple[str, str] | None = None
    """The section and the id of the subject's own page, if it has one."""


class ReviewQueue(ABC):
    """What waits for a reviewer, and what they may decide. Its page is the job's `queue.html`."""

    request: type[BaseModel]
    """A decision as the API takes it."""
    line: type[Review]
    """A decision as the review log has it."""
    filters: Mapping[str, str] = NOTHING
    """The columns of `waiting` to filter by, each with its label. Each holds a word, or a list."""

    @abstractmethod
    def waiting(self, results: "Results", failed: bool) -> pl.DataFrame:
        """Less what the log has settled since, so that nobody waits for a run to go on working.

        It is kept until the results or the log change. A search looks in the column that
        `with_searched_words` adds. That is slow, so add it to rows that outlast a decision.
        """

    def in_full(self, results: "Results", rows: pl.DataFrame) -> list[Json]:
        """Some rows of `waiting`, each with what it takes to decide it."""
        return rows.to_dicts()

    @abstractmethod
    def card(self, results: "Results", row: Json) -> Json:
        """What the page shows beside a row of `in_full`."""

    @abstractmethod
    def read_form(self, results: "Results", form: ReviewForm) -> Json:
        """The fields of a `request`."""

    @abstractmethod
    def line_for(self, results: "Results", stated: Json) -> Review:
        """From the fields of a `request` and its `reviewer`."""

    def describe(self, results: "Results", line: Any) -> Description:
        """`line` is of this queue's type. Its subject may have left the dataset."""
        return Description(line.line_id, "{name}", name=line.in_words())

    def reversal(self, results: "Results", line: Any, log: Sequence[Any]) -> Json | None:
        """The fields of the `request` that takes back this one line, less its `reason`.

        None if the line no longer stands in `log`, or cannot be taken back.
        """
        return None


class Intake(ABC):
    """How one more row of input is sent in."""

    noun: str
    """The field of `request` that has its words. Its plural is the route."""
    request: type[BaseModel]
    result_field: str
    result_type: Any
    """The name and the type of its result in the API's answer."""

    @abstractmethod
    def as_row(self, results: "Results", stated: Json) -> Json:
        """With an `id`. Read as the next run will read it, so that no bad row reaches the log."""

    def known_id(self, results: "Results", person: Person, row: Json) -> str | None:
        """Of the same row, if the dataset has it and they may see it."""
        return None

    def is_published(self, results: "Results", row_id: str) -> bool:
        """False where the mere fact that an id exists may be withheld."""
        return False

    @abstractmethod
    def result(self, results: "Results", row_id: str) -> Any:
        """None until there is one. A missing answer is no result."""

    def outcome(self, results: "Results", row_id: str) -> Outcome:
        """Of a row that has its `result`."""
        return "served"

    def shown(self, result: Any) -> Any:
        """A `result`, as the job's `intake.html` takes it."""
        return result


class JobPages:
    """Its templates are in `web/templates` of the job's folder, and are named `JOB/NAME`."""

    routers: tuple[APIRouter, APIRouter] = (APIRouter(), APIRouter())
    """Its own pages, and its own routes of the API."""
    queue: ReviewQueue | None = None
    intake: Intake | None = None
    changes_are_private = False
    entries_are_independent = False
    """Whether a snapshot's entry has the same results while it and the manifest are unchanged."""

    def index(self, results: "Results", query: Mapping[str, str], pager: Pager) -> View:
        """A dataset's own page."""
        job = results.project.job(results.name)
        rows = job.rows(results.project, results.published, results.name)
        return View(f"{job.name}/index", {"rows": rows[pager.shown], "pager": pager.of(len(rows))})

    def searched(self, results: "Results") -> pl.DataFrame:
        """What the home page's search covers: rows that every reader may see, in listed order."""
        return pl.DataFrame(schema=SEARCHED)

    def static_views(self, results: "Results") -> Mapping[str, Callable[[], View]]:
        """By their files' stems, the other pages of a static site."""
        return {}

    def compare(self, results: "Results", before: Path, after: Path) -> Json:
        """What its changes page shows of two snapshots.

        If the report has `moved_for_readers`, only reviewers are shown the whole of `moved`.
        """
        job = results.project.job(results.name)
        first, second = job.open_snapshot(before), job.open_snapshot(after)
        if self.entries_are_independent:
            _skip_unchanged_entries(first, second)
        report = job.difference(first, second)
        return report | {name: in_natural_order(report[name]) for name in ("added", "removed")}


def _skip_unchanged_entries(first: SnapshotFolder, second: SnapshotFolder) -> None:
    """Take them out of both indexes, so that a comparison reads only the files that differ."""
    if first.stated | {"snapshot_id": second.id} == second.stated:
        old, new = first.index.items(), second.index.items()
        first.index, second.index = dict(sorted(old - new)), dict(sorted(new - old))


def pages_of(job: Job) -> JobPages:
    return cast(JobPages, resolve_name(job.pages)())
