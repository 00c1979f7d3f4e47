"""Finding a PDF's paragraphs, headings and table rows from spacing and fonts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import mode
from typing import Any

from veracity_assets.documents.headings import BOLD
from veracity_assets.documents.layouts import marks
from veracity_assets.documents.layouts.pdf_lines import SOFT_HYPHEN, Line, page_lines

OPENS_AN_ITEM = re.compile(r"[\u2022\u00b7\u25aa\u25cf\uf0b7*\u2020\u2021]|[-\u2013] ")
OPENS_A_NOTE = re.compile(r"\(?\d{1,2}[.)]? [A-Z]")
ENDS_A_SENTENCE = re.compile(r"[.!?:][\"'\u201d\u2019)]*(?:\[\^\S+\]|[*\u2020\u2021])*$")
LARGER = 1.1
WIDEST_LEADING = 1.75
FAR = 4
"""These three are multiples of the font height."""


def pdf_text(pages: Iterable[Any]) -> str:
    lines = [line for at, page in enumerate(pages) for line in page_lines(page, at)]
    return marks.joined(_written(list(_paragraphs(lines)))) if lines else ""


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    steps: dict[float, list[float]] = {}
    for above, line in pairwise(lines):
        if not ENDS_A_SENTENCE.search(above.text) and line.text[:1].islower():
            steps.setdefault(round(line.height), []).append(round(above.bottom - line.bottom))
    leading = {height: mode(gaps) for height, gaps in steps.items()}
    paragraph = [lines[0]]
    for line in lines[1:]:
        widest = WIDEST_LEADING * line.height
        if _is_next_cell(paragraph, line):
            line = line._replace(text=f"{marks.CELL_GAP.lstrip()}{line.text}")
        elif not _wraps_in_its_cell(paragraph, line) and _breaks(
            paragraph, line, 1.15 * leading.get(round(line.height), 0) or widest
        ):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    yield paragraph


def _is_next_cell(row: Sequence[Line], line: Line) -> bool:
    """Whether the line starts the row's next cell. It may sit higher, after a wrapped cell."""
    rise = line.bottom - row[-1].bottom
    return line.left > row[-1].right and -line.height < rise < FAR * line.height


def _wraps_in_its_cell(row: Sequence[Line], line: Line) -> bool:
    is_inset = line.left > row[0].left + FAR * line.height
    is_close = 0 < row[-1].bottom - line.bottom < 2 * line.height
    return is_inset and is_close and any(marks.CELL_GAP.lstrip() in cell.text for cell in row)


def _breaks(paragraph: Sequence[Line], line: Line, widest_step: float) -> bool:
    above = paragraph[-1]
    if above.text.endswith(SOFT_HYPHEN):
        return False
    is_row = any(marks.CELL_GAP.lstrip() in member.text for member in (*paragraph, line))
    is_other_type = abs(line.height - above.height) > 0.06 * above.height
    if is_row or is_other_type or line.is_bold != above.is_bold or OPENS_AN_ITEM.match(line.text):
        return True
    if line.text.startswith("[^") and paragraph[0].text.startswith("[^"):
        return True
    has_ended = bool(ENDS_A_SENTENCE.search(above.text))
    if line.bottom > above.bottom:  # the next column or page
        return has_ended or (len(paragraph) == 1 and not line.text[:1].islower())
    first_word = (line.right - line.left) * (len(line.text.split()[0]) + 2) / len(line.text)
    margin = max(member.right for member in (*paragraph, line) if member.left < line.right)
    had_room = above.right + 1.3 * first_word < margin
    is_spaced = above.bottom - line.bottom > widest_step
    return is_spaced or (has_ended and (had_room or bool(OPENS_A_NOTE.match(line.text))))


def _places(line: Line) -> set[tuple[object, ...]]:
    """Keys that a running header or footer shares across pages, allowing for a page number."""
    around = (
        (line.text[: x.start()], int(x[0]) - line.page, line.text[x.end() :])
        for x in re.finditer(r"\b\d{1,4}\b", line.text)
    )
    return {(round(line.bottom), round(line.height), words) for words in (line.text, *around)}


def _written(paragraphs: Sequence[Sequence[Line]]) -> Iterator[str]:
    styles = [(round(lines[0].height), lines[0].is_bold) for lines in paragraphs]
    texts = [" ".join(x.text for x in lines).replace(f"{SOFT_HYPHEN} ", "") for lines in paragraphs]
    sizes: Counter[tuple[int, bool]] = Counter()
    for style, text in zip(styles, texts, strict=True):
        sizes[style] += len(text)
    [((height, is_bold), _)] = sizes.most_common(1)
    heading_styles = {font for font in styles if font[0] > LARGER * height or font[1] > is_bold}
    levels = {style: level for level, style in enumerate(sorted(heading_styles, reverse=True), 1)}
    counts, seen = Counter(texts), set()
    places = Counter(key for lines in paragraphs for key in _places(lines[0]))
    for at, (style, text) in enumerate(zip(styles, texts, strict=True)):
        is_running_head = text in seen and (counts[text] > 2 or levels.get(style) == 1)
        is_running_head |= bool(at) and any(places[x] > 1 for x in _places(paragraphs[at][0]))
        seen.add(text)
        if style in levels and marks.could_be_heading(text) and not is_running_head:
            yield marks.heading(text, levels[style] if style[0] > LARGER * height else BOLD)
            continue
        if at and marks.CELL_GAP in texts[at - 1] and marks.CELL_GAP not in text:
            row, line = paragraphs[at - 1][-1], paragraphs[at][0]
            yield "" if 0 < row.bottom - line.bottom < FAR * row.height else marks.RULE
        yield text.replace(SOFT_HYPHEN, "")
