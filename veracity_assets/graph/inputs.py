"""A dataset's rows, cut into shards: those of its input, and those that were submitted."""

from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl

from veracity_assets.graph.partitions import Partition
from veracity_assets.graph.step import Derived, Facts, Live
from veracity_assets.hashing import sampled, shard_of, text_digest
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Dataset
from veracity_assets.store.schema import INTEGER, Table

SUBMISSIONS = "the submissions"


def input_rows(
    table: Table,
    read: Callable[[Path, Dataset, Sequence[str]], pl.DataFrame],
    sampled_by: pl.Expr,
    sharded_by: pl.Expr,
) -> Derived:
    """Rows that agree in `sampled_by` enter a sample together, and likewise a shard."""

    def given(project: Project, name: str) -> pl.DataFrame:
        own = project.dataset(name)
        if own.extract:
            return table.frame()
        rows = read(project.path(own.input), own, project.never_send)
        if not own.sample:
            return rows
        return rows.filter(sampled_by.is_in(sampled(rows.select(sampled_by)[:, 0], own.sample)))

    def submitted(project: Project, name: str) -> pl.DataFrame:
        """The log is a table in our own column names. A row that the input has too gives way."""
        if not (log := project.submission_log(name)).exists() or not log.stat().st_size:
            return table.frame()
        plain = project.dataset(name).model_copy(update={"columns": {}, "where": None})
        rows = read(log, plain, project.never_send)
        return rows.join(project.remembered(given, name), on=table.key, how="anti")

    def live(whole: Callable[[Project, str], pl.DataFrame], called: str) -> Live:
        def shards(project: Project, name: str) -> list[pl.DataFrame]:
            rows, count = project.remembered(whole, name), project.dataset(name).shards
            names = rows.select(sharded_by)[:, 0]
            numbers = pl.Series([shard_of(one, count) for one in names], dtype=INTEGER)
            return [table.conform(rows.filter(numbers == at), name) for at in range(count)]

        def shard(project: Project, at: Partition) -> pl.DataFrame:
            return project.remembered(shards, at.owner)[at.shard]

        def facts(rows: pl.DataFrame) -> Facts:
            return {called: f"#{text_digest(rows.write_json())}"} if rows.height else {}

        return Live(shard, facts, "shard")

    both = live(given, f"the input's {table.name}"), live(submitted, SUBMISSIONS)
    return Derived(lambda *frames: pl.concat(frames, how="diagonal"), *both)
