"""Bytes to text."""

import gzip
import zlib
from pathlib import Path

import charset_normalizer

from veracity_assets.errors import VeracityError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class Unreadable(VeracityError):
    """A file that cannot be read at all, as opposed to a mistake in what it says."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause


def suffix(path: Path) -> str:
    """The extension that gives a file's format: `.jsonl` for `corpus.JSONL.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    try:
        content = path.read_bytes()
        return gzip.decompress(content) if path.suffix.lower() == ".gz" else content
    except FileNotFoundError:
        raise Unreadable(path, "no such file") from None
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(path, getattr(error, "strerror", None) or str(error)) from None


def read_text(path: Path) -> str:
    decoded = charset_normalizer.from_bytes(read_bytes(path), cp_isolation=ENCODINGS).best()
    if decoded is None:
        raise Unreadable(path, "not text in UTF-8, UTF-16 or Windows-1252")
    return unix_newlines(str(decoded))


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
