"""Searching and filtering a review queue. What is found is kept until the log changes."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

import polars as pl

from veracity_assets.web.results import Results
from veracity_assets.web.reviews import log_version
from veracity_assets.web.search import matching


class Found(NamedTuple):
    waiting: pl.DataFrame
    places: pl.Series
    """Of the rows of `waiting` that match."""
    counts: dict[str, dict[str, int]]
    """For each filter, how many waiting rows have each value."""

    def rows(self, shown: slice) -> pl.DataFrame:
        return self.waiting[self.places[shown]].drop("searched_words")


def find(results: Results, failed: bool, q: str, chosen: Mapping[str, str]) -> Found:
    """`chosen` has a value for some of the queue's filters."""
    return results.kept(_found, log_version(results), failed, q, tuple(chosen.items()))


def _found(
    results: Results,
    version: Hashable,
    failed: bool,
    q: str,
    chosen: tuple[tuple[str, str], ...],
) -> Found:
    whole = results.kept(_whole, version, failed)
    tests = [_has(whole.waiting[name], value) for name, value in chosen]
    if terms := matching(q):
        words = whole.waiting.select(words="searched_words")
        tests.append(words.select(pl.all_horizontal(terms))[:, 0])
    if not tests:
        return whole
    return whole._replace(places=pl.select(pl.all_horizontal(tests)).to_series().arg_true())


def _whole(results: Results, version: Hashable, failed: bool) -> Found:
    waiting = results.queue.waiting(results, failed).rechunk()
    counts = {name: _counts(waiting[name]) for name in results.queue.filters}
    return Found(waiting, pl.int_range(len(waiting), eager=True), counts)


def _has(column: pl.Series, value: str) -> pl.Series:
    return column.list.contains(value) if column.dtype == pl.List else column == value


def _counts(column: pl.Series) -> dict[str, int]:
    values = column.explode() if column.dtype == pl.List else column
    return dict(sorted(values.drop_nulls().value_counts().iter_rows()))
