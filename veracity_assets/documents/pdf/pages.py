"""What PDFium finds on each page: lines of words, and pictures. This runs in its own process."""

import ctypes
import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from statistics import median_high
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from veracity_assets.documents.layouts.marks import raised
from veracity_assets.documents.pdf.drawings import Drawings, drawings_on
from veracity_assets.documents.pdf.geometry import Line, Rect, Word, turned

MAX_PAGE_CHARS = 100_000
BOLD_FONT = re.compile(rb"(?i:bold|black|heavy|demi)|Bol|Bd\b|Med|BX\d")
DINGBATS = {0xFC: "\u2713", 0xFB: "\u2717"}
"""Wingdings' tick and cross. Its other signs are bullets."""
HYPHENS = {0x02: "-", 0xFFFE: "-", 0xAD: "-"}
"""PDFium reports a hyphen at the end of a line as a control character."""
LIGATURES = dict(enumerate(["ff", "fi", "fl", "ffi", "ffl", "st", "st"], 0xFB00)) | {0x2217: "*"}
SMALLER = 0.85
WIDEST_SPACE = 1.4
"""These two are multiples of the font's height."""
LONGEST_SIDE_PIXELS = 2200


class Page(NamedTuple):
    number: int
    area: float
    lines: list[Line]
    drawings: Drawings


class Font(NamedTuple):
    size: float
    turns: int
    is_bold: bool = False
    is_dingbats: bool = False


class Char(NamedTuple):
    text: str
    is_spaced: bool
    box: Rect
    is_bold: bool
    turns: int


def read_pages(content: bytes, most_chars: int) -> tuple[list[Page], dict[str, str]]:
    """The pages, and the file's metadata."""
    pages, chars = [], 0
    with pypdfium2.PdfDocument(content) as file:
        for number, page in enumerate(file, 1):
            text_page = page.get_textpage()
            if (count := text_page.count_chars()) > MAX_PAGE_CHARS:
                raise OverflowError(f"page {number} has over {MAX_PAGE_CHARS:,} characters")
            if (chars := chars + count) > most_chars:
                raise OverflowError(f"it unpacks to over {most_chars:,} characters")
            pages.append(_page(page, text_page, number))
            page.close()
        return pages, file.get_metadata_dict(skip_empty=True)


def render(content: bytes, number: int) -> tuple[bytes, tuple[int, int], float]:
    """A page's grey pixels, their width and height, and the pixels to a point."""
    with pypdfium2.PdfDocument(content) as file:
        page = file[number - 1]
        scale = LONGEST_SIDE_PIXELS / max(page.get_size())
        bitmap = page.render(scale=scale, grayscale=True)
        return bytes(bitmap.buffer), (bitmap.stride, bitmap.height), scale


def _page(page: Any, text_page: Any, number: int) -> Page:
    left, bottom, right, top = page.get_bbox()
    rotation = page.get_rotation() // 90
    corner = turned(Rect(left, -top, right, -bottom), -rotation)

    def shown(left: float, bottom: float, right: float, top: float) -> Rect:
        box = turned(Rect(left, -top, right, -bottom), -rotation)
        x, y = corner.left, corner.top
        return Rect(box.left - x, box.top - y, box.right - x, box.bottom - y)

    drawings = drawings_on(page, shown)
    lines: list[Line] = []
    for chars in _runs(_without_leaders(list(_chars(text_page, shown, rotation, corner)))):
        if words := list(_words(drawings.unstruck(chars, lambda char: char.box))):
            lines.append(Line.of(words, len(lines), number, chars[0].turns))
    return Page(number, corner.width * corner.height, lines, drawings)


def _chars(text_page: Any, shown: Callable[..., Rect], rotation: int, page: Rect) -> Iterator[Char]:
    """The characters that are on the page, in the order of drawing, each as high as its font."""
    handle, box, x, y = text_page.raw, raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    is_spaced, drawn, font = True, None, Font(0, 0)
    for at in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, at)
        text = HYPHENS.get(code) or LIGATURES.get(code) or chr(min(code, 0x10FFFF))
        if text.isspace() or not code:
            is_spaced = True
            continue
        if drawn != (drawn := bytes(raw.FPDFText_GetTextObject(handle, at))):
            font = _font(handle, at, rotation)
        raw.FPDFText_GetLooseCharBox(handle, at, box)
        raw.FPDFText_GetCharOrigin(handle, at, x, y)
        if 0 <= (origin := shown(x.value, y.value, x.value, y.value)).left <= page.width and (
            0 <= origin.top <= page.height
        ):
            place = turned(shown(box.left, box.bottom, box.right, box.top), font.turns)
            # A bitmap font's size says nothing of its letters.
            size = font.size if place.height < 2.5 * font.size < 8 * place.height else place.height
            baseline = turned(origin, font.turns).top
            place.top, place.bottom = baseline - 0.8 * size, baseline + 0.2 * size
            if font.is_dingbats and code & 0xFF00 in (0, 0xF000):
                text = DINGBATS.get(code & 0xFF, "\u2022")
            yield Char(text, is_spaced, place, font.is_bold, font.turns)
        is_spaced = False


def _font(handle: Any, at: int, rotation: int) -> Font:
    name, matrix = ctypes.create_string_buffer(128), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(handle, at, name, len(name), None)
    raw.FPDFText_GetMatrix(handle, at, matrix)
    size = abs(raw.FPDFText_GetFontSize(handle, at)) * math.hypot(matrix.c, matrix.d)
    turns = (rotation - round(math.atan2(matrix.b, matrix.a) / (math.pi / 2))) % 4
    return Font(size, turns, bool(BOLD_FONT.search(name.value)), b"dings" in name.value)


def _without_leaders(chars: Sequence[Char]) -> Iterator[Char]:
    """Leaders are the dots that lead the eye from a label to its figure."""
    for is_dots, group in groupby(chars, lambda char: char.text in ".\u2026\u00b7"):
        run = list(group)
        yield from [] if is_dots and len(run) > 3 else run


def _runs(chars: Iterator[Char]) -> Iterator[list[Char]]:
    run: list[Char] = []
    for char in chars:
        if run and not _follows(char, run[-1]):
            yield run
            run = []
        run.append(char)
    yield from [run] if run else []


def _follows(char: Char, last: Char) -> bool:
    box, before = char.box, last.box
    height = max(box.height, before.height)
    is_near = -2 * height < box.left - before.right <= WIDEST_SPACE * height
    is_level = abs(box.middle - before.middle) <= 0.5 * height
    return is_near and is_level and char.turns == last.turns


def _words(chars: Sequence[Char]) -> Iterator[Word]:
    """Words, with a superscript written into the word that it follows."""
    height = median_high(char.box.height for char in chars) if chars else 0
    usual = [char.box.bottom for char in chars if char.box.height >= SMALLER * height]
    floor = median_high(usual or [0]) - 0.15 * height
    word: Word | None = None
    for is_up, run in groupby(
        chars, lambda char: char.box.height < SMALLER * height and char.box.bottom < floor
    ):
        pieces = list(run)
        if is_up:
            text = raised("".join(x.text for x in pieces), word.text if word else "")
            box = Rect(pieces[0].box.left, floor - 0.85 * height, pieces[-1].box.right, max(usual))
            pieces = [pieces[0]._replace(text=text, box=box, is_spaced=False)]
        for char in pieces:
            if word and not char.is_spaced and char.box.left - word.right < 0.5 * height:
                word.text, word.right = word.text + char.text, max(word.right, char.box.right)
            else:
                yield from [_whole(word)] if word else []
                word = Word(*char.box.edges, char.text, char.is_bold)
    yield from [_whole(word)] if word else []


def _whole(word: Word) -> Word:
    """PDFium may give a character in two halves, as UTF-16 does."""
    word.text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return word
