"""A dataset's rows, cut into shards: those of its input, and those that were submitted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from veracity_assets.engine.partitions import Partition
from veracity_assets.engine.step import ConfigInput, Fingerprint
from veracity_assets.hashing import sampled, shard_of, text_digest
from veracity_assets.project.project import Project
from veracity_assets.project.settings import TableDataset
from veracity_assets.store.logs import require_owners
from veracity_assets.store.schema import DATASET, INTEGER, TEXT, Column, Table

SUBMISSIONS = Table(
    "submissions",
    "One row per claim or text that was submitted, and is not in the dataset's own input.",
    key=("id",),
    public=True,
    columns=(
        DATASET,
        Column("id", TEXT, "Its `claim_id` or `text_id`."),
        Column("submitter", TEXT, "The name of the token that sent it.", nullable=True),
    ),
)
SUBMITTED = "the submissions"


@dataclass(frozen=True, eq=False)
class InputRows:
    """Rows that agree in `sampled_by` enter a sample together, and likewise a shard."""

    table: Table
    read: Callable[[Path, Any, Sequence[str]], pl.DataFrame]
    """Takes a file, the dataset's settings and the never-send list."""
    sampled_by: pl.Expr
    sharded_by: pl.Expr

    def inputs(self) -> tuple[ConfigInput, ConfigInput]:
        """A shard's submitted rows, and its rows of the input."""
        of_input = self._by_shard(self._given, f"the input's {self.table.name}")
        return self._by_shard(self._submitted, SUBMITTED), of_input

    def tables(self, submitted: pl.DataFrame, *others: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
        """All the rows, and who sent the submitted ones."""
        senders = (x | {"id": x[self.table.key[0]]} for x in submitted.iter_rows(named=True))
        return pl.concat([*others, submitted], how="diagonal"), SUBMISSIONS.frame(senders)

    def whole(self, project: Project, name: str) -> pl.DataFrame:
        """The rows of every shard."""
        parts = (project.remembered(part, name) for part in (self._given, self._submitted))
        return pl.concat(parts, how="diagonal")

    def _given(self, project: Project, name: str) -> pl.DataFrame:
        dataset = project.dataset(name, TableDataset)
        if not dataset.is_a_table:
            return self.table.frame()
        rows = self.read(project.path(dataset.input), dataset, project.never_send)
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

    def _by_shard(self, whole: Callable[[Project, str], pl.DataFrame], called: str) -> ConfigInput:
        def shards(project: Project, name: str) -> list[pl.DataFrame]:
            rows, count = project.remembered(whole, name), project.dataset(name).shards
            names = rows.select(self.sharded_by)[:, 0]
            numbers = pl.Series([shard_of(raw_name, count) for raw_name in names], dtype=INTEGER)
            return [self.table.conform(rows.filter(numbers == at), name) for at in range(count)]

        def shard(project: Project, at: Partition) -> pl.DataFrame:
            return project.remembered(shards, at.owner)[at.shard]

        def facts(rows: pl.DataFrame) -> Fingerprint:
            return {called: f"#{text_digest(rows.write_json())}"} if rows.height else {}

        return ConfigInput(shard, facts, "shard")
