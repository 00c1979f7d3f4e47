"""Parsing dates. One that could be day first or month first is an error, not a guess."""

import re
import warnings
from collections.abc import Sequence
from datetime import date, datetime

from dateutil import parser

from veracity_assets.documents.rows import Row

NUMERIC = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})\b")
NOT_GIVEN = {"n/a", "na", "none", "null", "nan", "nat", "-", "unknown", "n.d."}


def parse_moment(text: str, *, day_first: bool | None = None) -> datetime:
    """A year or a month alone means its first day."""
    if numeric := NUMERIC.match(text):
        first, second = int(numeric[1]), int(numeric[3])
        if day_first is None:
            day_first = _shows_day_first(text)
        if day_first is None and first != second:
            raise ValueError(f"'{text}' could be day first or month first. Write it as YYYY-MM-DD.")
    try:
        # The year is the one part that cannot be defaulted, so a default that shows is an error.
        with warnings.catch_warnings(action="ignore", category=parser.UnknownTimezoneWarning):
            order = bool(numeric and day_first)
            parsed = parser.parse(text, default=datetime(1, 1, 1), dayfirst=order)
        parsed.utcoffset()
    except (ValueError, OverflowError):
        parsed = datetime.min
    if parsed.year == 1:
        raise ValueError(f"'{text}' is not a date. Write it as YYYY-MM-DD.")
    return parsed


def date_column(rows: Sequence[Row], column: str) -> list[date | None]:
    return [moment and moment.date() for moment in moment_column(rows, column)]


def moment_column(rows: Sequence[Row], column: str) -> list[datetime | None]:
    """One unambiguous date, such as 25/03/2020, sets the day and month order for the column."""
    texts = [row.text(column) or "" for row in rows]
    orders = {order for text in set(texts) if (order := _shows_day_first(text)) is not None}
    day_first = orders.pop() if len(orders) == 1 else None
    dates: dict[str, datetime | None] = {"": None}
    for row, text in zip(rows, texts, strict=True):
        if text not in dates and text.casefold() not in NOT_GIVEN:
            try:
                dates[text] = parse_moment(text, day_first=day_first)
            except ValueError as error:
                raise row.error(f"{column}: {error}") from None
    return [dates.get(text) for text in texts]


def _shows_day_first(text: str) -> bool | None:
    if not (numeric := NUMERIC.match(text)):
        return None
    if int(numeric[3]) > 12:
        return False
    return True if int(numeric[1]) > 12 or numeric[2] == "." else None
