"""Reading the words in a picture with RapidOCR, which the `ocr` extra installs."""

import re
import threading
from functools import cache
from importlib.util import find_spec
from statistics import median
from typing import Any

from veracity_assets.documents.pdf.geometry import Line, Rect, Word, levels

NEEDS_OCR = "it is a scan or a picture; install veracity-assets[ocr] to read it by OCR"
NO_WORDS = "OCR found no words in it"
IN_A_PICTURE = "words in a picture are not read"
PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp")
MAY_NEED_OCR = (".pdf", ".eml", *PICTURES)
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
    boxes = [Rect(*x.min(0).tolist(), *x.max(0).tolist()) for x in found.boxes / scale]
    usual = median(box.height for box in boxes)
    lines = [
        Line.of(_words(text, box, usual), 0, page)
        for text, box in zip(found.txts, boxes, strict=True)
        if text.strip()
    ]
    for order, line in enumerate(line for level in levels(lines) for line in level):
        line.order = order
    return lines


def _words(text: str, box: Rect, usual_height: float) -> list[Word]:
    """A box's height varies with its letters, so only a much taller one counts as larger type."""
    half = 0.4 * (box.height if box.height > 1.4 * usual_height else usual_height)
    top, bottom, step = box.middle - half, box.middle + half, box.width / len(text)
    return [
        Word(box.left + step * x.start(), top, box.left + step * (x.end() + 0.5), bottom, x[0])
        for x in re.finditer(r"\S+", text)
    ]


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})
