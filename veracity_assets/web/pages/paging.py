"""Which page of a long list is shown."""

import math
from typing import Annotated, NamedTuple

from fastapi import Query

Number = Annotated[int, Query(alias="page", ge=1, le=10**7)]


class Pager(NamedTuple):
    number: int
    size: int = 50
    total: int = 0

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def last(self) -> int:
        return max(1, math.ceil(self.total / self.size))

    @property
    def shown(self) -> slice:
        return slice(self.offset, self.offset + self.size)

    def of(self, total: int) -> "Pager":
        return self._replace(total=total)
