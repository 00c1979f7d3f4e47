"""The reader for each kind of file.

Each reader imports its library when first used, so that commands start quickly.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from email.message import EmailMessage
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from veracity_assets.documents import ocr
from veracity_assets.documents.data_files import DATA_READERS
from veracity_assets.documents.decoding import Unreadable, decoded, read_bytes, read_text, suffix
from veracity_assets.documents.document import Document
from veracity_assets.documents.front_matter import split_front_matter
from veracity_assets.documents.html_files import from_html
from veracity_assets.documents.mail import mail
from veracity_assets.documents.metadata import DOCUMENT_LAYOUT, documents_from, from_function
from veracity_assets.documents.office_files import opening_heading, presentation, word
from veracity_assets.documents.rows import Row
from veracity_assets.errors import VeracityError
from veracity_assets.project.plugins import Plugin

HTML_TABLE = re.compile(
    r"^```.*?^```|(?P<table>^<table\b(?:(?!^<table\b).)*?</table>)", re.M | re.S | re.I
)
"""Markdown has no merged cells, so such a table is written in HTML."""


def plain(path: Path) -> Document:
    """Text or Markdown. Its front matter may give what a table's columns would."""
    fields, text = split_front_matter(read_text(path), path)
    row = Row(path, "front matter", DOCUMENT_LAYOUT.renamed(fields))
    text = HTML_TABLE.sub(
        lambda x: f"\n{from_html(x[0], (), whole=True).text}\n" if x["table"] else x[0], text
    )
    (document,) = documents_from([text.strip()], [row])
    document.title = document.title or opening_heading(document.text)
    return document


def html(path: Path, never_send: Sequence[str], whole: bool) -> Document:
    return from_html(read_text(path), never_send, whole)


def pdf(path: Path) -> Document:
    from veracity_assets.documents.pdf.reader import read_pdf

    return read_pdf(path)


def picture(path: Path) -> Document:
    from veracity_assets.documents.pdf.reader import read_picture

    return read_picture(path)


Reader = Callable[[Path], Document]


def file_readers(never_send: Sequence[str], *, whole: bool = False) -> dict[str, Reader]:
    """Readers by suffix. They keep the headings by which never-send sections are found.

    With `whole` they also keep small print, such as footers and asides.
    """

    def attachment(path: Path, charset: str | None) -> Document:
        return _read_declared(path, charset, readers)

    readers: dict[str, Reader] = {
        **dict.fromkeys((".txt", ".md", ".markdown"), plain),
        **dict.fromkeys((".html", ".htm"), partial(html, never_send=never_send, whole=whole)),
        **{end: partial(read, never_send=never_send) for end, read in DATA_READERS.items()},
        **dict.fromkeys(ocr.PICTURES, picture),
        ".pdf": pdf,
        ".docx": partial(word, never_send=never_send, whole=whole),
        ".pptx": partial(presentation, never_send=never_send, whole=whole),
        ".eml": partial(mail, never_send=never_send, whole=whole, read=attachment),
    }
    return readers


TEXT_FILES = (".txt", ".md", ".markdown", ".html", ".htm", ".csv", ".tsv", ".json", ".jsonl")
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
    header = EmailMessage()
    header["content-type"] = media_type
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"page{DOWNLOADS[kind]}"
        path.write_bytes(content)
        try:
            return _read_declared(path, header.get_content_charset(), file_readers(never_send))
        except Unreadable as error:
            raise VeracityError(f"{error.cause}.") from None


def read_file(path: Path, readers: Mapping[str, Reader]) -> Document:
    if suffix(path) not in readers:
        raise Unreadable(path, f"Veracity has no reader for '{suffix(path) or path.name}' files")
    try:
        document = readers[suffix(path)](path)
    except Unreadable:
        raise
    except OverflowError as error:
        raise Unreadable(path, str(error)) from None
    except VeracityError as error:
        raise Unreadable(path, str(error).removeprefix(f"{path}, ")) from None
    except Exception as error:  # parsers of other people's files fail in ways of their own
        raise Unreadable(path, f"damaged, or not a {suffix(path)} file ({error})") from None
    if not document.text.strip():
        why = "".join(f"; {part}: {cause}" for part, cause in document.unread[:3])
        raise Unreadable(path, f"it has no text{why}")
    return document


def _read_declared(copy: Path, charset: str | None, readers: Mapping[str, Reader]) -> Document:
    """Read a temporary file whose charset came with it. A byte-order mark outranks a page's own."""
    if charset and suffix(copy) in TEXT_FILES:
        copy.write_text(decoded(read_bytes(copy), copy, charset), "utf-8-sig")
    return read_file(copy, readers)
