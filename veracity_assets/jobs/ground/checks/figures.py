"""Checking a sentence's quantities and dates against the source's, and what they refer to."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, permutations

from veracity_assets.documents.date_mentions import Date
from veracity_assets.documents.quantities import ROUGHLY, Quantity
from veracity_assets.documents.units_of_measure import PERCENT, POINTS
from veracity_assets.jobs.ground.checks.clauses import stems_of
from veracity_assets.jobs.ground.checks.contexts import (
    Figure,
    context,
    is_a_cell,
    label_of,
    phrase_of,
)
from veracity_assets.jobs.ground.checks.objection import Objection
from veracity_assets.jobs.ground.checks.reading import Reading

MOST_OPERANDS, MOST_NEAR = 12, 100
ROLE = re.compile(r"\b(from|to|by) $")
IN_A_RANGE = re.compile(r"\d to \W?\d")
RATE = re.compile(
    r"(?: [a-z]+)?(?: ?/ ?| per )([^\W\d]+)| an? (hour|day|week|month|year)\b(?! [a-z]+r\b| ago)"
)
PERIODS = re.compile(r"(?i)\b(?:h|h(?:ou)?r|day|daily|week|month|mo|year|yr|annu\w+|night)(ly)?\b")


def check_quantities(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    restated = [x for x in claim.shares if any(map(x.equals, source.with_number_of(x)))]
    in_a_share = {at for share in restated for at in range(share.start, share.end)}
    for figure in (x for x in claim.quantities if x.start not in in_a_share):
        alike = evidence.quantities_by_context.like(figure)
        rivals = [x for x in alike if x.dimension == figure.dimension and not figure.is_same(x)]
        if same := _the_same(figure, evidence, source):
            if all(_changes_bound(figure, other) for other in same):
                yield Objection("BOUND_CHANGED", _against(figure, same[0]))
            elif not figure.is_loose and all(_changes_rate(figure, other) for other in same):
                yield Objection("UNIT_MISMATCH", f'"{figure.text}", but: {phrase_of(same[0]).text}')
            elif not figure.is_loose:
                yield from _misplaced(figure, same, rivals)
        elif not figure.is_loose:
            first = [*rivals, *evidence.quantities[:MOST_NEAR]]
            near = [other for other in first if other.dimension == figure.dimension]
            if not any(_follows(figure, other) for other in near):
                yield from _unknown_quantity(figure, near, rivals, evidence, source)


def check_dates(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    for figure in claim.dates:
        rivals = [x for x in evidence.dates_by_context.like(figure) if figure.conflicts_with(x)]
        known = chain(evidence.dates, source.dates)
        if same := list(islice(filter(figure.is_within, known), MOST_NEAR)):
            yield from _misplaced(figure, same, rivals)
        elif not _is_stated_in_parts(figure, source):
            if rivals and rivals[0].readings[0].keys() >= figure.readings[0].keys():
                yield Objection("DATE_MISMATCH", _against(figure, rivals[0]))
            else:
                yield Objection("DATE_NOT_IN_SOURCE", f'"{figure.text}"')


def _the_same(figure: Quantity, evidence: Reading, source: Reading) -> list[Quantity]:
    known = (
        x for reading in (evidence, source) for x in reading.with_number_of(figure)[:MOST_NEAR]
    )
    return [other for other in known if figure.is_same(other)]


def _changes_rate(figure: Quantity, other: Quantity) -> bool:
    """10 mg is not 10 mg/kg, nor is $8 a week $8 a month."""
    ours, theirs = (RATE.match(x.sentence, x.end) for x in (figure, other))
    if ours and theirs:
        return (ours[1] or ours[2])[0].lower() != (theirs[1] or theirs[2])[0].lower()
    if not theirs:
        return False
    unit = theirs[1] or theirs[2]
    elsewhere = (
        PERIODS if PERIODS.match(unit) else re.compile(rf"\b(?:each|apiece|every|{unit})", re.I)
    )
    return not elsewhere.search(figure.sentence)


def _changes_bound(figure: Quantity, other: Quantity) -> bool:
    if IN_A_RANGE.search(figure.sentence, max(0, figure.start - 15), figure.end + 6):
        return False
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
    is_about_it = is_near or context(figure) & context(other)
    is_bounded_alike = other.side in (0, figure.side)
    return bool(is_beyond and is_close and is_about_it and is_bounded_alike)


def _unknown_quantity(
    figure: Quantity,
    near: Sequence[Quantity],
    rivals: Sequence[Quantity],
    evidence: Reading,
    source: Reading,
) -> Iterator[Objection]:
    if not figure.measure and figure.text in source.words:
        return  # what reads as a year there, or as part of a name
    written, alike = figure.number * figure.scale, evidence.with_number_of(figure)
    if rounded := next((other for other in near if _is_rounded(figure, other.value)), None):
        yield Objection("QUANTITY_DERIVED", _against(figure, rounded))
    elif other := next((x for x in alike if x.number * x.scale == written), None):
        yield Objection("UNIT_MISMATCH", _against(figure, other))
    elif any(_is_rounded(figure, value) for value in _derivable(figure, evidence)):
        yield Objection("QUANTITY_DERIVED", f'"{figure.text}" can be worked out from other figures')
    elif rivals:
        yield Objection("QUANTITY_MISMATCH", _against(figure, rivals[0]))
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
    alike = [x.value for x in evidence.quantities[:MOST_NEAR] if x.dimension == figure.dimension]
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
    """Object if "from" and "to" have changed places, or the figure is another cell's."""
    wanted, role = context(figure), _role(figure)
    best = max(same, key=lambda other: len(wanted & context(other)))
    if role and all(_role(other) not in (role, None) for other in same):
        if any(_role(rival) == role and rival.sentence == best.sentence for rival in rivals):
            yield Objection("FIGURE_MISPLACED", f'"{role} {figure.text}", but: {best.sentence}')
    elif is_a_cell(best) and (rival := next(filter(is_a_cell, rivals), None)):
        is_in_row = rival.sentence == best.sentence and not wanted & stems_of(label_of(best))
        is_in_line = is_in_row or label_of(rival) == label_of(best)
        if is_in_line and wanted & context(best) < wanted & context(rival):
            detail = f'"{phrase_of(figure).text}", but: {phrase_of(rival).text}'
            yield Objection("FIGURE_MISPLACED", detail)


def _role(figure: Quantity | Date) -> str | None:
    found = ROLE.search(figure.sentence, max(0, figure.start - 6), figure.start)
    return found and found[1]


def _against(figure: Quantity | Date, other: Quantity | Date) -> str:
    return f'"{figure.text}", where the source has "{other.text}"'
