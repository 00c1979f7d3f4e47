"""The never-send list. Its sections are blanked as a text is read, so nothing later has them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from veracity_assets.documents.headings import Heading, extract_headings, headings, is_coded
from veracity_assets.documents.sentences import Span

BANNER = "the banner"
TELLING_PARTS = {"piece", "distribution_record", "schedule_of_claims", "claim"}
"""A text with two of these is a coded extract, and has a banner."""


def blanked(text: str, never_send: Sequence[str]) -> str:
    """Spaces stand in for what is withheld, so that every offset still holds."""
    kept, end = [], 0
    for _, span in withheld(text, never_send):
        kept += [text[end : span.start], re.sub(r"[^\n]", " ", span.of(text))]
        end = span.end
    return "".join([*kept, text[end:]])


def withheld(text: str, never_send: Sequence[str]) -> Iterator[tuple[str, Span]]:
    """Each such section, in order, with its name on the list."""
    parts, end = extract_headings(text), 0
    if len(TELLING_PARTS.intersection(one.part for one in parts)) > 1:
        end = parts[0].start
        yield from [(BANNER, Span(0, end))] if text[:end].strip() else []
    named = [name for name in never_send if _anywhere(name).search(text, end)]
    if not named:
        return
    others = list(headings(text))
    # In a coded extract, a ruled line inside the section must not pass for its end.
    closers = parts if is_coded(text) else sorted([*others, *parts], key=lambda one: one.start)
    openings = sorted(one for name in named for one in _openings(text, name, others))
    for start, level, name in openings:
        if start >= end:
            ends = (one.start for one in closers if one.start > start and _closes(one, level))
            end = next(ends, len(text))
            yield name, Span(start, end)


def _openings(text: str, name: str, marked: Sequence[Heading]) -> Iterator[tuple[int, int, str]]:
    """A heading that holds the name, or any line that it labels. The latter has no rank."""
    for heading in marked:
        if _anywhere(name).search(heading.words or ""):
            yield heading.start, heading.level, name
    for found in _as_label(name).finditer(text):
        yield found.start(), 6, name


def _closes(heading: Heading, level: int) -> bool:
    return heading.part is not None or heading.level <= level


@cache
def _anywhere(name: str) -> re.Pattern[str]:
    """In any case, and with any spacing or punctuation between its letters."""
    letters = (re.escape(letter) for letter in name if letter.isalnum())
    return re.compile(r"(?<![^\W_])" + r"[\W_]{0,9}".join(letters) + r"s?(?![^\W_])", re.I)


@cache
def _as_label(name: str) -> re.Pattern[str]:
    before = r"^(?:(?:section|appendix|annex|part) \w{1,4}\b)?(?:[^\w\n]|[\d_]){0,120}+"
    after = r"(?:[ \t*_\]=#]*(?:$|[:(\[|\u2013\u2014-])|[^\n]{0,60}\n[ \t]*[-=]{3})"
    return re.compile(before + _anywhere(name).pattern + after, re.I | re.M)
