"""Blanking the sections on the never-send list. This happens on reading, before any other step."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from veracity_assets.documents.headings import BOLD, Heading, extract_headings, headings, is_coded
from veracity_assets.documents.sentences import Span

BAR = "\u2588"
"""The fill for text under test. With spaces, the remainder could pass as the complete text."""
BANNER = "the banner"
EXTRACT_MARKERS = {"piece", "distribution_record", "schedule_of_claims", "claim"}
"""A text with two of these parts is a coded extract. The text before its first part is withheld."""

LINE_END = re.compile(r"\r(?!\n)|[\v\f\x85\u2028\u2029]")
SPACE = re.compile(r"[^\S\n\t]|[\u200b-\u200f\u2060\ufeff]")
NUMBERING = (
    r"(?:(?:section|appendix|annex|part) \w{1,4}\b"
    r"|(?:[a-z]+ )?(?:[a-z]?\d[\d.]{0,9}[a-z]?|[ivxlc]{1,7}|[a-z]) ?[.):\t\u2013\u2014-])"
)
BEFORE_A_LABEL = rf"^(?:[^\w\n]|_){{0,120}}+{NUMBERING}?(?:[^\w\n]|[\d_]){{0,120}}+"
AFTER_A_LABEL = r"[ \t*_\]=#]*(?:$|[:(\[|\u2013\u2014-])|[^\n]{0,60}\n[ \t]*[-=]{3}"
BOLD_LINE = re.compile(r"^[ \t]*(\*\*|__)[^\n]{1,120}\1:?[ \t]*$", re.M)
TITLE_LINE = re.compile(
    r"^[ \t]*(?:(?:[^a-z\s]\S*|[a-z]{1,3}) +){1,7}[^a-z\s]\S*(?<![.,;]) *$", re.M
)
CONTINUES = re.compile(r"\bpage \d|\bcont(?:inued|['\u2019]?d)\b", re.I)


def blanked(text: str, never_send: Sequence[str], fill: str = " ") -> str:
    """Replace each withheld character with `fill`, which keeps all offsets valid."""
    kept, end = [], 0
    for _, span in withheld(text, never_send):
        kept += [text[end : span.start], re.sub(r"[^\n]", fill, span.of(text))]
        end = span.end
    return "".join([*kept, text[end:]])


def withheld(text: str, never_send: Sequence[str]) -> Iterator[tuple[str, Span]]:
    """The name and span of each never-send section, in order."""
    text = _with_plain_spaces(text)
    parts, end = extract_headings(text), 0
    if is_an_extract := len(EXTRACT_MARKERS.intersection(heading.part for heading in parts)) > 1:
        end = parts[0].start
        yield from [(BANNER, Span(0, end))] if text[:end].strip() else []
    named = [name for name in never_send if _anywhere(name).search(text, end)]
    if not named:
        return
    marked = list(headings(text))
    # In a coded extract, a ruled line inside the section must not pass for its end.
    others = [] if is_coded(text) else marked
    closers = sorted([*others, *(parts if is_an_extract or not others else ())], key=_start)
    openings = [(heading, name) for name in named for heading in _openings(text, name, marked)]
    for opening, name in sorted(openings, key=lambda pair: (pair[0].start, pair[0].level)):
        if opening.start >= end:
            end = _end(text, opening, closers)
            yield name, Span(opening.start, end)


def _with_plain_spaces(text: str) -> str:
    """Normalise line breaks and Unicode spaces without changing the text's length."""
    return SPACE.sub(" ", LINE_END.sub("\n", text))


def _openings(text: str, name: str, marked: Sequence[Heading]) -> Iterator[Heading]:
    """Where such a section may start: a heading, a title line or a line labelled with the name."""
    yield from (heading for heading in marked if _anywhere(name).search(heading.words or ""))
    lines = (line for pattern in (BOLD_LINE, TITLE_LINE) for line in pattern.finditer(text))
    for found in [
        *(x for x in lines if _anywhere(name).search(x[0])),
        *_label(name).finditer(text),
    ]:
        line_end = text.find("\n", found.end())
        rest = text[found.end() : line_end]
        end = found.end() if any(map(str.isalnum, rest)) or line_end < 0 else line_end
        yield Heading(None, found.start(), end, BOLD)


def _end(text: str, opening: Heading, closers: Sequence[Heading]) -> int:
    """The offset of the next heading that is certainly outside the section."""
    above = [x for x in closers if x.start < opening.start and x.level < opening.level]
    below = [heading for heading in closers if heading.start > opening.start]
    levels = set(range(1, opening.level + 1))
    if opening.level == BOLD:  # it has no rank, so it takes that of the section that it stands in
        levels = {1, 2, BOLD, *range(1, above[-1].level + 1 if above else 1)}
        if below and not text[opening.end : below[0].start].strip():  # a subheading
            levels = {level for level in levels if level < below[0].level}
    for closer in below:
        repeats = closer.words in (heading.words for heading in above)
        is_running_head = repeats or CONTINUES.search(closer.words or "")
        if closer.part or (closer.level in levels and not is_running_head):
            return closer.start
    return len(text)


def _start(heading: Heading) -> int:
    return heading.start


@cache
def _anywhere(name: str) -> re.Pattern[str]:
    """Matches the name in any case, with any spacing or punctuation between its letters."""
    letters = (re.escape(letter) for letter in name if letter.isalnum())
    return re.compile(r"(?<![^\W_])" + r"[\W_]{0,9}".join(letters) + r"s?(?![^\W_])", re.I)


@cache
def _label(name: str) -> re.Pattern[str]:
    """Matches a line labelled with the name. A lower-case "name." may just end a sentence."""
    words = _anywhere(name).pattern
    labelled = rf"{words}(?:{AFTER_A_LABEL})|(?-i:(?![a-z])){words}[ *_]*[.;]"
    return re.compile(rf"{BEFORE_A_LABEL}(?:{labelled})", re.I | re.M)
