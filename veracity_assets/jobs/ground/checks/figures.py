"""Checking a sentence's quantities and dates against the source's, and what they refer to."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import TypeVar

from veracity_assets.documents.date_mentions import Date
from veracity_assets.documents.quantities import ROUGHLY, Quantity
from veracity_assets.documents.units_of_measure import PERCENT, POINTS
from veracity_assets.jobs.ground.checks.clauses import Clause, phrase_at
from veracity_assets.jobs.ground.checks.objection import Objection
from veracity_assets.jobs.ground.checks.reading import Reading

MOST_OPERANDS = 12
ROLE = re.compile(r"\b(from|to|by) $")
COMPARISON = re.compile(r"\b(?:than|versus|compared (?:to|with))(?: [a-z]+){0,2} $")

Figure = TypeVar("Figure", Quantity, Date)


def check_quantities(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    known = [*source.quantities, *source.shares] if claim.quantities else []
    restated = [share for share in claim.shares if any(map(share.equals, known))]
    for figure in claim.quantities:
        if any(share.start <= figure.start < share.end for share in restated):
            continue
        near = [other for other in evidence.quantities if other.dimension == figure.dimension]
        if same := [other for other in known if figure.is_same(other)]:
            if all(_changes_bound(figure, other) for other in same):
                yield Objection("BOUND_CHANGED", _against(figure, same[0]))
            elif not figure.is_loose:
                rivals = [other for other in near if not figure.is_same(other)]
                yield from _misplaced(figure, same, [x for x in rivals if not x.is_loose])
        elif not figure.is_loose and not any(_follows(figure, other) for other in near):
            yield from _unknown_quantity(figure, near, evidence, source)


def check_dates(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    for figure in claim.dates:
        rivals = [other for other in evidence.dates if figure.conflicts_with(other)]
        if same := [other for other in source.dates if figure.is_within(other)]:
            yield from _misplaced(figure, same, rivals)
        elif not _is_stated_in_parts(figure, source):
            rival = _likeliest(figure, rivals)
            if rival and rival.readings[0].keys() >= figure.readings[0].keys():
                yield Objection("DATE_MISMATCH", _against(figure, rival))
            else:
                yield Objection("DATE_NOT_IN_SOURCE", f'"{figure.text}"')


def _changes_bound(figure: Quantity, other: Quantity) -> bool:
    if other.side:
        return figure.side != other.side and figure.bound != "about"
    if other.bound == "about":
        return figure.bound in ("exactly", "at least", "over")
    return figure.bound in ("over", "under")


def _follows(figure: Quantity, other: Quantity) -> bool:
    """ "More than 400" follows from 412, and from "at least 450"."""
    is_beyond = figure.side * (other.value - figure.value) > 0
    is_close = other.value / 2 <= figure.value <= 2 * other.value
    is_near = math.isclose(figure.value, other.value, rel_tol=0.2)
    is_about_it = is_near or _context(figure) & _context(other)
    is_bounded_alike = other.side in (0, figure.side)
    return bool(is_beyond and is_close and is_about_it and is_bounded_alike)


def _unknown_quantity(
    figure: Quantity, near: Sequence[Quantity], evidence: Reading, source: Reading
) -> Iterator[Objection]:
    if not figure.measure and figure.text in source.words:
        return  # what reads as a year there, or as part of a name
    written = figure.number * figure.scale
    if rounded := next((other for other in near if _is_rounded(figure, other.value)), None):
        yield Objection("QUANTITY_DERIVED", _against(figure, rounded))
    elif other := next((x for x in evidence.quantities if x.number * x.scale == written), None):
        yield Objection("UNIT_MISMATCH", _against(figure, other))
    elif any(_is_rounded(figure, value) for value in _derivable(figure, evidence)):
        yield Objection("QUANTITY_DERIVED", f'"{figure.text}" can be worked out from other figures')
    elif rival := _likeliest(figure, [other for other in near if not other.is_loose]):
        yield Objection("QUANTITY_MISMATCH", _against(figure, rival))
    else:
        yield Objection("QUANTITY_NOT_IN_SOURCE", f'"{figure.text}"')


def _is_rounded(figure: Quantity, value: float) -> bool:
    is_rough = figure.bound == "about" and math.isclose(figure.value, value, rel_tol=ROUGHLY)
    return is_rough or (figure.rounds(value) and math.isclose(figure.value, value, rel_tol=0.34))


def _derivable(figure: Quantity, evidence: Reading) -> Iterator[float]:
    """Values derivable from the evidence: sums, differences, ratios, changes and spans of years."""
    for a, b in permutations(evidence.quantities[:MOST_OPERANDS], 2):
        if a.dimension == b.dimension:
            if figure.dimension in (a.dimension, POINTS.dimension):
                yield from (a.value + b.value, a.value - b.value)
            if figure.measure == PERCENT and b.value:
                yield from (100 * a.value / b.value, 100 * abs(a.value / b.value - 1))
            if not figure.measure and b.value:
                yield a.value / b.value
        elif a.measure == PERCENT and b.dimension == figure.dimension:
            yield a.value * b.value / 100
    alike = [other.value for other in evidence.quantities if other.dimension == figure.dimension]
    yield from (sum(alike), *(100 - value for value in alike if figure.measure == PERCENT))
    if figure.measure and "year" in figure.text:
        years = {parts.get("year") for date in evidence.dates for parts in date.readings}
        yield from (figure.measure.size * (a - b) for a in years if a for b in years if b)


def _is_stated_in_parts(figure: Date, source: Reading) -> bool:
    """Whether the source gives the day and year separately, or the "year" is a count like 1500."""
    *_, parts = figure.readings
    day = figure._replace(readings=[{k: v for k, v in parts.items() if k != "year"}])
    year = figure._replace(readings=[{"year": parts.get("year", 0)}])
    if not day.readings[0]:
        return any(quantity.value == parts["year"] for quantity in source.quantities)
    undated = (other for other in source.dates if not figure.conflicts_with(other))
    return any(map(day.is_within, undated)) and any(map(year.is_within, source.dates))


def _misplaced(
    figure: Figure, same: Sequence[Figure], rivals: Sequence[Figure]
) -> Iterator[Objection]:
    """Object if the source has the figure, but uses a different one in this context."""
    wanted, role = _context(figure), _role(figure)
    best = max(same, key=lambda other: len(wanted & _context(other)))
    if role and all(_role(other) not in (role, None) for other in same):
        if any(_role(rival) == role and rival.sentence == best.sentence for rival in rivals):
            yield Objection("FIGURE_MISPLACED", f'"{role} {figure.text}", but: {best.sentence}')
    elif (rival := _likeliest(figure, rivals)) and _is_compared(figure) == _is_compared(rival):
        theirs, its = wanted & _context(rival), wanted & _context(best)
        if len(theirs) > len(its) and len(theirs) >= 0.75 * len(wanted):
            detail = f'"{_phrase(figure).text}", but: {_phrase(rival).text}'
            yield Objection("FIGURE_MISPLACED", detail)


def _likeliest(figure: Figure, others: Sequence[Figure]) -> Figure | None:
    """The figure among `others` whose context shares the most words with this figure's."""
    wanted = _context(figure)
    alike = [other for other in others if wanted & _context(other)]
    return max(alike, key=lambda other: len(wanted & _context(other)), default=None)


def _phrase(figure: Quantity | Date) -> Clause:
    return phrase_at(figure.sentence, figure.start)


def _context(figure: Quantity | Date) -> set[str]:
    """The content words around a figure. An opener such as "In 2019," uses the next phrase's."""
    phrase = _phrase(figure)
    inside = range(figure.start, figure.end)
    words = [word for word in phrase.words if word.start not in inside and word.stem]
    if not words and not phrase.start and phrase.end < len(figure.sentence):
        words = phrase_at(figure.sentence, phrase.end).words
    return {word.stem for word in words if word.stem and not word.stem[0].isdigit()}


def _is_compared(figure: Quantity | Date) -> bool:
    """Whether the figure is only a point of comparison, as in "higher than last May"."""
    return bool(COMPARISON.search(figure.sentence, 0, figure.start))


def _role(figure: Quantity | Date) -> str | None:
    found = ROLE.search(figure.sentence, 0, figure.start)
    return found and found[1]


def _against(figure: Quantity | Date, other: Quantity | Date) -> str:
    return f'"{figure.text}", where the source has "{other.text}"'
