"""Joining lines into paragraphs, across columns and pages, and past running headers and footers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import mode

from veracity_assets.documents.headings import BOLD
from veracity_assets.documents.layouts import marks
from veracity_assets.documents.pdf.cells import Table
from veracity_assets.documents.pdf.geometry import Line

BULLET = re.compile(r"[\u2022\u00b7\u25aa\u25a0\u25cf\u25e6\uf0a7\uf0b7] ?|[-\u2013] ")
OPENS_A_NOTE = re.compile(r"[*\u2020\u2021]|\[\^")
IS_NUMBERED = re.compile(r"\(?\d{1,2}[.)]? [A-Z]")
LIST_NUMBER = re.compile(r"\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)] ")
ENDS_A_SENTENCE = re.compile(r"[.!?:][\"'\u201d\u2019)]*(?:\[\^\S+\]|[*\u2020\u2021])*$")
PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?\d{1,4}(?: ?(?:of|/) ?\d{1,4})?\W*")
LARGER, TITLE = 1.1, 1.4
WIDEST_LEADING = 1.75
"""These three are multiples of the font's height."""
MARGIN_LINES = 3
LOOK_AHEAD = 15
"""The most footnotes, tables and running lines that may interrupt a paragraph."""


@dataclass(eq=False)
class Paragraph:
    lines: list[Line]
    is_running: bool = False
    """Whether it is a running header or footer."""
    level: int | None = None
    """Its rank, if it is a heading."""

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def style(self) -> tuple[int, bool]:
        return round(self.lines[0].height), self.lines[0].is_bold


def paragraphs_and_tables(
    items: Sequence[Line | Table], sideways: set[Line]
) -> list[Paragraph | Table]:
    """`items` are a whole document's, in reading order. `sideways` lines are in no sentence."""
    running = _running(items) | sideways
    page_numbers = {line for line in running if PAGE_NUMBER.fullmatch(line.text)} - sideways
    blocks = list(_grouped([item for item in items if item not in page_numbers], running))
    _rank_headings([block for block in blocks if isinstance(block, Paragraph)])
    _demote_lists(blocks)
    return list(_rejoined(blocks))


def _running(items: Sequence[Line | Table]) -> set[Line]:
    """Lines in the top or bottom margin that another page repeats there, but for its number."""
    seen: defaultdict[object, list[Line]] = defaultdict(list)
    for _, on_page in groupby(items, lambda item: item.page):
        for line in _in_margins(list(on_page)):
            numbers = re.finditer(r"\b\d{1,4}\b", line.text)
            around = [
                (x.string[: x.start()], int(x[0]) - line.page, x.string[x.end() :]) for x in numbers
            ]
            for words in (line.text, *around):
                seen[round(line.bottom / 4), round(line.height), words].append(line)
    return {x for lines in seen.values() if len({x.page for x in lines}) > 1 for x in lines}


def _in_margins(items: list[Line | Table]) -> Iterator[Line]:
    """The outermost lines, if a gap parts them from the rest."""
    for ordered in (sorted(items, key=lambda x: x.top), sorted(items, key=lambda x: -x.bottom)):
        outer: list[Line] = []
        for item, inner in zip(ordered, [*ordered[1:], None], strict=True):
            if isinstance(item, Table):
                break
            if abs(item.middle - ordered[0].middle) > 2 * MARGIN_LINES * item.height:
                break
            outer.append(item)
            if not inner or max(inner.top - item.bottom, item.top - inner.bottom) > item.height / 2:
                yield from outer
                outer = []


def _grouped(items: Sequence[Line | Table], running: set[Line]) -> Iterator[Paragraph | Table]:
    steps: defaultdict[int, list[int]] = defaultdict(list)
    for above, line in pairwise(item for item in items if isinstance(item, Line)):
        if not ENDS_A_SENTENCE.search(above.text) and line.text[0].islower():
            steps[round(line.height)].append(round(line.bottom - above.bottom))
    leading = {size: mode(gaps) for size, gaps in steps.items() if 0 < mode(gaps) < 3 * size}
    last: Paragraph | None = None
    for item in items:
        if isinstance(item, Table):
            last = None
            yield item
            continue
        widest = 1.15 * leading.get(round(item.height), 0) or WIDEST_LEADING * item.height
        if last and last.is_running == (item in running) and _goes_on(last.lines, item, widest):
            last.lines.append(item)
        else:
            yield (last := Paragraph([item], item in running))


def _goes_on(lines: Sequence[Line], line: Line, widest_step: float) -> bool:
    """Whether the line is the next of a paragraph, in the same column."""
    above = lines[-1]
    if line.page != above.page or line.turns != above.turns or BULLET.match(line.text):
        return False
    if line.is_level_with(above):  # justified text may have a wide space
        return 0 < line.left - above.right < 3 * line.height
    if not 0 < line.bottom - above.bottom <= widest_step:
        return False
    if all(line.shared_width(member) <= 0 for member in lines[-3:]):
        return False
    has_ended = bool(ENDS_A_SENTENCE.search(above.text))
    is_mid_sentence = not has_ended and line.text[0].islower() and above.words[0].text != above.text
    is_other_weight = line.words[0].is_bold != above.words[-1].is_bold and (
        line.is_bold or above.is_bold
    )
    if not _is_same_size(line, above) or (is_other_weight and not is_mid_sentence):
        return False
    if has_ended and line.words[0].is_bold and not above.words[-1].is_bold:  # a run-in heading
        return False
    if OPENS_A_NOTE.match(line.text) and (has_ended or OPENS_A_NOTE.match(lines[0].text)):
        return False
    numbers = [IS_NUMBERED.match(x.text) for x in (lines[0], line)]
    if all(numbers) or all(LIST_NUMBER.match(x.text) for x in (lines[0], line)):
        return False
    margin = max(member.right for member in (*lines, line))
    room = margin - above.right - 1.3 * (line.words[0].width + line.height / 2)
    if has_ended:
        return room <= 0 and not numbers[1]
    return room < 0.25 * (margin - above.left) or not line.text[0].isupper()


def _is_same_size(line: Line, other: Line) -> bool:
    """Code or small capitals may make up most of a line."""
    sizes = {word.height for word in other.words}
    return any(abs(word.height - size) <= 0.04 * size for word in line.words for size in sizes)


def _rank_headings(paragraphs: Sequence[Paragraph]) -> None:
    """Type that is larger or bolder than the text's. A running header is a heading only once."""
    sizes: Counter[tuple[int, bool]] = Counter()
    for paragraph in paragraphs:
        sizes[paragraph.style] += len(paragraph.text)
    height, is_bold = max(sizes, key=sizes.__getitem__, default=(0, False))
    styles = sorted((x for x in sizes if x[0] > LARGER * height or x[1] > is_bold), reverse=True)
    counts, seen = Counter(paragraph.text for paragraph in paragraphs), set()
    for at, paragraph in enumerate(paragraphs):
        text, style = paragraph.text, paragraph.style
        repeats = text in seen and (counts[text] > 2 or [style] == styles[:1])
        is_a_title = style[0] > TITLE * height and text not in seen and not re.search(r"\d", text)
        repeats |= paragraph.is_running and bool(at) and not is_a_title
        seen |= {text} if style in styles else set()
        is_titled = marks.could_be_heading(text) and any(map(str.isalpha, text))
        if style in styles and is_titled and not repeats:
            paragraph.level = styles.index(style) + 1 if style[0] > LARGER * height else BOLD


def _demote_lists(blocks: Sequence[Paragraph | Table]) -> None:
    """Three headings in a row in the same type are a list."""
    for _, run in groupby(blocks, lambda x: x.style if isinstance(x, Paragraph) and x.level else x):
        if len(listed := [x for x in run if isinstance(x, Paragraph)]) > 2:
            for item in listed:
                item.level = None


def _rejoined(blocks: list[Paragraph | Table]) -> Iterator[Paragraph | Table]:
    """Join what a column's or a page's end cut. What stood between the parts follows them."""
    joined = set()
    for at, block in enumerate(blocks):
        if block in joined:
            continue
        while isinstance(block, Paragraph) and (rest := _rest(block, blocks, at)):
            at = rest
            block.lines += blocks[rest].lines  # type: ignore[union-attr]
            joined.add(blocks[rest])
        yield block


def _rest(paragraph: Paragraph, blocks: Sequence[Paragraph | Table], at: int) -> int | None:
    """Where the paragraph's unfinished sentence goes on. It never goes on past a heading."""
    last = paragraph.lines[-1]
    if paragraph.level or paragraph.is_running or ENDS_A_SENTENCE.search(last.text):
        return None
    is_adjacent = True
    for later, block in enumerate(blocks[at + 1 : at + 1 + LOOK_AHEAD], at + 1):
        if isinstance(block, Paragraph) and block.is_running:
            continue
        if isinstance(block, Paragraph) and block.level:
            return None
        if isinstance(block, Paragraph) and _is_same_size(first := block.lines[0], last):
            is_next_column = first.left > last.right and first.top < last.bottom
            is_elsewhere = first.page == last.page + 1 or (
                first.page == last.page and is_next_column
            )
            is_prose = len(paragraph.text.split()) > 7 and not BULLET.match(first.text)
            is_numbered = IS_NUMBERED.match(first.text) or OPENS_A_NOTE.match(first.text)
            may_go_on = is_adjacent and is_prose and not is_numbered
            if is_elsewhere and (first.text[0].islower() or may_go_on):
                return later
            if not is_elsewhere or not first.text[0].isalpha():
                return None
        is_adjacent &= isinstance(block, Paragraph) and bool(OPENS_A_NOTE.match(block.text))
    return None
