"""One document from a PDF."""

import threading
from pathlib import Path

import pypdfium2

from veracity_assets.documents.decoding import Unreadable, read_bytes
from veracity_assets.documents.document import Document
from veracity_assets.documents.layouts.pdf import pdf_text

PDFIUM = threading.Lock()  # it is not safe in threads, and pages are fetched in them


def read_pdf(path: Path) -> Document:
    try:
        with PDFIUM, pypdfium2.PdfDocument(read_bytes(path)) as file:
            text, stated = pdf_text(file), file.get_metadata_dict(skip_empty=True)
    except pypdfium2.PdfiumError as error:
        cause = "the PDF is encrypted" if "password" in str(error) else "damaged, or not a PDF"
        raise Unreadable(path, cause) from None
    if not text:
        raise Unreadable(path, "the PDF has no text; a scan needs OCR first")
    return Document(text, title=stated.get("Title"), author=stated.get("Author"))
