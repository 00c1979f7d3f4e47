"""The first stage of search: the sections of a dataset's collections, ranked and made items."""

from collections.abc import Collection, Iterator
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from veracity_assets.documents.addresses import domain_of
from veracity_assets.documents.directory import ITEM_ID, Directory
from veracity_assets.search.fusion import Ranker, Ranking, Rows, Scores
from veracity_assets.search.outlets import Passage, merge_copies
from veracity_assets.search.terms import terms
from veracity_assets.store.batches import height

MOST_RANKED_EXACTLY = 50_000
COPIES_COMPARED = 500


class Library:
    """Several collections are searched as one, so that their scores compare."""

    def __init__(
        self,
        documents: Directory,
        sections: pl.LazyFrame,
        index: pl.LazyFrame,
        exclude_domains: Collection[str] = (),
        folder: Path | None = None,
    ) -> None:
        self.documents, self.excluded, self._folder = documents, set[str](), folder
        self.is_whole = not height(index.filter(copy_group=""))
        if exclude_domains:
            linked = documents.about.select("item_id", "url").drop_nulls().iter_rows()
            self.excluded = {name for name, url in linked if domain_of(url, exclude_domains)}
            sections, index = (x.remove(ITEM_ID.is_in(self.excluded)) for x in (sections, index))
        self._sections, self._index = sections, index

    def open(self) -> None:
        """Build what a search needs now, so that the first takes no longer than the rest."""
        if self._size:
            _ = self._by_group

    def search(self, query: str, vector: Scores, as_of: date | None) -> Iterator[Passage]:
        """Items, best first, each as its best section. Nothing published after `as_of`."""
        if not self._size:
            return
        stems, seen = terms(query), set()
        ranking = self._ranker.rank(stems, vector, as_of)
        for row, score in ranking.best_first:
            if (group := self._groups[row]) not in seen:
                seen.add(group)
                copies = [*map(self._passage, self._copies(row, ranking))]
                for item in merge_copies(copies, {*stems}):
                    yield item | {"score": score}

    def _copies(self, best: int, ranking: Ranking) -> list[int]:
        """The best section of each document in this one's group, best first."""
        order, starts = self._by_group
        rows = order[starts[self._groups[best]] : starts[self._groups[best] + 1]]
        if (self._items[rows] == self._items[best]).all():
            return [best]
        scores, found = ranking.scores(rows), dict[int, int]()
        for at in np.argsort(-scores, kind="stable"):
            if scores[at] > -np.inf and len(found) < COPIES_COMPARED:
                found.setdefault(self._items[rows[at]], int(rows[at]))
        return list(found.values())

    def _passage(self, row: int) -> Passage:
        item_id, group, _ = self._ranker.rows.row(row)
        about = self.documents.get(item_id) or {}
        return about | self._ranker.section(row) | {"copy_group": group.partition("/")[2]}

    @cached_property
    def _size(self) -> int:
        return height(self._index)

    @cached_property
    def _ranker(self) -> Ranker:
        tables = self.documents.about, self._sections, self._index
        if self._folder and self._size > MOST_RANKED_EXACTLY:
            from veracity_assets.search.approximate import ApproximateRanker

            return ApproximateRanker(*tables, self._folder)
        from veracity_assets.search.exact import ExactRanker

        return ExactRanker(*tables)

    @cached_property
    def _items(self) -> Rows:
        return _numbered(self._ranker.rows["item_id"])

    @cached_property
    def _groups(self) -> Rows:
        return _numbered(self._ranker.rows["copy_group"])

    @cached_property
    def _by_group(self) -> tuple[Rows, Rows]:
        """The rows in the order of their groups, and where each group starts among them."""
        starts = np.concatenate([[0], np.bincount(self._groups).cumsum()])
        return np.argsort(self._groups, kind="stable"), starts


def _numbered(names: pl.Series) -> Rows:
    return (names.rank("dense").cast(pl.Int64) - 1).to_numpy()
