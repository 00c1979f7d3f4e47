"""Putting names and years in the place of "we", "this country" and "last year"."""

import calendar
import re
from collections.abc import Mapping
from datetime import date
from typing import Any

QUOTED = re.compile(r"(\"[^\"]*\"|\u201c[^\u201d]*\u201d)")
SPEAKS = re.compile(
    r"\b(?:[Ww]e|(?<![A-Za-z] )I|(?<=[a-z]{2} )(?:us|me))\b(?:['\u2019](ve|re|m|ll))?"
)
OWNS = re.compile(r"\b(?:[Oo]ur|[Mm]y)\b")
HERE = re.compile(r"\b(?:this|our) (?:country|nation|state|province|county|city|town)\b", re.I)
PERIOD = re.compile(
    r"\b(?<!the )(?P<before>(?:in|of|since|by|from|to|for) )?"
    r"(?P<which>last|this|next) (?P<unit>year|month)\b(?P<owns>['\u2019]s)?",
    re.I,
)
STEPS = {"last": -1, "this": 0, "next": 1}
IN_FULL = {"ve": " have", "re": " are", "m": " is", "ll": " will"}


def resolved(words: str, claim: Mapping[str, Any]) -> str:
    """`claim` is its row. What stands in quotation marks is someone else's, and stays."""
    parts = QUOTED.split(words)
    parts[::2] = [_resolved(part, claim) for part in parts[::2]]
    return "".join(parts)


def _resolved(words: str, claim: Mapping[str, Any]) -> str:
    if day := claim["as_of"]:
        words = PERIOD.sub(lambda found: _period(found, day), words)
    if place := claim["jurisdiction"]:
        words = HERE.sub(lambda _: place, words)
    if speaker := (claim["speaker"] or "").strip():
        words = SPEAKS.sub(lambda found: speaker + IN_FULL.get(found[1], ""), words)
        words = OWNS.sub(lambda _: f"{speaker}'s", words)
    return words


def _period(found: re.Match[str], day: date) -> str:
    step = STEPS[found["which"].lower()]
    year, month = divmod(12 * day.year + day.month - 1 + step, 12)
    is_a_year = found["unit"].lower() == "year"
    name = f"{day.year + step}" if is_a_year else f"{calendar.month_name[month + 1]} {year}"
    before = found["before"] or ("" if found["owns"] else "in " if found[0].islower() else "In ")
    return f"{before}{name}{found['owns'] or ''}"
