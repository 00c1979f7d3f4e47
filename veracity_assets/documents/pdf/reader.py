"""One document from a PDF, or from a picture of a page."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps, ImageSequence

from veracity_assets.documents import ocr
from veracity_assets.documents.decoding import MB, Unreadable, read_bytes
from veracity_assets.documents.document import Box, Document, Unread
from veracity_assets.documents.isolation import Stopped, isolated
from veracity_assets.documents.pdf.cells import Row, Table
from veracity_assets.documents.pdf.drawings import Drawings
from veracity_assets.documents.pdf.geometry import Line, Rect, turned
from veracity_assets.documents.pdf.pages import Page, read_pages, render
from veracity_assets.documents.pdf.paragraphs import paragraphs_and_tables
from veracity_assets.documents.pdf.reading_order import Stack, in_reading_order, stacks
from veracity_assets.documents.pdf.row_labels import label_rows
from veracity_assets.documents.pdf.ruled_tables import ruled_tables
from veracity_assets.documents.pdf.tables import tables_and_text
from veracity_assets.documents.pdf.writing import written

MEMORY, SECONDS, CHARS = 400 * MB, 15, 1_000_000
"""What any PDF may take. Each megabyte of the file adds `PER_MB` of these again."""
PER_MB = 0.25, 2, 5
SMALLEST_PICTURE = 0.03
SCAN = 0.5
"""Shares of the page. A smaller picture is a logo, and a larger one with few words a scan."""
MAX_PIXELS, MAX_FRAMES = 50_000_000, 500
PAGE_WIDTH = 595
"""A picture is laid out as if it were this many points wide."""
FEW_WORDS = 20
OUTLINED = 200
"""A page with this many shapes and no words has had its letters turned into drawings."""


def read_pdf(path: Path) -> Document:
    content = read_bytes(path)
    memory, seconds, chars = (
        int(least * (1 + share * len(content) / MB))
        for least, share in zip((MEMORY, SECONDS, CHARS), PER_MB, strict=True)
    )
    try:
        pages, stated = isolated(read_pages, content, chars, memory=memory, seconds=seconds)
        for page in filter(_is_a_scan, pages if ocr.has_ocr() else ()):
            image = isolated(render, content, page.number, memory=memory, seconds=seconds)
            page.lines[:] = ocr.lines_in(*image, page.number) or page.lines
    except pypdfium2.PdfiumError as error:
        cause = "the PDF is encrypted" if "password" in str(error) else "damaged, or not a PDF"
        raise Unreadable(path, cause) from None
    except OverflowError as error:
        raise Unreadable(path, f"{error}, which is the limit") from None
    except Stopped:
        limits = f"{memory // MB:,} MB of memory or {seconds:,} seconds"
        raise Unreadable(path, f"it takes over {limits} to read, the limit for its size") from None
    document = document_of(pages)
    document.title, document.author = stated.get("Title"), stated.get("Author")
    if not document.text:
        raise Unreadable(
            path, document.unread[0].cause if document.unread else "the PDF has no text"
        )
    return document


def read_picture(path: Path) -> Document:
    """A scan or a photograph of text. Each frame of a TIFF is a page."""
    if not ocr.has_ocr():
        raise Unreadable(path, ocr.NEEDS_OCR)
    pages = []
    with Image.open(io.BytesIO(read_bytes(path))) as file:
        for number, frame in enumerate(ImageSequence.Iterator(file), 1):
            if frame.width * frame.height > MAX_PIXELS or number > MAX_FRAMES:
                limits = f"{MAX_PIXELS:,} pixels or {MAX_FRAMES} frames"
                raise Unreadable(path, f"it has over {limits}, which is the limit")
            upright = ImageOps.exif_transpose(frame).convert("RGBA")
            grey = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert(
                "L"
            )
            lines = ocr.lines_in(grey.tobytes(), grey.size, grey.width / PAGE_WIDTH, number)
            pages.append(Page(number, 1, lines, Drawings([Rect(0, 0, 1, 1)], [], [], 0)))
    document = document_of(pages)
    document.boxes = [Box(*box[:3]) for box in document.boxes]
    return document


def document_of(pages: Sequence[Page]) -> Document:
    layers = [list(_layers(page)) for page in pages]
    items = [item for page in layers for layer in page for item in layer]
    sideways = {x for page in layers for layer in page[1:] for x in layer if isinstance(x, Line)}
    _carry_headers(items)
    text, boxes = written(paragraphs_and_tables(items, sideways))
    document = Document(text)
    document.boxes, document.unread = boxes, [x for page in pages for x in _unread(page)]
    return document


def _layers(page: Page) -> Iterator[list[Line | Table]]:
    """The page's text in reading order, and then any that runs another way, as an axis may."""
    ways = Counter(line.turns for line in page.lines for _ in line.words)
    for turns, _ in ways.most_common():
        lines = [line for line in page.lines if line.turns == turns]
        ruled, lines = ruled_tables(lines, [turned(rule, turns) for rule in page.drawings.rules])
        tables, text = tables_and_text(lines)
        for table in tables:
            label_rows(table, text, page.drawings.keys)
        parts: list[Stack | Table] = [*stacks(text), *ruled, *tables]
        layer: list[Line | Table] = []
        for part in in_reading_order(parts):
            layer += part.lines if isinstance(part, Stack) else [part]
        yield layer


def _carry_headers(items: Sequence[Line | Table]) -> None:
    """A table that goes on over the page, in the same columns, keeps its header."""
    last, lines_between = None, 0
    for item in items:
        if isinstance(item, Line):
            lines_between += 1
            continue
        if last and item.page == last.page + 1 and lines_between < 6 and _same_columns(item, last):
            if item.header and _is_bold(last.header) and not _is_bold(item.header):
                item.header, item.rows = [], [item.header, *item.rows]
            item.header = item.header or last.header
        last, lines_between = item, 0


def _same_columns(table: Table, other: Table) -> bool:
    pairs = zip(table.columns, other.columns, strict=True)
    return len(table.columns) == len(other.columns) and all(x.shared_width(y) > 0 for x, y in pairs)


def _is_bold(header: Row) -> bool:
    return any(line.is_bold for cell in header[1:] for line in cell)


def _is_a_scan(page: Page) -> bool:
    covered = sum(picture.width * picture.height for picture in page.drawings.pictures) / page.area
    if not page.lines:
        return covered > 0 or page.drawings.shapes > OUTLINED
    return covered > SCAN and sum(len(line.words) for line in page.lines) < FEW_WORDS


def _unread(page: Page) -> Iterator[Unread]:
    if _is_a_scan(page) and not (ocr.has_ocr() and page.lines):
        yield Unread(f"page {page.number}", ocr.NO_WORDS if ocr.has_ocr() else ocr.NEEDS_OCR)
        return
    for picture in page.drawings.pictures:
        is_large = picture.width * picture.height > SMALLEST_PICTURE * page.area
        behind = (x for x in page.lines if picture.top < x.middle < picture.bottom)
        if is_large and not any(picture.left < line.centre < picture.right for line in behind):
            yield Unread(f"a picture on page {page.number}", ocr.IN_A_PICTURE)
            return
