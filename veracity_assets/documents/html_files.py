"""One document from an HTML page: its article, or all that it shows."""

from collections.abc import Sequence

from veracity_assets.documents.document import Document, Unread
from veracity_assets.documents.layouts import marks
from veracity_assets.documents.never_send import withheld
from veracity_assets.documents.ocr import IN_A_PICTURE


def from_html(html: str, never_send: Sequence[str], whole: bool) -> Document:
    """Finding the article may drop a heading, so a page with a never-send section is read whole."""
    from veracity_assets.documents.layouts.article import article, stated
    from veracity_assets.documents.layouts.page import Page

    page = Page(html, never_send)
    document = Document("") if whole else stated(html)
    is_whole = whole or any(withheld(page.text, never_send))
    blocks, pictures = (page.blocks, page.pictures) if is_whole else article(page)
    document.text = marks.joined(block.text for block in blocks)
    document.unread = [Unread(f"picture {at + 1}", IN_A_PICTURE) for at in range(len(pictures))]
    return document
