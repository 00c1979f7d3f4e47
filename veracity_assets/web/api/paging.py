"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request

from veracity_assets.store.snapshots import Json
from veracity_assets.web.state import Dataset


@dataclass
class _Paging:
    request: Request
    results: Dataset
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0
    limit: Annotated[int, Query(ge=1, le=1000)] = 100

    def page(self, items: Sequence[Json], total: int) -> Json:
        """`items` are this page's."""
        following = self.request.url.include_query_params(offset=self.offset + self.limit)
        is_last = self.offset + self.limit >= total
        return {
            "items": items,
            "total": total,
            "next": None if is_last else f"{following.path}?{following.query}",
            "snapshot_id": self.results.snapshot_id,
        }

    def cut(self, rows: Sequence[Json]) -> Json:
        return self.page(rows[self.offset : self.offset + self.limit], len(rows))


Paging = Annotated[_Paging, Depends()]
