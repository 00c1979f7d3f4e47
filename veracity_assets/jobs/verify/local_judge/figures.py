"""Comparing a claim's figures with a premise's in code, since an NLI model cannot count.

Where the premise bears a figure out, the model is given the claim with the premise's figure in
its place. It then only has to say whether both speak of the same thing.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from veracity_assets.documents.date_mentions import dates_in
from veracity_assets.documents.quantities import RANGE, ROUGHLY, Quantity, quantities_in

ROUNDED, CONVERTED = 0.05, 0.02
"""How far off a figure may be without "about": if it has fewer digits, or is in another unit."""
IS_A_RULE = re.compile(
    r"\b(?:no|not|never|if|unless|when|cannot|may|must|needs?)\b|n['\u2019]t", re.I
)
"""In a rule, a bound is the rule's own limit: 160 hours do not bear out "if over 80 hours"."""
BOUND = re.compile(r"^\D* (?=\S*\d)")


class Hypothesis(NamedTuple):
    words: str
    differs: bool = False
    """Whether the premise has another figure in the place of one of the claim's."""


def figures_in(words: str) -> list[Quantity]:
    return [x for x in quantities_in(words, list(dates_in(words))) if not x.is_loose]


def hypothesis_for(claim: str, premise: str) -> Hypothesis:
    theirs, ours = figures_in(premise), figures_in(claim)
    unclaimed = [x for x in theirs if not any(figure.is_same(x) for figure in ours)]
    differs = False
    for figure in (x for x in reversed(ours) if not any(map(x.is_same, theirs))):
        alike = [x for x in unclaimed if _is_alike(figure, x)]
        if bearing := next((x for x in alike if bears_out(figure, x)), None):
            claim = _with_figure(claim, figure, bearing)
        elif alike and all(_rules_out(figure, x, theirs) for x in alike):
            differs = True
    return Hypothesis(claim, differs)


def with_later_figure(claim: str, premise: str) -> str | None:
    """The claim with the last figure that the premise gives after the claim's own."""
    theirs, ours = figures_in(premise), figures_in(claim)
    for figure in reversed(ours):
        stated = [x for x in theirs if figure.is_same(x) or bears_out(figure, x)]
        later = (x for x in theirs if stated and x.start > stated[-1].start)
        if rivals := [x for x in later if _is_alike(figure, x) and not any(map(x.is_same, ours))]:
            return _with_figure(claim, figure, rivals[-1])
    return None


def bears_out(figure: Quantity, other: Quantity) -> bool:
    """Whether the claim's figure is `other`, rounded, converted or given as a bound."""
    if figure.number > 0 > other.number:  # a loss of 5%; the model reads the sign
        other = replace(other, number=-other.number)
    if not figure.measure or not other.measure:
        figure, other = (replace(x, measure=None) for x in (figure, other))
    gap = other.value - figure.value
    if figure.side and gap:
        return figure.side * gap > 0 and not other.side and not IS_A_RULE.search(figure.sentence)
    is_rounding = abs(gap) <= figure.precision / 2 and abs(other.value) >= 50 * other.precision
    reach = max(
        1e-9,
        ROUGHLY * ("about" in (figure.bound, other.bound)),
        ROUNDED * is_rounding,
        CONVERTED * (figure.measure != other.measure),
    )
    return math.isclose(figure.value, other.value, rel_tol=reach)


def _is_alike(figure: Quantity, other: Quantity) -> bool:
    if figure.measure and other.measure:
        return figure.dimension == other.dimension
    is_near = math.isclose(figure.value, other.value, rel_tol=ROUGHLY)
    return figure.measure == other.measure and (is_near or _counted(figure) == _counted(other))


def _counted(figure: Quantity) -> str:
    """The first letters of the word after it."""
    return "".join(re.findall(r"^\W*([^\W\d]{0,4})", figure.sentence[figure.end :])).casefold()


def _rules_out(figure: Quantity, other: Quantity, beside: Sequence[Quantity]) -> bool:
    """A range or a limit leaves room for other figures."""
    is_in_a_range = any(
        RANGE.fullmatch(other.sentence, a.end, b.start) and a.value <= figure.value <= b.value
        for x in beside
        for a, b in ((other, x), (x, other))
    )
    is_within = not figure.side and other.side * (figure.value - other.value) > 0
    return not is_in_a_range and not is_within


def _with_figure(claim: str, figure: Quantity, other: Quantity) -> str:
    """A rule keeps its own bound."""
    words = other.text.lstrip("-+") if figure.number > 0 else other.text
    if figure.side and IS_A_RULE.search(figure.sentence) and (bound := BOUND.match(figure.text)):
        words = bound[0] + BOUND.sub("", words)
    return claim[: figure.start] + words + claim[figure.end :]
