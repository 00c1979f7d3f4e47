"""Decoding files to text, within size limits."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from veracity_assets.errors import VeracityError

MB = 10**6
MAX_FILE_BYTES = 500 * MB
"""The limit for a file that is read into memory, before and after decompression."""
SMALL_BYTES = 100 * MB
"""A larger table is streamed. A file may decompress past this only by a ratio of `MAX_PACKING`."""
MAX_PACKING = 100
MAX_LINE_CHARS = 20 * MB
SMALL_TAGS, MAX_TAGS_A_BYTE = 1_000_000, 5
"""An Office file may hold more XML tags than the first only in proportion to its size."""
MAX_TAGS = 5_000_000
"""The limit for an Office file that is parsed into a tree, where a tag takes some 200 bytes."""


class Unreadable(VeracityError):
    """A file that cannot be read at all, as opposed to one with invalid content."""

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause


def suffix(path: Path) -> str:
    """The extension that gives a file's format: `.jsonl` for `corpus.JSONL.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    if _unpacked_size(path) > MAX_FILE_BYTES:
        raise Unreadable(path, f"it holds over {MAX_FILE_BYTES // MB} MB, which is the limit")
    with _opened(path) as file:
        return file.read()


def read_archive(path: Path, most_tags: float = MAX_TAGS) -> zipfile.ZipFile:
    """Open a DOCX, PPTX or xlsx file, refusing one that would fill memory."""
    archive = zipfile.ZipFile(io.BytesIO(read_bytes(path)))
    limit = min(MAX_FILE_BYTES, most_unpacked(path))
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise too_packed(path, limit)
    size = path.stat().st_size
    most_xml = max(SMALL_BYTES // 5, MAX_PACKING * size)
    most_tags = min(most_tags, max(SMALL_TAGS, MAX_TAGS_A_BYTE * size))
    xml = tags = 0
    for member in (x for x in archive.infolist() if "/media/" not in x.filename):
        if (xml := xml + member.file_size) > most_xml:
            raise too_packed(path, most_xml)
        if (tags := tags + archive.read(member).count(b"<")) > most_tags:
            raise Unreadable(path, f"it has over {most_tags:,} XML tags, the limit for its size")
    return archive


def read_text(path: Path) -> str:
    return decoded(read_bytes(path), path)


def decoded(data: bytes, path: Path, charset: str | None = None) -> str:
    """Decode as a browser does. `charset` is the one that an HTTP header or an email declares."""
    import webencodings
    from turbohtml.detect import Detection, detect

    label = charset or detect(data, Detection(tld="fr")).encoding or "utf-8"
    try:
        text, used = webencodings.decode(data, webencodings.lookup(label) or "utf-8", "strict")
    except UnicodeDecodeError as error:
        raise Unreadable(path, f"it is not valid {error.encoding}; save it as UTF-8") from None
    if "\0" in text:
        raise Unreadable(path, "it is not text, or is UTF-16 without a byte-order mark")
    if not (used.name.startswith("utf") or text.isascii()):
        import ftfy

        text = ftfy.fix_encoding(text)  # one stray byte makes UTF-8 pass for a code page
    return unix_newlines(text)


def read_lines(path: Path) -> Iterator[str]:
    """Stream a table's lines. Large ones must be UTF-8: detecting an encoding reads everything."""
    with _opened(path) as file:
        is_small = _unpacked_size(path) <= SMALL_BYTES
        text = io.StringIO(read_text(path)) if is_small else io.TextIOWrapper(file, "utf-8-sig")
        try:
            while line := text.readline(MAX_LINE_CHARS + 1):
                if len(line) > MAX_LINE_CHARS:
                    raise Unreadable(path, f"a line is over the limit of {MAX_LINE_CHARS // MB} MB")
                yield line
        except UnicodeDecodeError:
            raise Unreadable(
                path, f"a table of over {SMALL_BYTES // MB} MB must be UTF-8"
            ) from None


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def most_unpacked(path: Path) -> int:
    return max(SMALL_BYTES, MAX_PACKING * path.stat().st_size)


def too_packed(path: Path, limit: int) -> Unreadable:
    return Unreadable(path, f"it unpacks to over {limit // MB:,} MB, the limit for its size")


def _unpacked_size(path: Path) -> int:
    """Measured by decompressing, since a gzip file can misstate its size."""
    with _opened(path) as file:
        if not isinstance(file, gzip.GzipFile):
            return path.stat().st_size
        if (size := file.seek(most_unpacked(path) + 1)) > most_unpacked(path):
            raise too_packed(path, most_unpacked(path))
        return size


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield cast(IO[bytes], file)
    except FileNotFoundError:
        raise Unreadable(path, "no such file") from None
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(path, getattr(error, "strerror", None) or str(error)) from None
