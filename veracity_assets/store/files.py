"""Atomic file writes: a reader, even after a crash, sees the old content or the new."""

import os
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from veracity_assets.hashing import file_digest

UNFINISHED = ".unfinished-"
WAITS_S = (0.01, 0.05, 0.2, 0.5, 1, 2)


@contextmanager
def atomic_write(target: Path) -> Iterator[Path]:
    """Yield a path at which to build a file or folder, then move that to `target`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{UNFINISHED}{uuid.uuid4().hex}")
    try:
        yield draft
        _replace(draft, target)
    finally:
        remove(draft)


def build_once(folder: Path, write: Callable[[Path], None]) -> None:
    """Unless the folder exists, have `write` fill a draft that then becomes it."""
    if folder.exists():
        return
    try:
        with atomic_write(folder) as draft:
            draft.mkdir()
            write(draft)
    except OSError:
        if not folder.exists():  # or else another process was quicker
            raise


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while a reader, or a virus scanner, has either file open."""
    for seconds in WAITS_S if sys.platform == "win32" else ():
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(seconds)
    try:
        draft.replace(target)
    except PermissionError as error:
        cause = f"{error.strerror}. If another program has it open, close that and try again"
        raise PermissionError(error.errno, cause, str(target)) from None


@contextmanager
def whole_file(target: Path) -> Iterator[BinaryIO]:
    with atomic_write(target) as draft, draft.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def write_whole(target: Path, content: bytes) -> None:
    with whole_file(target) as file:
        file.write(content)


def link_or_write(target: Path, content: bytes, twin: Path | None) -> None:
    """A hard link to `twin` if that has the same content, and the file system allows one."""
    with suppress(OSError):
        if twin and twin.read_bytes() == content:
            target.hardlink_to(twin)
            return
    target.write_bytes(content)


def copy_linked(source: Path, target: Path) -> None:
    """Copy a folder, preserving the hard links between its files."""
    copies: dict[int, Path] = {}
    for path in filter(Path.is_file, source.rglob("*")):
        copy, inode = target / path.relative_to(source), path.stat().st_ino
        with atomic_write(copy) as draft:
            link_or_write(draft, path.read_bytes(), copies.get(inode))
        copies[inode] = copy


def is_intact(table_file: Path) -> bool:
    """Whether a content-addressed file exists and still matches the hash in its name."""
    try:
        return file_digest(table_file).startswith(table_file.stem)
    except FileNotFoundError:
        return False


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def size(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())
