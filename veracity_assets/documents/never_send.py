"""Blanking the sections on the never-send list. This happens on reading, before any other step."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from veracity_assets.documents.headings import BOLD, Heading, extract_headings, headings, is_coded
from veracity_assets.documents.sentences import Span

BAR = "\u2588"
"""The fill for text under test. With spaces, the remainder could pass as the complete text."""
BANNER = "the banner"
EXTRACT_MARKERS = {"piece", "distribution_record", "schedule_of_claims", "claim"}
"""A text with two of these parts is a coded extract. The text before its first part is withheld."""

LINE_END = re.compile(r"\r(?!\n)|[\v\f\x85\u2028\u2029]")
SPACE = re.compile(r"[^\S\n\t]|[\u200b-\u200f\u2060\ufeff]|&nbsp;")
NUMBERING = (
    r"(?:(?:section|appendix|annex|part) \w{1,4}\b"
    r"|(?:[a-z]+ )?(?:[a-z]?\d[\d.]{0,9}[a-z]?|[ivxlc]{1,7}|[a-z]) ?[.):\t\u2013\u2014-])"
)
BEFORE_A_LABEL = rf"^(?:[^\w\n]|_){{0,120}}+{NUMBERING}?(?:[^\w\n]|[\d_]){{0,120}}+"
BEFORE_A_CELL = r"^[^\n]*?\|[ *_]{0,9}"
AFTER_A_LABEL = r"[ \t*_\]=#]*(?:$|[:(\[|\u2013\u2014]|(?<!\w)-|-(?!\w))|[^\n]{0,60}\n[ \t]*[-=]{3}"
BOLD_LINE = re.compile(r"^[ \t]*(\*\*|__)[^\n]{1,120}\1:?[ \t]*$", re.M)
TITLE_LINE = re.compile(
    r"^[ \t]*(?:(?:[^a-z\s]\S*|[a-z]{1,3}) +){1,7}[^a-z\s]\S*(?<![.,;]) *$", re.M
)
SHORT_LINE = re.compile(
    rf"^[ \t]*(?![-*+\u2022] )(?P<numbered>{NUMBERING})?[^\n]{{1,80}}$", re.I | re.M
)
WRAPPED = re.compile(r"[a-z,] *\n(?=[a-z][^\n]*\n[a-z])")
"""What follows is a line in the middle of a sentence."""
LEAD_IN = re.compile(r"\s*(?:\([^\n]*\)|[^\n]*(?::|\b(?:below|follows?)\.))?\s*")
FENCED = re.compile(r"^```.*?^```", re.M | re.S)
CONTINUES = re.compile(r"\bpage \d|\bcont(?:inued|['\u2019]?d)\b", re.I)


def blanked(text: str, never_send: Sequence[str], fill: str = " ") -> str:
    """Replace each withheld character with `fill`, which keeps all offsets valid."""
    kept, end = [], 0
    for _, span in withheld(text, never_send):
        kept += [text[end : span.start], re.sub(r"[^\n]", fill, span.of(text))]
        end = span.end
    return "".join([*kept, text[end:]])


def blanked_record(value: object, never_send: Sequence[str], key: str = "") -> Any:
    """Nested lists and mappings, in which a key stands for a heading."""
    if any(_anywhere(name).search(key) for name in never_send):
        return None
    if isinstance(value, Mapping):
        return {str(k): blanked_record(v, never_send, str(k)) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [blanked_record(part, never_send) for part in value]
    return blanked(value, never_send) if isinstance(value, str) else value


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
    code = [range(*block.span()) for block in FENCED.finditer(text)]
    others = [x for x in marked if not any(x.start in block for block in code)]
    others = [] if is_coded(text) else others
    closers = sorted([*others, *(parts if is_an_extract or not others else ())], key=_start)
    openings = [(heading, name) for name in named for heading in _openings(text, name, marked)]
    for opening, name in sorted(openings, key=lambda pair: (pair[0].start, pair[0].level)):
        if opening.start >= end:
            end = _end(text, opening, closers)
            yield name, Span(opening.start, end)


def _with_plain_spaces(text: str) -> str:
    """Normalise line breaks and spaces without changing the text's length."""
    return SPACE.sub(lambda found: " " * len(found[0]), LINE_END.sub("\n", text))


def _openings(text: str, name: str, marked: Sequence[Heading]) -> Iterator[Heading]:
    """Where such a section may start: a heading, a title line or a line labelled with the name."""
    yield from (heading for heading in marked if _anywhere(name).search(heading.words or ""))
    lines = (line for pattern in (BOLD_LINE, TITLE_LINE) for line in pattern.finditer(text))
    wrapped = {found.end() for found in WRAPPED.finditer(text)}
    for found in [
        *(x for x in lines if _anywhere(name).search(x[0])),
        *(x for x in SHORT_LINE.finditer(text) if _is_titled(x, name)),
        *_label(name).finditer(text),
    ]:
        if found.start() in wrapped and found[0][-1] != ":":
            continue
        line_end = text.find("\n", found.end())
        rest = text[found.end() : line_end]
        end = found.end() if any(map(str.isalnum, rest)) or line_end < 0 else line_end
        yield Heading(None, found.start(), end, BOLD)


def _is_titled(line: re.Match[str], name: str) -> bool:
    """It has the name and hardly more, and does not end as a sentence does."""
    rest, times = _anywhere(name).subn("", line[0].removeprefix(line["numbered"] or ""))
    is_a_sentence = rest.rstrip().endswith(tuple(".,;!?")) and not line["numbered"]
    return bool(times) and len(re.findall(r"\w+", rest)) <= 2 and not is_a_sentence


def _end(text: str, opening: Heading, closers: Sequence[Heading]) -> int:
    """The offset of the next heading that is certainly outside the section."""
    above = [x for x in closers if x.start < opening.start and x.level < opening.level]
    below = [heading for heading in closers if heading.start > opening.start]
    levels = set(range(1, opening.level + 1))
    if opening.level == BOLD:  # it has no rank, so it takes that of the section that it stands in
        levels = {1, 2, BOLD, *range(1, above[-1].level + 1 if above else 1)}
        if below and LEAD_IN.fullmatch(text, opening.end, below[0].start):  # a subheading
            levels = {level for level in levels if level < below[0].level}
    for closer in below:
        repeats = closer.words in (heading.words for heading in above)
        is_running_head = repeats or CONTINUES.search(closer.words or "")
        is_prose = (closer.words or "").islower() and not (opening.words or "").islower()
        if closer.part or (closer.level in levels and not is_running_head and not is_prose):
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
    """Matches a line, or a table's row, that has the name as a label.

    A lower-case "name." may just end a sentence. A bold label may have lost its type, so that
    only a capital shows where its text starts.
    """
    words = _anywhere(name).pattern
    labelled = rf"{words}(?:{AFTER_A_LABEL})|(?-i:(?![a-z])){words}[ *_]*(?:[.;]| (?-i:[A-Z]))"
    return re.compile(rf"(?:{BEFORE_A_LABEL}|{BEFORE_A_CELL})(?:{labelled})", re.I | re.M)
