"""What a page draws besides text: pictures, lines that strike words out, and a legend's keys."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from ctypes import c_uint
from typing import Any, NamedTuple, TypeVar

from pypdfium2 import PdfMatrix, raw

from veracity_assets.documents.pdf.geometry import Rect, around

T = TypeVar("T")
Colour = tuple[int, ...]
THICKEST_STROKE = 2.5
SMALLEST_KEY, LARGEST_KEY = 4, 14
"""These are in points."""
MOST_SHAPES = 2000
MOST_KEY_PIXELS = 40_000


class Drawings(NamedTuple):
    pictures: list[Rect]
    strokes: list[Rect]
    """Level lines, and the middles of strike-out annotations."""
    keys: list[tuple[Rect, Colour]]
    """Small coloured squares."""
    shapes: int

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
    for drawn, bounds in _drawn(page, None, PdfMatrix()):
        box, is_picture = shown(*bounds), drawn.type == raw.FPDF_PAGEOBJ_IMAGE
        shapes += 1
        if SMALLEST_KEY <= box.width <= LARGEST_KEY and abs(box.width - box.height) < 2:
            keys.append((box, _main_colour(drawn) if is_picture else _fill(drawn)))
        elif is_picture or drawn.type == raw.FPDF_PAGEOBJ_FORM:
            pictures.append(box)
        elif box.height <= THICKEST_STROKE < box.width and _is_straight(drawn):
            strokes.append(box)
    return Drawings(pictures, strokes, keys, shapes)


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
