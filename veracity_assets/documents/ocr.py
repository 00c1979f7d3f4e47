"""Reading the words in a picture with RapidOCR, which the `ocr` extra installs."""

import re
import threading
from functools import cache
from importlib.util import find_spec
from statistics import median
from typing import Any

from veracity_assets.documents.pdf.geometry import Line, Word, levels

NEEDS_OCR = "it is a scan or a picture; install veracity-assets[ocr] to read it by OCR"
NO_WORDS = "OCR found no words in it"
IN_A_PICTURE = "words in a picture are not read"
LOCK = threading.Lock()


def has_ocr() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def lines_in(grey: bytes, size: tuple[int, int], scale: float, page: int) -> list[Line]:
    """The lines in a picture of `size` pixels, `scale` of which make a point."""
    from PIL import Image

    with LOCK:
        found = _engine()(Image.frombytes("L", size, grey))
    if not found.txts:
        return []
    boxes = [
        (*corners.min(0).tolist(), *corners.max(0).tolist()) for corners in found.boxes / scale
    ]
    usual = median(bottom - top for _, top, _, bottom in boxes)
    lines = [
        Line.of(_words(text, *box, usual), 0, page)
        for text, box in zip(found.txts, boxes, strict=True)
        if text.strip()
    ]
    for order, line in enumerate(line for level in levels(lines) for line in level):
        line.order = order
    return lines


def _words(
    text: str, left: float, top: float, right: float, bottom: float, usual_height: float
) -> list[Word]:
    """A box's height varies with its letters, so only a much taller one counts as larger type."""
    height = 0.8 * (bottom - top if bottom - top > 1.4 * usual_height else usual_height)
    middle, step = (top + bottom) / 2, (right - left) / len(text)
    edges = (
        (left + step * x.start(), left + step * x.end(), x[0]) for x in re.finditer(r"\S+", text)
    )
    return [
        Word(start, middle - height / 2, end + step / 2, middle + height / 2, word)
        for start, end, word in edges
    ]


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})
