"""The chart of how each item pushed a leaf's odds: bar after bar, on a scale of log-odds."""

import math
from itertools import accumulate
from typing import NamedTuple

from veracity_assets.store.snapshots import Json

TICKS = (0.01, 0.1, 0.5, 0.9, 0.99)
SMALLEST_PUSH = 0.005
MARGIN = 1.25


class Bar(NamedTuple):
    item: Json | None
    """None for the pull of the items that take no side."""
    push: float
    start: float
    end: float
    """Like every place here, in hundredths of the chart's width."""


class Chart(NamedTuple):
    judge: str
    prior: float
    start: float
    bars: list[Bar]
    p: float
    end: float
    ticks: list[tuple[float, float]]


def odds_charts(leaf: Json, prior: float) -> list[Chart]:
    """One for each judge, since the consensus is their median and no sum."""
    return [_chart(leaf, judge, prior) for judge in leaf["by_judge"] if judge["p"] is not None]


def _chart(leaf: Json, score: Json, prior: float) -> Chart:
    pushes: list[tuple[Json | None, float]] = [
        (item, judgment["push"])
        for cluster in leaf["clusters"]
        for item in cluster["items"]
        for judgment in item["judgments"]
        if judgment["judge"] == score["judge"] and judgment["push"]
    ]
    pull = score["log_odds"] - _logit(prior) - sum(push for _, push in pushes)
    pushes += [(None, pull)] if abs(pull) >= SMALLEST_PUSH else []
    stops = list(accumulate((push for _, push in pushes), initial=_logit(prior)))
    reach = MARGIN * max(_logit(0.9), *map(abs, stops))

    def place(log_odds: float) -> float:
        return round(50 + 50 * log_odds / reach, 2)

    places = [*map(place, stops)]
    bars = [Bar(item, push, places[at], places[at + 1]) for at, (item, push) in enumerate(pushes)]
    ticks = [(p, place(_logit(p))) for p in TICKS]
    legible = [(p, at) for p, at in ticks if p == 0.5 or (6 < at < 94 and abs(at - 50) > 11)]
    return Chart(score["judge"], prior, places[0], bars, score["p"], places[-1], legible)


def _logit(p: float) -> float:
    return math.log(p / (1 - p))
