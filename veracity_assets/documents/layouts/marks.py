"""The plain-text notation that all layout readers write."""

import re
from collections.abc import Iterable

CELL_GAP = " | "
RULE = "---"
"""Separates paragraphs that are far apart on the page."""
POWER = re.compile(r"[-+]?\d{1,3}(?:\.\d+)?|[nx]")
BASE = re.compile(
    r"(?<![\w.,$\u00a3\u20ac])(?:10|2|[b-zR\u03b1-\u03c9]|[kcm\u00b5]m|ft|mi|yd)$|[\dx]x10$|\d[kcm]?m$"
)
"""What is usually raised to a power: ten, two, a variable or a unit of length."""
MARK = r"\d{1,3}|[a-z]|[*\u2020\u2021\u00a7]{1,3}"
LONGEST_HEADING = 120
LIST_ITEM = re.compile(r" *(?:-|\d+\.) ")


def raised(text: str, before: str = "") -> str:
    """A superscript after the text `before`: a power as `^6`, a note's mark as `[^2]`.

    Other superscripts, as in "4th", stay as they are.
    """
    words = text.strip().replace("\u2212", "-").replace("\u2013", "-")
    if POWER.fullmatch(words) and words != "1" and BASE.search(before[-8:]):
        return text.replace(text.strip(), f"^{words}")
    marks = [part.strip(" ()[]") for part in re.split(r"[,-]|\] ?\[", words)]
    if all(re.fullmatch(MARK, mark, re.I) for mark in marks):
        return "".join(f"[^{mark}]" for mark in marks) + " " * text.endswith(" ")
    return f"^{text}" if any(map(str.isdigit, words[:2])) else text


def note_mark(text: str) -> str:
    """The mark for a link to a note: `[^2]` for "[2]", and `[^note3]` for "note 3"."""
    return f"[^{re.sub(r'[][()^ ]', '', ' '.join(text.split()))[:9]}]"


def list_item(text: str, marker: str, depth: int) -> str:
    """`marker` is "-" or a number such as "3.". The outermost list has a `depth` of 0."""
    return f"{'    ' * depth}{marker} {text.strip()}"


def could_be_heading(text: str) -> bool:
    """Whether a bold or large paragraph is short enough, and unpunctuated, to be a heading."""
    return len(text) <= LONGEST_HEADING and CELL_GAP not in text and text[-1:] not in ".,;"


def heading(text: str, level: int) -> str:
    return f"{'#' * min(level, 6)} {' '.join(text.split())}"


def joined(paragraphs: Iterable[str]) -> str:
    """Only the items of a nested list keep their indent."""
    texts = (text.rstrip() if LIST_ITEM.match(text) else text.strip() for text in paragraphs)
    return "\n\n".join(filter(None, texts)).lstrip()
