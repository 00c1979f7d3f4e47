"""One document from one txt, Markdown, HTML, PDF, DOCX or EML file.

Each reader imports its library when first used, so that commands start quickly.
"""

import email
import email.policy
import io
import re
import threading
import warnings
from collections.abc import Callable
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from veracity_assets.documents.decoding import (
    Unreadable,
    read_bytes,
    read_text,
    suffix,
    unix_newlines,
)
from veracity_assets.documents.document import Document
from veracity_assets.documents.metadata import DOCUMENT_LAYOUT, described
from veracity_assets.documents.rows import Row, column_name
from veracity_assets.documents.sections import headings
from veracity_assets.errors import VeracityError

PDFIUM = threading.Lock()  # it is not safe in threads, and pages are fetched in them
FRONT_MATTER = re.compile(r"---[ \t]*\n(\w[^\n]*:.*?\n)---[ \t]*\n", re.S)


def plain(path: Path) -> Document:
    """Text or Markdown. YAML front matter may give what a table's columns would."""
    import yaml

    text, fields = read_text(path), {}
    if front := FRONT_MATTER.match(text):
        try:
            stated = dict(yaml.load(front[1], Loader=yaml.BaseLoader))
        except (yaml.YAMLError, ValueError):
            raise Unreadable(path, "its front matter is not valid YAML") from None
        text, fields = text[front.end() :], {column_name(k): v for k, v in stated.items()}
    row = Row(path, "front matter", DOCUMENT_LAYOUT.in_our_words(fields))
    (document,) = described([text.strip()], [row])
    document.title = document.title or _opening_heading(document.text)
    return document


def html(path: Path) -> Document:
    return _from_html(read_bytes(path))


def pdf(path: Path) -> Document:
    import pypdfium2

    try:
        with PDFIUM, pypdfium2.PdfDocument(read_bytes(path)) as file:
            pages = [page.get_textpage().get_text_range() for page in file]
            stated = file.get_metadata_dict(skip_empty=True)
    except pypdfium2.PdfiumError as error:
        cause = "the PDF is encrypted" if "password" in str(error) else "damaged, or not a PDF"
        raise Unreadable(path, cause) from None
    # PDFium marks a hyphen that only breaks a word across two lines.
    text = re.sub("[\x02\ufffe]", "", unix_newlines("\n\n".join(pages))).strip()
    if not text:
        raise Unreadable(path, "the PDF has no text; a scan needs OCR first")
    return Document(text, title=stated.get("Title"), author=stated.get("Author"))


def word(path: Path) -> Document:
    import docx
    from docx.table import Table

    file = docx.Document(io.BytesIO(read_bytes(path)))
    blocks = []
    for block in file.iter_inner_content():
        if isinstance(block, Table):
            blocks += [" | ".join(cell.text for cell in row.cells) for row in block.rows]
        elif block.text.strip():
            style = (block.style.name if block.style else None) or ""
            blocks.append(("# " if style.startswith(("Heading", "Title")) else "") + block.text)
    text = "\n\n".join(blocks)
    return Document(text, title=file.core_properties.title or _opening_heading(text))


def mail(path: Path) -> Document:
    """The message's body. Attachments are not read."""
    message = email.message_from_bytes(read_bytes(path), policy=email.policy.default)
    body = message.get_body(("plain", "html"))
    text = body.get_content() if body else ""
    if body and body.get_content_subtype() == "html":
        text = _from_html(f"<html><body>{text}</body></html>").text
    sent = message["date"].datetime if message["date"] else None
    return Document(
        unix_newlines(text).strip(),
        title=str(message["subject"] or "") or None,
        author=str(message["from"] or "") or None,
        published=sent.date() if sent else None,
    )


FILE_READERS: dict[str, Callable[[Path], Document]] = {
    ".txt": plain,
    ".md": plain,
    ".markdown": plain,
    ".html": html,
    ".htm": html,
    ".pdf": pdf,
    ".docx": word,
    ".eml": mail,
}
DOWNLOADS = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "application/pdf": ".pdf",
    "text/plain": ".txt",
}


def read_download(content: bytes, media_type: str) -> Document:
    """A page from the web, by the type that its server gave."""
    kind = media_type.partition(";")[0].strip().casefold() or "text/html"
    if kind not in DOWNLOADS:
        raise VeracityError(f"Veracity does not read pages of the type {kind:.40}.")
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"page{DOWNLOADS[kind]}"
        path.write_bytes(content)
        try:
            return read_file(path)
        except Unreadable as error:
            raise VeracityError(f"{error.cause}.") from None


def read_file(path: Path) -> Document:
    if suffix(path) not in FILE_READERS:
        raise Unreadable(path, f"Veracity has no reader for '{suffix(path) or path.name}' files")
    try:
        document = FILE_READERS[suffix(path)](path)
    except Unreadable:
        raise
    except VeracityError as error:
        raise Unreadable(path, str(error).removeprefix(f"{path}, ")) from None
    except Exception as error:  # parsers of other people's files fail in ways of their own
        raise Unreadable(path, f"damaged, or not a {suffix(path)} file ({error})") from None
    if not document.text.strip():
        raise Unreadable(path, "it has no text")
    return document


def _from_html(page: str | bytes) -> Document:
    """The article, without the navigation, comments and adverts around it."""
    with warnings.catch_warnings(action="ignore"):  # of a proxy library that it would fetch with
        import trafilatura

    found = trafilatura.bare_extraction(
        page,
        with_metadata=True,
        include_comments=False,
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if found is None or isinstance(found, dict):
        return Document("")
    blocks = []
    for element in found.body:
        lines = trafilatura.xml.xmltotxt(element, include_formatting=False).strip()
        blocks.append(f"# {lines}" if element.tag == "head" and lines else lines)
    return Document(
        "\n\n".join(filter(None, blocks)),
        title=found.title,
        url=found.url,
        author=found.author,
        published=date.fromisoformat(found.date) if found.date else None,
    )


def _opening_heading(text: str) -> str | None:
    return next((heading.words for heading in headings(text) if heading.start == 0), None)
