"""One document from a DOCX or PPTX file."""

import io
from collections.abc import Sequence
from pathlib import Path

from veracity_assets.documents.decoding import read_archive, read_bytes
from veracity_assets.documents.document import Box, Document, Unread
from veracity_assets.documents.headings import headings
from veracity_assets.documents.layouts import marks
from veracity_assets.documents.ocr import IN_A_PICTURE


def word(path: Path, never_send: Sequence[str], whole: bool) -> Document:
    import docx

    from veracity_assets.documents.layouts.word import WordFile

    read_archive(path)
    file = docx.Document(io.BytesIO(read_bytes(path)))
    parts = WordFile(file, never_send)
    text = parts.body()
    title = file.core_properties.title or opening_heading(text)
    if whole:
        footer = parts.margin("footer")
        text = marks.joined([parts.margin("header"), text, footer and marks.RULE, footer])
    document = Document(text, title=title)
    document.unread = [Unread(f"picture {at + 1}", IN_A_PICTURE) for at in range(parts.pictures)]
    return document


def presentation(path: Path, never_send: Sequence[str], whole: bool) -> Document:
    """`whole` reads what the audience sees: the small print of the master, and no notes."""
    import pptx

    from veracity_assets.documents.layouts.slides import Slide

    read_archive(path)
    file = pptx.Presentation(io.BytesIO(read_bytes(path)))
    document, repeated = Document(""), set[str]()
    for number, slide in enumerate(file.slides, 1):
        if slide.element.get("show") in ("0", "false"):
            continue
        parts = Slide(slide, never_send)
        small_print = [text for text in parts.small_print() if text not in repeated]
        repeated.update(small_print)
        if text := marks.joined([*parts.blocks(), *(small_print if whole else parts.notes())]):
            # Without a title, its text would pass for more of the slide before.
            gap = "\n\n" if text.startswith("# ") else f"\n\n{marks.RULE}\n\n"
            document.text += gap * bool(document.text) + text
            document.boxes.append(Box(len(document.text) - len(text), len(document.text), number))
        names = (f"slide {number}, picture {at + 1}" for at in range(parts.pictures))
        document.unread += [Unread(name, IN_A_PICTURE) for name in names]
    document.title = opening_heading(document.text) or file.core_properties.title or None
    return document


def opening_heading(text: str) -> str | None:
    return next((heading.words for heading in headings(text) if heading.start == 0), None)
