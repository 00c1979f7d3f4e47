"""A PDF page's lines in drawing order, with their position and font."""

import cmath
import ctypes
import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_high
from typing import Any, NamedTuple

from pypdfium2 import raw

from veracity_assets.documents.layouts.marks import CELL_GAP, raised

SOFT_HYPHEN = "\x02"
"""PDFium's mark for a hyphen that only breaks a word across two lines."""
TOKEN = re.compile(r"(\s*)([\d*\u2020\u2021\u00a7]|[^\s\d*\u2020\u2021\u00a7\x02]+\x02?)")
"""Each digit is its own token, since it may be a footnote mark."""
SMALLER = 0.85
WIDEST_SPACE = 1.4
"""As a multiple of the font height. A wider gap separates two table cells."""


class Token(NamedTuple):
    text: str
    index: int  # type: ignore[assignment]  # of its first character
    is_spaced: bool
    left: float
    right: float
    bottom: float
    height: float


class Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float
    is_bold: bool
    page: int


def page_lines(page: Any, number: int) -> Iterator[Line]:
    text_page = page.get_textpage()
    line: list[Token] = []
    for token in _tokens(text_page):
        if line and _is_below(token, line[-1]):
            yield _line(line, text_page, number)
            line = []
        line.append(token)
    if line:
        yield _line(line, text_page, number)


def _tokens(text_page: Any) -> Iterator[Token]:
    count = text_page.count_chars()
    text = "".join(chr(raw.FPDFText_GetUnicode(text_page, at)) for at in range(count))
    quarter_turns = round(raw.FPDFText_GetCharAngle(text_page, count // 2) / (math.pi / 2))
    upright = cmath.rect(1, quarter_turns * math.pi / 2) if count else 1
    for found in TOKEN.finditer(text.replace("\ufffe", SOFT_HYPHEN)):
        boxes = [text_page.get_charbox(at, loose=True) for at in {found.start(2), found.end() - 1}]
        corners = [complex(*box[at : at + 2]) * upright for box in boxes for at in (0, 2)]
        xs, ys = [point.real for point in corners], [point.imag for point in corners]
        box = min(xs), max(xs), min(ys), max(ys) - min(ys)
        yield Token(found[2], found.start(2), bool(found[1]), *box)


def _is_below(token: Token, last: Token) -> bool:
    step = abs(token.bottom - last.bottom) > 0.7 * max(token.height, last.height)
    return last.text.endswith(SOFT_HYPHEN) or (token.is_spaced and step)


def _line(tokens: Sequence[Token], text_page: Any, page: int) -> Line:
    height = median_high(token.height for token in tokens for _ in token.text)
    usual = [token for token in tokens if token.height >= SMALLER * height]
    bottom = median_high(token.bottom for token in usual)

    def is_raised(token: Token) -> bool:
        return token.height < SMALLER * height and token.bottom > bottom + 0.15 * height

    def gap(before: Token, token: Token) -> str:
        is_bullet = before is tokens[0] and len(before.text) == 1
        if token.left - before.right > WIDEST_SPACE * height and not is_bullet:
            return CELL_GAP
        return " " * token.is_spaced

    gaps = ["", *(gap(*pair) for pair in pairwise(tokens))]
    text = ""
    for is_up, run in groupby(zip(gaps, tokens, strict=True), lambda pair: is_raised(pair[1])):
        words = "".join(before + token.text for before, token in run)
        text += raised(words.strip()) if is_up else words
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    is_bold = all(_is_bold(text_page, token.index) for token in (usual[0], usual[-1]))
    return Line(whole, tokens[0].left, tokens[-1].right, bottom, height, is_bold, page)


def _is_bold(text_page: Any, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    return bool(re.search(rb"(?i)bold|black|heavy|demi|medi\b", name.value))
