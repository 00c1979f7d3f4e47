"""One document from one txt, Markdown, HTML, PDF, DOCX or EML file.

Each reader imports its library when first used, so that commands start quickly.
"""

import email
import email.policy
import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from veracity_assets.documents.decoding import (
    Unreadable,
    read_archive,
    read_bytes,
    read_text,
    suffix,
    unix_newlines,
)
from veracity_assets.documents.document import Document
from veracity_assets.documents.front_matter import split_front_matter
from veracity_assets.documents.headings import headings
from veracity_assets.documents.layouts import marks
from veracity_assets.documents.metadata import DOCUMENT_LAYOUT, documents_from, from_function
from veracity_assets.documents.never_send import withheld
from veracity_assets.documents.rows import Row
from veracity_assets.errors import VeracityError
from veracity_assets.project.plugins import Plugin


def plain(path: Path) -> Document:
    """Text or Markdown. Its front matter may give what a table's columns would."""
    fields, text = split_front_matter(read_text(path), path)
    row = Row(path, "front matter", DOCUMENT_LAYOUT.renamed(fields))
    (document,) = documents_from([text.strip()], [row])
    document.title = document.title or _opening_heading(document.text)
    return document


def html(path: Path, never_send: Sequence[str]) -> Document:
    return _from_html(read_bytes(path), never_send)


def whole_html(path: Path) -> Document:
    return _from_whole_html(read_text(path))


def pdf(path: Path) -> Document:
    from veracity_assets.documents.pdf.reader import read_pdf

    return read_pdf(path)


def word(path: Path, *, whole: bool = False) -> Document:
    import docx

    from veracity_assets.documents.layouts.word import WordFile

    read_archive(path)
    file = docx.Document(io.BytesIO(read_bytes(path)))
    parts = WordFile(file)
    text = parts.body()
    title = file.core_properties.title or _opening_heading(text)
    if whole and text:
        footer = parts.margin("footer")
        text = marks.joined([parts.margin("header"), text, footer and marks.RULE, footer])
    return Document(text, title=title)


def mail(path: Path, never_send: Sequence[str] = (), *, whole: bool = False) -> Document:
    """The message's body. Attachments are not read."""
    message = email.message_from_bytes(read_bytes(path), policy=email.policy.default)
    body = message.get_body(("html", "plain") if whole else ("plain", "html"))
    text = body.get_content() if body else ""
    if body and body.get_content_subtype() == "html":
        page = f"<html><body>{text}</body></html>"
        text = (_from_whole_html(page) if whole else _from_html(page, never_send)).text
    sent = message["date"].datetime if message["date"] else None
    return Document(
        unix_newlines(text).strip(),
        title=str(message["subject"] or "") or None,
        author=str(message["from"] or "") or None,
        published=sent.date() if sent else None,
    )


Reader = Callable[[Path], Document]


def file_readers(never_send: Sequence[str]) -> dict[str, Reader]:
    """Readers by suffix. They keep the headings by which never-send sections are found."""
    return {
        **dict.fromkeys((".txt", ".md", ".markdown"), plain),
        **dict.fromkeys((".html", ".htm"), partial(html, never_send=never_send)),
        ".pdf": pdf,
        ".docx": word,
        ".eml": partial(mail, never_send=never_send),
    }


WITH_SMALL_PRINT: dict[str, Reader] = file_readers(()) | {
    ".html": whole_html,
    ".htm": whole_html,
    ".docx": partial(word, whole=True),
    ".eml": partial(mail, whole=True),
}
"""Readers that also keep footers and asides, which article extraction drops."""
DOWNLOADS = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "application/pdf": ".pdf",
    "text/plain": ".txt",
}


def with_plugins(readers: Mapping[str, Reader], plugins: Mapping[str, Plugin]) -> dict[str, Reader]:
    def read(name: str, function: Callable[[Path], object], path: Path) -> Document:
        try:
            given = function(path)
        except Exception as error:  # a team's function may fail in any way
            raise Unreadable(path, f"{name}: {error!r:.300}") from None
        return from_function(given, path)[1]

    custom = {end: partial(read, plugin.name, plugin.load()) for end, plugin in plugins.items()}
    return {**readers, **custom}


def read_download(content: bytes, media_type: str, never_send: Sequence[str]) -> Document:
    """Read a downloaded page according to its Content-Type."""
    kind = media_type.partition(";")[0].strip().casefold() or "text/html"
    if kind not in DOWNLOADS:
        raise VeracityError(f"Veracity does not read pages of the type {kind:.40}.")
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"page{DOWNLOADS[kind]}"
        path.write_bytes(content)
        try:
            return read_file(path, file_readers(never_send))
        except Unreadable as error:
            raise VeracityError(f"{error.cause}.") from None


def read_file(path: Path, readers: Mapping[str, Reader]) -> Document:
    if suffix(path) not in readers:
        raise Unreadable(path, f"Veracity has no reader for '{suffix(path) or path.name}' files")
    try:
        document = readers[suffix(path)](path)
    except Unreadable:
        raise
    except VeracityError as error:
        raise Unreadable(path, str(error).removeprefix(f"{path}, ")) from None
    except Exception as error:  # parsers of other people's files fail in ways of their own
        raise Unreadable(path, f"damaged, or not a {suffix(path)} file ({error})") from None
    if not document.text.strip():
        raise Unreadable(path, "it has no text")
    return document


def _from_html(page: str | bytes, never_send: Sequence[str]) -> Document:
    """The article, without the navigation, comments and adverts around it.

    Finding the article drops some headings, and the ranks of all. So a page with a section on the
    never-send list is read whole.
    """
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
    whole = _from_whole_html(trafilatura.utils.decode_file(page)).text if never_send else ""
    return Document(
        whole if any(withheld(whole, never_send)) else "\n\n".join(filter(None, blocks)),
        title=found.title,
        url=found.url,
        author=found.author,
        published=date.fromisoformat(found.date) if found.date else None,
    )


def _from_whole_html(page: str) -> Document:
    from veracity_assets.documents.layouts.page import page_text

    return Document(page_text(page))


def _opening_heading(text: str) -> str | None:
    return next((heading.words for heading in headings(text) if heading.start == 0), None)
