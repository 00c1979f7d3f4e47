"""What a job is to the rest of Veracity. The engine, the commands and the server know only this."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import polars as pl

from veracity_assets.engine.assets import Asset
from veracity_assets.engine.reports.grading import ANSWERS
from veracity_assets.engine.step import Derived, Step
from veracity_assets.errors import VeracityError
from veracity_assets.models import registry
from veracity_assets.models.local import LocalModel
from veracity_assets.models.question import Probe
from veracity_assets.project.jobs import folder_of
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Dataset
from veracity_assets.project.validation import Strict
from veracity_assets.store.schema import Table
from veracity_assets.store.snapshots import Json, Mismatch, SnapshotFolder
from veracity_assets.store.warehouse import Warehouse

if TYPE_CHECKING:
    from veracity_assets.engine.departures import Tables
    from veracity_assets.engine.reports.published import Published
    from veracity_assets.engine.takedown.snapshots import Shared
    from veracity_assets.engine.takedown.traces import Traces

Frames = dict[Table, pl.DataFrame]
NOTHING: Mapping[Any, Any] = MappingProxyType({})


class Job(ABC):
    """A subclass lives in a folder of its own, beside its `prompts/`, `rubric/` and `audit/`.

    It must have a name, steps and a table of results. All else is optional.
    """

    name: str
    settings: type[Dataset] = Dataset
    """The keys of its datasets in `veracity.toml`."""
    last_steps: Sequence[Step]
    """Its other steps are those that these read. One of them takes the snapshot."""
    assets: Sequence[Asset] = ()
    """Groups of its steps, to be shown as one. Any other step is an asset by itself."""
    results: Table
    """What an export has, and by default its page."""
    history: Table | None = None
    """Its view of every snapshot's results, from `history_of`."""
    entry = compared = "row"
    """What a snapshot has an entry for, and what a comparison counts."""
    prompt_headers: Mapping[str, type[Strict]] = NOTHING
    """By call, the model of a prompt's TOML header."""
    open_calls: Mapping[Step, Derived] = NOTHING
    """At these steps, a plan counts the calls that depend on answers that are not cached yet."""
    dials_key: str | None = None
    """Where its snapshots' manifests have the dials."""
    counts_unanswered: Collection[str] = ()
    """The figures of its evaluation in which an unanswered row is as bad as any wrong one."""
    lower_is_better: Collection[str] = ()
    """Its figures that count mistakes."""
    own_words: Mapping[str, str] = NOTHING
    """By part of a snapshot's entry, the field that an audit without excerpts keeps."""
    has_personal_texts = False
    """If so, an audit always leaves out its snapshots' texts."""
    withdrawal_tables: Sequence[Table] = ()
    """Those that `withdraw` reads."""
    reviews_call_models = False
    probe: Probe | None = None
    """`veracity doctor` tries each judge with the first that any job has."""
    commands = "veracity_assets.cli.job:JobCommands"
    """Its part of the command line. It is given by name, so that only the command imports it."""
    pages = "veracity_assets.web.job:JobPages"
    """Likewise its pages, and its part of the API."""

    @cached_property
    def folder(self) -> Path:
        return folder_of(self.name)

    @cached_property
    def steps(self) -> list[Step]:
        """Collections, then a dataset's settings, then its shards, then what sums them up."""
        upstream: dict[Step, list[Step]] = {}
        waiting = list(self.last_steps)
        for step in waiting:
            if step not in upstream:
                upstream[step] = [x for x in step.upstream if x not in step.references]
                waiting += upstream[step]
        order = TopologicalSorter(upstream).static_order()
        return sorted(order, key=lambda step: (step.scope != "collection", step.phase))

    @abstractmethod
    def summarize(self, published: "Published", dataset: str) -> Json:
        """What a run left behind, in a few counts."""

    def check(self, project: Project, dataset: str) -> None:  # noqa: B027
        """Raise if the dataset's rubric or dials are wrong. Called as a project is loaded."""

    def models(self, project: Project, dataset: str) -> list[LocalModel]:
        """The local models to download and lock. By default its judges', less cross-encoders."""
        return [x for x in registry.panel(project, dataset).models if x.task != "relevance"]

    def is_complete(self, summary: Json) -> bool:
        return True

    def to_refresh(self, project: Project, datasets: Sequence[str]) -> Iterable[str]:
        """Those of its datasets that `run --refresh` applies to."""
        return ()

    def rows(self, project: Project, published: "Published", dataset: str) -> pl.DataFrame:
        """What a table export has."""
        return published.table(self.results.name, dataset).sort(self.results.key)

    def rows_with_failures(
        self, project: Project, published: "Published", dataset: str
    ) -> pl.DataFrame:
        """The same, with any rows that readers are not shown."""
        return self.rows(project, published, dataset)

    def withdraw(
        self, project: Project, dataset: str, shards: Sequence[Frames]
    ) -> Iterator[Frames]:
        """For each published shard, the tables that its review log changes without a run."""
        return ({} for _ in shards)

    def documents_used(self, tables: "Tables") -> pl.DataFrame | None:
        """The `collection` and `item_id` of each document that its results name."""
        return None

    def resting_on(self, item_ids: pl.Series, before: "Tables", after: "Tables") -> list[Json]:
        """Each result that rested on these documents, with its `documents` and both verdicts."""
        return []

    def worded_rows(self, inputs: Json) -> Iterable[Json]:
        """For `purge`, an entry's rows that hold words. A document's rows have its `item_id`.

        It is given the inputs of every job's entries, since a manifest may be damaged.
        """
        return ()

    def document_versions(
        self, warehouse: Warehouse, entries: Sequence["Shared"], traces: "Traces"
    ) -> Iterable[str]:
        """For `purge`, the document's text as the job's own tables and snapshots hold it."""
        return ()

    def open_snapshot(self, folder: Path) -> Any:
        return SnapshotFolder(folder)

    def reproduce(self, snapshot: Any) -> list[Mismatch]:
        return list(snapshot.reproduce())

    def difference(self, before: Any, after: Any) -> Json:
        raise self.lacks("diff")

    def rescore(self, published: "Published", dataset: str, values: Mapping[str, object]) -> Json:
        raise self.lacks("rescore")

    def evaluate(self, published: "Published", dataset: str) -> Json:
        raise self.lacks("eval")

    def history_rows(self, snapshot: Any) -> Iterable[Json]:
        return ()

    def history_settings(self, snapshot: Any) -> Json:
        """Its `prompts`, `dials` and `models`."""
        return {}

    def figures(self, report: Json) -> dict[str, float | None]:
        """Those of an evaluation, which a gate may name. One that was not measured is None."""
        return {}

    def answers(self, snapshot: Any, owner: "tuple[Published, str] | None") -> pl.DataFrame:
        """The judges' own answers, as `grading.ANSWERS`. `owner` has labels that snapshots lack."""
        return pl.DataFrame(schema=ANSWERS)

    def lacks(self, command: str) -> VeracityError:
        return VeracityError(f"A `{self.name}` dataset has no `{command}`.")
