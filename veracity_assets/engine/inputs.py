"""A dataset's rows, cut into shards: those of its input, and those that were submitted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from veracity_assets.documents.sources.opening import open_source
from veracity_assets.documents.sources.source import Source
from veracity_assets.engine.partitions import Partition
from veracity_assets.engine.step import ConfigInput, Fingerprint
from veracity_assets.hashing import digest, sampled, shard_of, text_digest
from veracity_assets.project.project import Project
from veracity_assets.project.settings import TableDataset
from veracity_assets.store.logs import require_owners
from veracity_assets.store.schema import DATASET, INTEGER, TEXT, Column, Table

SUBMISSIONS = Table(
    "submissions",
    "One row per submitted claim or text that is not in the dataset's input.",
    key=("id",),
    public=True,
    columns=(
        DATASET,
        Column("id", TEXT, "Its `claim_id` or `text_id`."),
        Column("submitter", TEXT, "The name of the token that sent it.", nullable=True),
    ),
)
SUBMITTED = "the submissions"
READ_WITH = {"columns", "where", "labels", "as_of", "sample"}
"""The settings that decide what a query's rows become."""


class Shard(NamedTuple):
    rows: Callable[[], pl.DataFrame]
    facts: Fingerprint


@dataclass(frozen=True, eq=False)
class InputRows:
    """Rows that agree in `sampled_by` enter a sample together, and likewise a shard."""

    table: Table
    read: Callable[[Path | Source, Any, Sequence[str]], pl.DataFrame]
    """Takes a source, the dataset's settings and the never-send list."""
    sampled_by: pl.Expr
    sharded_by: pl.Expr

    def inputs(self) -> tuple[ConfigInput, ConfigInput]:
        """A shard's submitted rows, and its rows of the input."""
        return (
            ConfigInput(self._submitted_shard, lambda shard: shard.facts, "shard"),
            ConfigInput(self._given_shard, lambda shard: shard.facts, "shard"),
        )

    def tables(self, sent: Shard, given: Shard, *others: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
        """All the rows, and who sent the submitted ones."""
        submitted = sent.rows()
        senders = (x | {"id": x[self.table.key[0]]} for x in submitted.iter_rows(named=True))
        every = pl.concat([given.rows(), *others, submitted], how="diagonal")
        return every, SUBMISSIONS.frame(senders)

    def whole(self, project: Project, name: str) -> pl.DataFrame:
        """The rows of every shard."""
        parts = (project.remembered(part, name) for part in (self._given, self._submitted))
        return pl.concat(parts, how="diagonal")

    def _given(self, project: Project, name: str) -> pl.DataFrame:
        dataset = project.dataset(name, TableDataset)
        if not dataset.is_a_table:
            return self.table.frame()
        generated = dataset.generated_rows(project)
        source = generated or open_source(project, dataset.input, dataset.query)
        rows = self.read(source, dataset, project.never_send)
        if not dataset.sample:
            return rows
        chosen = sampled(rows.select(self.sampled_by)[:, 0], dataset.sample)
        return rows.filter(self.sampled_by.is_in(chosen))

    def _submitted(self, project: Project, name: str) -> pl.DataFrame:
        """The log is a table in our own column names. A row that the input has too gives way."""
        require_owners(project.submissions, "dataset", project.settings.datasets)
        if not (log := project.submission_log(name)).exists() or not log.stat().st_size:
            return self.table.frame()
        plain = project.dataset(name).model_copy(update={"columns": {}, "where": None})
        rows = self.read(log, plain, project.never_send)
        return rows.join(project.remembered(self._given, name), on=self.table.key, how="anti")

    def _given_shard(self, project: Project, at: Partition) -> Shard:
        """A query's rows are fingerprinted as they stream, and parsed only for a stale shard."""

        def rows() -> pl.DataFrame:
            return project.remembered(self._given_shards, at.owner)[at.shard]

        dataset, called = project.dataset(at.owner, TableDataset), f"the input's {self.table.name}"
        if not dataset.query or not dataset.is_a_table:
            return Shard(rows, _facts(called, rows()))
        source = open_source(project, dataset.input, dataset.query)
        how = dataset.model_dump(mode="json", include=READ_WITH), project.never_send
        return Shard(rows, {called: f"#{digest([*map(source.version, source), how])}"})

    def _submitted_shard(self, project: Project, at: Partition) -> Shard:
        rows = project.remembered(self._submitted_shards, at.owner)[at.shard]
        return Shard(lambda: rows, _facts(SUBMITTED, rows))

    def _given_shards(self, project: Project, name: str) -> list[pl.DataFrame]:
        return self._shards(project.remembered(self._given, name), project, name)

    def _submitted_shards(self, project: Project, name: str) -> list[pl.DataFrame]:
        return self._shards(project.remembered(self._submitted, name), project, name)

    def _shards(self, rows: pl.DataFrame, project: Project, name: str) -> list[pl.DataFrame]:
        count, names = project.dataset(name).shards, rows.select(self.sharded_by)[:, 0]
        numbers = pl.Series([shard_of(raw_name, count) for raw_name in names], dtype=INTEGER)
        return [self.table.conform(rows.filter(numbers == at), name) for at in range(count)]


def _facts(called: str, rows: pl.DataFrame) -> Fingerprint:
    return {called: f"#{text_digest(rows.write_json())}"} if rows.height else {}
