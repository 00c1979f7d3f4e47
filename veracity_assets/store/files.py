"""Writing so that a reader, or a crash, finds the old content or the new and nothing between."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

UNFINISHED = ".unfinished-"


@contextmanager
def aside(target: Path) -> Iterator[Path]:
    """Yield a path at which to build a file or folder, then move that to `target`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{UNFINISHED}{uuid.uuid4().hex}")
    try:
        yield draft
        draft.replace(target)
    finally:
        remove(draft)


def write_whole(target: Path, content: bytes) -> None:
    with aside(target) as draft, draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def size(path: Path) -> int:
    return sum(one.stat().st_size for one in [path, *path.rglob("*")] if one.is_file())
