"""How the built-in judge reads a claim: once if that is clear, and else again and in parts."""

from collections.abc import Sequence
from math import inf, log, log1p, tanh
from typing import NamedTuple

import numpy as np

from veracity_assets.jobs.ground import premises
from veracity_assets.jobs.ground.checks.clauses import stems_of
from veracity_assets.jobs.ground.framing import own_stems
from veracity_assets.jobs.ground.parts import parts_of
from veracity_assets.jobs.ground.passages import Row
from veracity_assets.models.pair_readers import Asks

CLEAR = 1.0
"""The log-odds of entailment from which one reading is enough."""
MOSTLY = 0.6
SHORT_SOURCE_CHARS = 600
"""In a source up to this size no support can have been missed, so the head lifts nothing."""
OVERCALLED = 2.4
"""How far the NLI model overrates a contradiction, in log-odds."""


class Signals(NamedTuple):
    """What the head weighs. The first three are the NLI model's log-odds."""

    entailed: float
    """In the last reading of the whole."""
    weakest_part: float
    contradicted: float
    """In the reading that contradicts it least."""
    new_words: float
    """log(1 + n), of its content words that neither the source nor the question has."""
    parts: float
    """The log of their number."""
    constant: float = 1


WEIGHTS = Signals(0.18, 0.21, -0.47, -1.57, 1.34, 3.66)
"""From benchmarks/fit_faithfulness.py."""


class Reading(NamedTuple):
    signals: Signals
    entailed: float
    """In the reading that entails it most."""
    contradicted: float
    """In the reading that contradicts it least, with its parts as one reading."""
    ceiling: float
    """The most that the head may give it."""

    def as_judgment(self) -> Row:
        """What passes without being entailed stays under 0.9, so a threshold can keep it out."""
        odds = min(np.dot(WEIGHTS, self.signals), self.ceiling)
        if odds > 0 > max(self.entailed, self.signals.weakest_part):
            odds = 2 * tanh(odds / 8)
        return {
            "entailment": chance(self.entailed),
            "contradiction": chance(self.contradicted - OVERCALLED),
            "faithfulness": chance(odds),
        }


def read(row: Row) -> Asks[Reading]:
    statement, parts = row["statement"], parts_to_read(row)
    (first,) = yield [(premises.fewest(row), statement)]
    last, of_parts = first, []
    if log_odds(first, 0) < CLEAR:
        in_parts = [(premises.fewest(row, part), part) for part in parts]
        last, *of_parts = yield [(premises.best(row), statement), *in_parts]
    entailed = max(log_odds(first, 0), log_odds(last, 0))
    weakest = min(log_odds(logits, 0) for logits in of_parts or [first])
    own = own_stems(statement)
    new = own - row["source"].stems - stems_of(row["question"] or "")
    signals = Signals(
        entailed=log_odds(last, 0),
        weakest_part=weakest,
        contradicted=min(log_odds(first, 2), log_odds(last, 2)),
        new_words=log1p(len(new)),
        parts=log(len(parts) or 1),
    )
    contradicted = min(signals.contradicted, max(log_odds(x, 2) for x in of_parts or [first]))
    ceiling = max(entailed, weakest)
    if row["source"].size > SHORT_SOURCE_CHARS:
        ceiling += _allowance(row, own, new, parts)
    elif row["lead_in"]:  # the model is lax about these
        ceiling = entailed - 2
    if new & own_stems(row["lead_in"]):  # only the whole can bear that out
        ceiling = min(ceiling, entailed + 2)
    for part, logits in zip(parts, of_parts, strict=False):  # an invented clause
        if len(own_stems(part) & new) >= max(3, MOSTLY * len(own_stems(part))):
            ceiling = min(ceiling, max(entailed + 2, log_odds(logits, 0) + 5))
    return Reading(signals, entailed, contradicted, ceiling)


def _allowance(row: Row, own: frozenset[str], new: frozenset[str], parts: Sequence[str]) -> float:
    """How far the head may lift it. The NLI model underrates only long statements in new words."""
    found = own & stems_of(premises.premise(row["passages"], row["source"]))
    if not parts and len(found) >= 0.85 * len(own):  # the source's own words, put together anew
        return 1
    is_short = not parts and len(own) <= (8 if len(new) >= 0.4 * len(own) else 5)
    return 5 if is_short or len(new) >= MOSTLY * len(own) else inf


def parts_to_read(row: Row) -> list[str]:
    """Without its lead-in. None if that would be the statement again."""
    parts = parts_of(row["statement"][len(row["lead_in"]) :])
    return parts if parts[1:] or row["lead_in"] else []


def log_odds(logits: Sequence[float], label: int) -> float:
    return float(logits[label] - np.logaddexp(*np.delete(logits, label)))


def chance(odds: float) -> float:
    """From log-odds."""
    return (1 + tanh(odds / 2)) / 2
