"""Content hashes. Cache keys and snapshot ids rest on these, so their form never changes."""

import hashlib
import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path


def digest(value: object) -> str:
    """SHA-256 of a JSON value, written with sorted keys and no spaces."""
    return text_digest(json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False))


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def shard_of(name: str, shards: int) -> int:
    return int(text_digest(name)[:8], 16) % shards


def sampled(names: Iterable[str], size: int | None) -> set[str]:
    """Those with the lowest hashes, so a larger sample holds a smaller. All, without a size."""
    return set(
        sorted(set(names), key=lambda name: text_digest(f"sample {name}"))[:size] if size else names
    )


def file_digest(path: Path) -> str:
    """SHA-256 of a file. Sensors and the server ask often, so it is read again only if touched."""
    return _digest_of_version(path, *file_version(path))


def file_version(path: Path) -> tuple[int, ...]:
    """It changes whenever the file does. On Windows, `ctime` is only when it was created."""
    now = path.stat()
    return now.st_ino, now.st_size, now.st_ctime_ns, now.st_mtime_ns


@lru_cache(maxsize=100_000)
def _digest_of_version(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
