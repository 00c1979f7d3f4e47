"""What one run may spend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event, Lock
from typing import TYPE_CHECKING

from veracity_assets.store.call_cache import CallCache

if TYPE_CHECKING:
    from veracity_assets.models.remote.service import Service

COUNTING = Lock()


@dataclass
class Allowance:
    """Calls and dollars that are left, and what to say when each runs out."""

    calls: float
    usd: float
    out_of_calls: str
    out_of_money: str

    @staticmethod
    def reserve(allowances: Sequence["Allowance"], usd: float) -> str | None:
        """Take one call from each, or else take nothing and say why."""
        with COUNTING:
            for left in allowances:
                if left.calls < 1 or left.usd < usd:
                    return left.out_of_calls if left.calls < 1 else left.out_of_money
            for left in allowances:
                left.calls, left.usd = left.calls - 1, left.usd - usd
        return None

    @staticmethod
    def refund(allowances: Sequence["Allowance"], usd: float) -> None:
        with COUNTING:
            for left in allowances:
                left.usd += usd


@dataclass(frozen=True)
class Limits:
    max_calls: int | None = None
    max_cost: float | None = None
    cache_only: bool = False
    """Nothing is called: no judge, no search, and none of search's models."""


class Budget:
    def __init__(self, cache: CallCache, limits: Limits | None = None) -> None:
        self._cache = cache
        self.limits = limits or Limits()
        self.of_run = Allowance(
            _less(self.limits.max_calls, 0),
            _less(self.limits.max_cost, 0),
            "--max-calls was reached.",
            "another call could pass --max-cost.",
        )
        self.called_off = Event()
        """Set from another thread to end the run, once the answers under way are kept."""
        self.services: dict[str, Service] = {}
        """Each keeps its pace, and whether it is down, from step to step."""

    def allowances(self, judge: str, calls: int | None, usd: float | None) -> list[Allowance]:
        """The run's, and what is left of the judge's daily `calls` and `usd`."""
        if calls is None and usd is None:
            return [self.of_run]
        calls_today, usd_today = self._cache.spent_today(judge)
        today = Allowance(
            _less(calls, calls_today),
            _less(usd, usd_today),
            "its `daily_calls` are used up until midnight UTC.",
            "another call could pass its `daily_cost_usd`, which renews at midnight UTC.",
        )
        return [self.of_run, today]


def _less(cap: float | None, spent: float) -> float:
    return math.inf if cap is None else cap - spent
