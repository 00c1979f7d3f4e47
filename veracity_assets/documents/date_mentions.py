"""Finding full and partial dates in a sentence."""

import calendar
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import product
from typing import NamedTuple

from dateutil import parser

MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|"
    r"Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
YEAR = r"(?:1\d|20)\d\d"
QUARTERS = ("first", "second", "third", "fourth")
DATE = re.compile(
    rf"""(?<![\w$\u00a3\u20ac\u00a5])(?<!\d[.,])(?:
      (?P<numeric>\d{{1,2}}[/.-]\d{{1,2}}[/.-]{YEAR})
    | (?P<written>{YEAR}[/-]\d\d[/-]\d\d(?=T|\b)
        | (?i:{DAY}(?:\ of)?[\ -]{MONTH}\.?(?:\ ?,?[\ -]{YEAR})?
            | {MONTH}\.?\ {DAY}(?:\ ?,?\ {YEAR})? | {MONTH}\.?,?\ (?:of\ )?{YEAR})
        | (?<=[a-z,]\ ){MONTH}(?!\ [A-Z][a-z]) | (?<=[IiOoBb][ny]\ ){MONTH})
    | (?P<weekday>(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)s?
    | (?i:Q(?P<q>[1-4]) | (?P<quarter>{"|".join(QUARTERS)}|[1-4](?:st|nd|rd|th))[\ -]quarter)
    | (?P<decade>{YEAR})'?s
    | (?:FY\ ?)?(?P<year>{YEAR})(?:[-\u2013/](?P<until>\d\d))?
    )(?:(?=T\d)|(?![\w%]|[.,]\d))""",
    re.X,
)
DEFAULTS = datetime(4, 1, 1), datetime(8, 3, 2)
"""Two defaults for parsing. A date part that is equal under both was really in the text."""

Parts = dict[str, int]


class Date(NamedTuple):
    sentence: str
    start: int
    end: int
    readings: list[Parts]
    """More than one where it could be day first or month first."""

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end]

    def is_within(self, other: "Date") -> bool:
        """Whether `other` implies this date: "3 May 2020" implies "May 2020"."""
        pairs = product(self.readings, other.readings)
        return any(ours.items() <= _implied(theirs).items() for ours, theirs in pairs)

    def conflicts_with(self, other: "Date") -> bool:
        """Whether both state a part, such as the year, and differ in it."""
        pairs = product(self.readings, other.readings)
        return all(any(a[part] != b[part] for part in a.keys() & b.keys()) for a, b in pairs)


def dates_in(sentence: str) -> Iterator[Date]:
    for found in DATE.finditer(sentence):
        if readings := _readings(found):
            yield Date(sentence, found.start(), found.end(), readings)


def _readings(found: re.Match[str]) -> list[Parts]:
    if weekday := found["weekday"]:
        return [{"weekday": parser.parserinfo().weekday(weekday) or 0}]
    if quarter := (found["q"] or found["quarter"] or "").lower():
        return [{"quarter": QUARTERS.index(quarter) + 1 if quarter.isalpha() else int(quarter[0])}]
    if decade := found["decade"]:
        return [{"decade": int(decade) // 10}]
    if year := found["year"]:
        until = [int(year[:2] + found["until"])] if found["until"] else []
        return [{"year": number} for number in (int(year), *until)]
    if re.match(r"(?:\d+\w* )?ma[yr]\b(?!\.?,? \d{4})", found[0]):
        return []  # a verb
    orders = (False, True) if found["numeric"] else (False,)
    return [parts for day_first in orders if (parts := _parsed(found[0], day_first))]


def _parsed(text: str, day_first: bool) -> Parts:
    try:
        parsed, other = (parser.parse(text, default=d, dayfirst=day_first) for d in DEFAULTS)
    except ValueError:
        return {}
    parts = ("year", "month", "day")
    values = {part: getattr(parsed, part) for part in parts}
    return {part: value for part, value in values.items() if value == getattr(other, part)}


def _implied(parts: Parts) -> Parts:
    implied = dict(parts)
    if "year" in parts:
        implied["decade"] = parts["year"] // 10
    if "month" in parts:
        implied["quarter"] = (parts["month"] + 2) // 3
    if len(parts) == 3:
        implied["weekday"] = calendar.weekday(parts["year"], parts["month"], parts["day"])
    return implied
