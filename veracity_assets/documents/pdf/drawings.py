"""What a page draws besides text: pictures, rules, strike-outs, bullets and a legend's keys."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from ctypes import c_int, c_uint
from typing import Any, NamedTuple, TypeVar

from pypdfium2 import PdfMatrix, raw

from veracity_assets.documents.pdf.geometry import Rect, Word, around

T = TypeVar("T")
Colour = tuple[int, ...]
THICKEST_STROKE = 2.5
SMALLEST_KEY, LARGEST_KEY = 4, 14
LARGEST_DOT = 7
"""These are in points."""
MOST_SHAPES = 2000
MOST_DOTS = 200
"""More are the points of a chart."""
MOST_KEY_PIXELS = 40_000


class Drawings(NamedTuple):
    pictures: list[Rect]
    strokes: list[Rect]
    """Level lines, and the middles of strike-out annotations."""
    keys: list[tuple[Rect, Colour]]
    """Small coloured squares."""
    shapes: int
    rules: Sequence[Rect] = ()
    """Horizontal and vertical lines, including the sides of outlined rectangles."""
    dots: Sequence[Rect] = ()

    def bullet(self, word: Word) -> list[Word]:
        """The bullet before a line's first word, if it is drawn as a shape, as browsers do."""
        return [
            Word(dot.left, word.top, dot.right, word.bottom, "\u2022", word.is_bold)
            for dot in self.dots
            if 0 < word.left - dot.right < word.height
            and abs(dot.middle - word.middle) < 0.3 * word.height
            and dot.height < 0.6 * word.height
        ][:1]

    def unstruck(self, words: Sequence[T], box_of: Callable[[T], Rect]) -> Sequence[T]:
        """A line's words that are not struck out. A chart's gridline runs on past the text."""
        line = box_of(words[0])
        through = [x for x in self.strokes if abs(x.middle - line.middle) < 0.2 * line.height]
        for stroke in through:
            struck = [x for x in words if stroke.left < box_of(x).centre < stroke.right]
            if struck and stroke.width - around(map(box_of, struck)).width < line.height:
                words = [word for word in words if word not in struck]
        return words


def drawings_on(page: Any, shown: Callable[..., Rect]) -> Drawings:
    pictures, strokes, keys, shapes = [], list(_strike_outs(page, shown)), [], 0
    rules: list[Rect] = []
    dots = []
    for drawn, bounds in _drawn(page, None, PdfMatrix()):
        box, is_picture = shown(*bounds), drawn.type == raw.FPDF_PAGEOBJ_IMAGE
        shapes += 1
        if drawn.type == raw.FPDF_PAGEOBJ_PATH:
            is_dot = 2 < box.width < LARGEST_DOT and abs(box.width - box.height) < 0.5
            dots += [box] if is_dot else []
            rules += _rules(drawn, box) if not is_dot and _is_straight(drawn) else []
        if SMALLEST_KEY <= box.width <= LARGEST_KEY and abs(box.width - box.height) < 2:
            keys.append((box, _main_colour(drawn) if is_picture else _fill(drawn)))
        elif is_picture or drawn.type == raw.FPDF_PAGEOBJ_FORM:
            pictures.append(box)
        elif box.height <= THICKEST_STROKE < box.width and _is_straight(drawn):
            strokes.append(box)
    return Drawings(pictures, strokes, keys, shapes, rules, dots if len(dots) < MOST_DOTS else [])


def _rules(path: Any, box: Rect) -> list[Rect]:
    if min(box.width, box.height) <= THICKEST_STROKE:
        return [box] if max(box.width, box.height) > SMALLEST_KEY else []
    is_outlined = c_int()
    raw.FPDFPath_GetDrawMode(path, c_int(), is_outlined)
    if not is_outlined.value or raw.FPDFPath_CountSegments(path) < 4:
        return []
    left, top, right, bottom = box.edges
    across = [Rect(left, y, right, y) for y in (top, bottom)]
    return [*across, *(Rect(x, top, x, bottom) for x in (left, right))]


def _drawn(page: Any, form: Any, matrix: Any) -> Iterator[tuple[Any, tuple[float, ...]]]:
    """Paths and pictures with their bounds. A group of very many, as a chart is, is one picture."""
    for drawn in page.get_objects(max_depth=1, form=form):
        if drawn.type == raw.FPDF_PAGEOBJ_TEXT:
            continue
        is_a_group = drawn.type == raw.FPDF_PAGEOBJ_FORM
        if is_a_group and raw.FPDFFormObj_CountObjects(drawn) <= MOST_SHAPES:
            yield from _drawn(page, drawn, drawn.get_matrix().multiply(matrix))
        else:
            yield drawn, matrix.on_rect(*drawn.get_bounds())


def _strike_outs(page: Any, shown: Callable[..., Rect]) -> Iterator[Rect]:
    quad = raw.FS_QUADPOINTSF()
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, at)
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
            for part in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                raw.FPDFAnnot_GetAttachmentPoints(note, part, quad)
                xs, ys = (quad.x1, quad.x2, quad.x3), (quad.y1, quad.y2, quad.y3)
                yield shown(min(xs), min(ys), max(xs), max(ys))
        raw.FPDFPage_CloseAnnot(note)


def _is_straight(path: Any) -> bool:
    return bool(raw.FPDFPath_CountSegments(path) <= 6)


def _fill(path: Any) -> Colour:
    channels = [c_uint() for _ in "rgba"]
    raw.FPDFPageObj_GetFillColor(path, *channels)
    return tuple(channel.value for channel in channels[:3])


def _main_colour(image: Any) -> Colour:
    width, height = image.get_px_size()
    if width * height > MOST_KEY_PIXELS or (bitmap := image.get_bitmap()).n_channels < 3:
        return ()
    pixels = bytes(bitmap.buffer)
    starts = (
        y * bitmap.stride + x * bitmap.n_channels for y in range(height) for x in range(width)
    )
    [(blue_green_red, _)] = Counter(pixels[at : at + 3] for at in starts).most_common(1)
    return tuple(reversed(blue_green_red))
