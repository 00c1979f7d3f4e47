"""Whether the source gives a sentence's quantities and dates, and gives them of the same thing."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import TypeVar

from veracity_assets.documents.date_mentions import Date
from veracity_assets.jobs.ground.checks.clauses import Clause, phrase_at
from veracity_assets.jobs.ground.checks.objection import Objection
from veracity_assets.jobs.ground.checks.quantities import Quantity
from veracity_assets.jobs.ground.checks.reading import Reading
from veracity_assets.jobs.ground.checks.units_of_measure import PERCENT, POINTS

SIDES = {"at least": 1, "over": 1, "at most": -1, "under": -1}
ROUGHLY = 0.1
MOST_OPERANDS = 12
ROLE = re.compile(r"\b(from|to|by) $")
YARDSTICK = re.compile(r"\b(?:than|versus|compared (?:to|with))(?: [a-z]+){0,2} $")

Figure = TypeVar("Figure", Quantity, Date)


def check_quantities(own: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    known = [*source.quantities, *source.shares] if own.quantities else []
    restated = [share for share in own.shares if any(map(share.equals, known))]
    for one in own.quantities:
        if any(share.start <= one.start < share.end for share in restated):
            continue
        near = [other for other in evidence.quantities if other.dimension == one.dimension]
        if same := [other for other in known if _is_same(one, other)]:
            if all(_changes_bound(one, other) for other in same):
                yield Objection("BOUND_CHANGED", _against(one, same[0]))
            elif not one.is_loose:
                rivals = [other for other in near if not _is_same(one, other)]
                yield from _misplaced(one, same, [x for x in rivals if not x.is_loose])
        elif not one.is_loose and not any(_follows(one, other) for other in near):
            yield from _unknown_quantity(one, near, evidence, source)


def check_dates(own: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    for one in own.dates:
        rivals = [other for other in evidence.dates if one.conflicts_with(other)]
        if same := [other for other in source.dates if one.is_within(other)]:
            yield from _misplaced(one, same, rivals)
        elif not _is_pieced_together(one, source):
            rival = _likeliest(one, rivals)
            if rival and rival.readings[0].keys() >= one.readings[0].keys():
                yield Objection("DATE_MISMATCH", _against(one, rival))
            else:
                yield Objection("DATE_NOT_IN_SOURCE", f'"{one.text}"')


def _is_same(one: Quantity, other: Quantity) -> bool:
    """A source may leave a unit to its table's heading, and a text may leave out "years"."""
    is_bare = not other.measure or (not one.measure and other.dimension != PERCENT.dimension)
    is_alike = math.isclose(one.number * one.scale, other.number * other.scale)
    is_count = not other.measure and re.match(r" [a-z]+s\b", other.sentence[other.end :])
    return one.equals(other) or (is_bare and is_alike and not (one.measure and is_count))


def _changes_bound(one: Quantity, other: Quantity) -> bool:
    if other.bound in SIDES:
        return SIDES.get(one.bound or "") != SIDES[other.bound] and one.bound != "about"
    if other.bound == "about":
        return one.bound in ("exactly", "at least", "over")
    return one.bound in ("over", "under")


def _follows(one: Quantity, other: Quantity) -> bool:
    """ "More than 400" follows from 412, and from "at least 450"."""
    side = SIDES.get(one.bound or "", 0)
    is_beyond = side * (other.value - one.value) > 0
    is_close = other.value / 2 <= one.value <= 2 * other.value
    is_about_it = _context(one) & _context(other) or math.isclose(
        one.value, other.value, rel_tol=0.2
    )
    is_bounded_alike = SIDES.get(other.bound or "", side) == side
    return bool(is_beyond and is_close and is_about_it and is_bounded_alike)


def _unknown_quantity(
    one: Quantity, near: Sequence[Quantity], evidence: Reading, source: Reading
) -> Iterator[Objection]:
    if not one.measure and one.text in source.words:
        return  # what reads as a year there, or as part of a name
    written = one.number * one.scale
    if rounded := next((other for other in near if _is_rounded(one, other.value)), None):
        yield Objection("QUANTITY_DERIVED", _against(one, rounded))
    elif other := next((x for x in evidence.quantities if x.number * x.scale == written), None):
        yield Objection("UNIT_MISMATCH", _against(one, other))
    elif any(_is_rounded(one, value) for value in _worked_out(one, evidence)):
        yield Objection("QUANTITY_DERIVED", f'"{one.text}" can be worked out from other figures')
    elif rival := _likeliest(one, [other for other in near if not other.is_loose]):
        yield Objection("QUANTITY_MISMATCH", _against(one, rival))
    else:
        yield Objection("QUANTITY_NOT_IN_SOURCE", f'"{one.text}"')


def _is_rounded(one: Quantity, value: float) -> bool:
    is_rough = one.bound == "about" and math.isclose(one.value, value, rel_tol=ROUGHLY)
    return is_rough or (one.rounds(value) and math.isclose(one.value, value, rel_tol=0.34))


def _worked_out(one: Quantity, evidence: Reading) -> Iterator[float]:
    """Sums, differences, shares and changes of the evidence's figures, and spans of years."""
    for a, b in permutations(evidence.quantities[:MOST_OPERANDS], 2):
        if a.dimension == b.dimension:
            if one.dimension in (a.dimension, POINTS.dimension):
                yield from (a.value + b.value, a.value - b.value)
            if one.measure == PERCENT and b.value:
                yield from (100 * a.value / b.value, 100 * abs(a.value / b.value - 1))
            if not one.measure and b.value:
                yield a.value / b.value
        elif a.measure == PERCENT and b.dimension == one.dimension:
            yield a.value * b.value / 100
    alike = [other.value for other in evidence.quantities if other.dimension == one.dimension]
    yield from (sum(alike), *(100 - value for value in alike if one.measure == PERCENT))
    if one.measure and "year" in one.text:
        years = {parts.get("year") for date in evidence.dates for parts in date.readings}
        yield from (one.measure.size * (a - b) for a in years if a for b in years if b)


def _is_pieced_together(one: Date, source: Reading) -> bool:
    """A page states its year once. And what reads as a year may be a count, such as 1,500."""
    *_, parts = one.readings
    day = one._replace(readings=[{k: v for k, v in parts.items() if k != "year"}])
    year = one._replace(readings=[{"year": parts.get("year", 0)}])
    if not day.readings[0]:
        return any(quantity.value == parts["year"] for quantity in source.quantities)
    undated = (other for other in source.dates if not one.conflicts_with(other))
    return any(map(day.is_within, undated)) and any(map(year.is_within, source.dates))


def _misplaced(
    one: Figure, same: Sequence[Figure], rivals: Sequence[Figure]
) -> Iterator[Objection]:
    """Another figure stands in its place: among the same words, or after the same "from"."""
    wanted, role = _context(one), _role(one)
    best = max(same, key=lambda other: len(wanted & _context(other)))
    if role and all(_role(other) not in (role, None) for other in same):
        if any(_role(rival) == role and rival.sentence == best.sentence for rival in rivals):
            yield Objection("FIGURE_MISPLACED", f'"{role} {one.text}", but: {best.sentence}')
    elif (rival := _likeliest(one, rivals)) and _is_compared(one) == _is_compared(rival):
        theirs, its = wanted & _context(rival), wanted & _context(best)
        if len(theirs) > len(its) and len(theirs) >= 0.75 * len(wanted):
            yield Objection(
                "FIGURE_MISPLACED", f'"{_phrase(one).text}", but: {_phrase(rival).text}'
            )


def _likeliest(one: Figure, others: Sequence[Figure]) -> Figure | None:
    """The one among the most of the same words."""
    wanted = _context(one)
    alike = [other for other in others if wanted & _context(other)]
    return max(alike, key=lambda other: len(wanted & _context(other)), default=None)


def _phrase(figure: Quantity | Date) -> Clause:
    return phrase_at(figure.sentence, figure.start)


def _context(figure: Quantity | Date) -> set[str]:
    """The words of its phrase. One that only sets the scene, as "In 2019,", takes the next's."""
    phrase = _phrase(figure)
    own = range(figure.start, figure.end)
    words = [word for word in phrase.words if word.start not in own and word.stem]
    if not words and not phrase.start and phrase.end < len(figure.sentence):
        words = phrase_at(figure.sentence, phrase.end).words
    return {word.stem for word in words if word.stem and not word.stem[0].isdigit()}


def _is_compared(figure: Quantity | Date) -> bool:
    """Whether it is only the yardstick, as in "higher than last May"."""
    return bool(YARDSTICK.search(figure.sentence, 0, figure.start))


def _role(figure: Quantity | Date) -> str | None:
    found = ROLE.search(figure.sentence, 0, figure.start)
    return found and found[1]


def _against(one: Quantity | Date, other: Quantity | Date) -> str:
    return f'"{one.text}", where the source has "{other.text}"'
