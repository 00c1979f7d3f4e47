"""Reading one file as a collection does, or whole as a worksheet does."""

from pathlib import Path

from veracity_assets.documents.file_formats import file_readers, read_file
from veracity_assets.documents.never_send import blanked

FILES = Path(__file__).parents[1] / "documents" / "files"
NEVER_SEND = ["Distribution Record"]


def document_of(path, content=None, whole=False):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_file(path, file_readers(NEVER_SEND, whole=whole))


def text_of(path, content=None, whole=False):
    return blanked(document_of(path, content, whole).text, NEVER_SEND)
