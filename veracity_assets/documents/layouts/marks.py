"""The plain-text notation that all layout readers write."""

import re
from collections.abc import Iterable

CELL_GAP = " | "
RULE = "---"
"""Separates paragraphs that are far apart on the page."""
MARK = r"\d{1,2}|[a-z]|[*\u2020\u2021\u00a7]{1,3}"
LONGEST_HEADING = 120


def raised(text: str) -> str:
    """Write superscript footnote marks as `[^1]`. Other superscripts, as in "4th", stay."""
    marks = [part.strip(" ()[]") for part in text.split(",")]
    return "".join(f"[^{x}]" for x in marks) if all(re.fullmatch(MARK, x) for x in marks) else text


def could_be_heading(text: str) -> bool:
    """Whether a bold or large paragraph is short enough, and unpunctuated, to be a heading."""
    return len(text) <= LONGEST_HEADING and CELL_GAP not in text and text[-1:] not in ".,;"


def heading(text: str, level: int) -> str:
    return f"{'#' * min(level, 6)} {' '.join(text.split())}"


def joined(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(text.strip() for text in paragraphs if text.strip())
