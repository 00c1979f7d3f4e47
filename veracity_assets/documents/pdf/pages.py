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
DINGBATS = {
    font + code: {0xFC: "\u2713", 0xFB: "\u2717"}.get(code, "\u2022")
    for font in (0, 0xF000)
    for code in range(256)
}
"""Wingdings' tick and cross. Its other signs are bullets."""
LIGATURES = dict(enumerate(["ff", "fi", "fl", "ffi", "ffl", "st", "st"], 0xFB00))
PLAIN_LETTERS = LIGATURES | {0x02: "-", 0xFFFE: "-", 0xAD: "-", 0x2217: "*"}
"""PDFium reports a hyphen at the end of a line as a control character."""
WORD = re.compile(r"[^\s.\x02\ufffe]+(?:\.[^\s.\x02\ufffe]+)*[\x02\ufffe]?|\S")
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


class Fragment(NamedTuple):
    """A word, or a part of one."""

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
    for fragments in _runs(_without_leaders(list(_fragments(text_page, shown, rotation, corner)))):
        if words := list(_words(drawings.unstruck(fragments, lambda fragment: fragment.box))):
            words[:0] = drawings.bullet(words[0])
            lines.append(Line.of(words, len(lines), number, fragments[0].turns))
    return Page(number, corner.width * corner.height, lines, drawings)


def _fragments(
    text_page: Any, shown: Callable[..., Rect], rotation: int, page: Rect
) -> Iterator[Fragment]:
    """What is on the page, in the order of drawing. Each box is as high as its font."""
    handle, box, x, y = text_page.raw, raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    codes = (raw.FPDFText_GetUnicode(handle, at) for at in range(text_page.count_chars()))
    text = "".join(chr(min(code, 0x10FFFF) or 0x20) for code in codes)
    fonts: dict[bytes, Font] = {}
    last_right = -math.inf
    for start, end, drawn in _in_one_font(handle, text):
        font = fonts[drawn] = fonts.get(drawn) or _font(handle, start, rotation)
        raw.FPDFText_GetCharOrigin(handle, start, x, y)
        origin = shown(x.value, y.value, x.value, y.value)
        if not (0 <= origin.left <= page.width and 0 <= origin.top <= page.height):
            continue
        raw.FPDFText_GetLooseCharBox(handle, start, box)
        left, bottom, right, top = box.left, box.bottom, box.right, box.top
        raw.FPDFText_GetLooseCharBox(handle, end - 1, box)
        edges = (
            min(left, box.left),
            min(bottom, box.bottom),
            max(right, box.right),
            max(top, box.top),
        )
        place = turned(shown(*edges), font.turns)
        # A bitmap font's size says nothing of its letters.
        size = font.size if place.height < 2.5 * font.size < 8 * place.height else place.height
        baseline = turned(origin, font.turns).top
        place.top, place.bottom = baseline - 0.8 * size, baseline + 0.2 * size
        letters = text[start:end].translate(DINGBATS if font.is_dingbats else PLAIN_LETTERS)
        # On a page that it takes for vertical writing, PDFium ends a line after each letter.
        touches = abs(place.left - last_right) < 0.1 * size
        before, last_right = text[max(0, start - 3) : start], place.right
        is_spaced = (before.removesuffix("\r\n") if touches else before)[-1:].isspace()
        yield Fragment(letters, is_spaced, place, font.is_bold, font.turns)


def _in_one_font(handle: Any, text: str) -> Iterator[tuple[int, int, bytes]]:
    """Words, with the object that draws each. One that several draw goes letter by letter."""

    def drawn(at: int) -> bytes:
        return bytes(raw.FPDFText_GetTextObject(handle, at))

    for word in WORD.finditer(text):
        start, end = word.span()
        if (first := drawn(start)) == drawn(end - 1):
            yield start, end, first
        else:
            yield from ((at, at + 1, drawn(at)) for at in range(start, end))


def _font(handle: Any, at: int, rotation: int) -> Font:
    name, matrix = ctypes.create_string_buffer(128), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(handle, at, name, len(name), None)
    raw.FPDFText_GetMatrix(handle, at, matrix)
    size = abs(raw.FPDFText_GetFontSize(handle, at)) * math.hypot(matrix.c, matrix.d)
    turns = (rotation - round(math.atan2(matrix.b, matrix.a) / (math.pi / 2))) % 4
    return Font(size, turns, bool(BOLD_FONT.search(name.value)), b"dings" in name.value)


def _without_leaders(fragments: Sequence[Fragment]) -> Iterator[Fragment]:
    """Leaders are the dots that lead the eye from a label to its figure."""
    for is_dots, group in groupby(fragments, lambda fragment: fragment.text in ".\u2026\u00b7"):
        run = list(group)
        yield from [] if is_dots and len(run) > 3 else run


def _runs(fragments: Iterator[Fragment]) -> Iterator[list[Fragment]]:
    run: list[Fragment] = []
    for fragment in fragments:
        if run and not _follows(fragment, run[-1]):
            yield run
            run = []
        run.append(fragment)
    yield from [run] if run else []


def _follows(fragment: Fragment, last: Fragment) -> bool:
    box, before = fragment.box, last.box
    height = max(box.height, before.height)
    is_near = -2 * height < box.left - before.right <= WIDEST_SPACE * height
    is_level = abs(box.middle - before.middle) <= 0.5 * height
    return is_near and is_level and fragment.turns == last.turns


def _words(fragments: Sequence[Fragment]) -> Iterator[Word]:
    """Words, with a superscript written into the word that it follows."""
    height = (
        median_high(fragment.box.height for fragment in fragments for _ in fragment.text)
        if fragments
        else 0
    )
    usual = [
        fragment.box.bottom for fragment in fragments if fragment.box.height >= SMALLER * height
    ]
    floor = median_high(usual or [0]) - 0.15 * height
    word: Word | None = None
    for is_up, run in groupby(
        fragments,
        lambda fragment: fragment.box.height < SMALLER * height and fragment.box.bottom < floor,
    ):
        pieces = list(run)
        if is_up:
            text = raised("".join(x.text for x in pieces), word.text if word else "")
            box = Rect(pieces[0].box.left, floor - 0.85 * height, pieces[-1].box.right, max(usual))
            pieces = [pieces[0]._replace(text=text, box=box, is_spaced=False)]
        for fragment in pieces:
            if word and not fragment.is_spaced and fragment.box.left - word.right < 0.5 * height:
                word.text, word.right = (
                    word.text + fragment.text,
                    max(word.right, fragment.box.right),
                )
            else:
                yield from [_whole(word)] if word else []
                word = Word(*fragment.box.edges, fragment.text, fragment.is_bold)
    yield from [_whole(word)] if word else []


def _whole(word: Word) -> Word:
    """PDFium may give a character in two halves, as UTF-16 does."""
    word.text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return word
