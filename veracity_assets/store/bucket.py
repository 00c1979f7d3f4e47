"""A warehouse on S3-compatible storage. Each machine reads from its own local copy.

tables/ASSET/PARTITION/HASH.parquet    never rewritten, and uploaded before the pointer to them
current/ASSET/PARTITION                the pointer
snapshots/ID.tar.gz, history/
takedowns/COLLECTION/ID.jsonl          a purge, which every copy must repeat
"""

import hashlib
import io
import json
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from veracity_assets.errors import VeracityError
from veracity_assets.store.files import atomic_write, is_intact, whole_file, write_whole
from veracity_assets.store.formats import (
    FORMAT_FILE,
    POINTER,
    TAKEDOWNS,
    WAREHOUSE_FORMAT,
    refuse_newer,
)

if TYPE_CHECKING:
    from obstore.store import S3Store

PACKED = ".tar.gz"
SNAPSHOTS, POINTERS = "snapshots/[0-9a-f]*", f"tables/*/*/{POINTER}"
SHARED = (SNAPSHOTS, "history/*.json", "history/tags/[!.]*", POINTERS)


class Bucket:
    """The endpoint and keys come from `AWS_ENDPOINT_URL`, `AWS_ACCESS_KEY_ID` and so on."""

    def __init__(self, url: str, copy: Path) -> None:
        self._url, self._copy = url, copy

    def sync(self) -> None:
        """Download what is new or different in the bucket, and upload what it lacks."""
        keys = self.download()
        for pattern in (FORMAT_FILE, *SHARED):
            for path in self._copy.glob(pattern):
                if self._key(path) not in keys:
                    self.send(path)

    def download(self) -> set[str]:
        """Return the keys that the bucket has, other than those of tables."""
        with self._reporting_errors():
            etags = {
                item["path"]: str(item["e_tag"]).strip('"')
                for prefix in ("snapshots", "history", "current")
                for item in self._store.list(prefix).collect()
            }
            with suppress(FileNotFoundError):
                found = json.loads(self._read(FORMAT_FILE))["format"]
                refuse_newer(Path(self._url), found, WAREHOUSE_FORMAT)
                etags = {FORMAT_FILE: ""} | etags
            for key, etag in etags.items():
                self._fetch(key, etag)
        return set(etags)

    def overwrite(self) -> None:
        """Upload every snapshot and pointer, and delete the tables that no pointer names."""
        pointers = list(self._copy.glob(POINTERS))
        for path in (*self._copy.glob(SNAPSHOTS), *pointers):
            self.send(path)
        in_use = {self._key(x) for path in pointers for x in _tables(path, path.read_bytes())}
        with self._reporting_errors():
            for key in self._keys("tables") - in_use:
                self._store.delete(key)

    def add_takedown(self, name: str, content: bytes) -> None:
        with self._reporting_errors():
            self._store.put(f"{TAKEDOWNS}/{name}", content)

    def new_takedowns(self) -> dict[str, bytes]:
        """Those that the local copy lacks, by name."""
        with self._reporting_errors():
            keys = (key for key in self._keys(TAKEDOWNS) if not (self._copy / key).exists())
            return {key.partition("/")[2]: self._read(key) for key in keys}

    def send(self, path: Path) -> None:
        """Upload a file of the local copy, a pointer with its tables, or a snapshot's folder."""
        tables = _tables(path, path.read_bytes()) if path.name == POINTER else []
        if not all(map(is_intact, tables)):
            return  # a table is missing or damaged, so it will be rebuilt and uploaded then
        if (tables or path.is_dir()) and self.new_takedowns():
            raise VeracityError(
                "Another machine has purged a document since this command began, so nothing more "
                "was uploaded. Give the command again."
            )
        with self._reporting_errors():
            for file in (*tables, path):
                self._store.put(self._key(file), _packed(file) if file.is_dir() else file)

    def _fetch(self, key: str, etag: str) -> None:
        kind, *place = key.split("/")
        if ".." in place or not all(place) or {*key} & {"\\", ":"}:  # it would leave the folder
            return
        if kind == "snapshots":
            if not (folder := self._copy / key.removesuffix(PACKED)).exists():
                packed = io.BytesIO(self._read(key))
                with atomic_write(folder) as draft, tarfile.open(fileobj=packed) as archive:
                    archive.extractall(draft, filter="data")
            return
        is_pointer = kind == "current"
        path = self._copy.joinpath("tables", *place, POINTER) if is_pointer else self._copy / key
        local = path.read_bytes() if path.exists() else b""
        is_current = hashlib.md5(local, usedforsecurity=False).hexdigest() == etag
        content = local if is_current else self._read(key)
        for table in _tables(path, content) if is_pointer else ():
            if not is_intact(table):
                with whole_file(table) as file:
                    file.writelines(self._store.get(self._key(table)))
        if content != local:
            write_whole(path, content)

    def _key(self, path: Path) -> str:
        relative = path.relative_to(self._copy)
        if relative.name == POINTER:
            return "/".join(["current", *relative.parts[1:-1]])
        return relative.as_posix() + PACKED * (relative.parts[0] == "snapshots")

    def _keys(self, prefix: str) -> set[str]:
        return {item["path"] for item in self._store.list(prefix).collect()}

    def _read(self, key: str) -> bytes:
        return bytes(self._store.get(key).bytes())

    @cached_property
    def _store(self) -> "S3Store":
        from obstore.store import S3Store

        return S3Store.from_url(
            self._url.rstrip("/"),
            client_options={"allow_http": True, "timeout": "1h", "read_timeout": "60s"},
            retry_config={"max_retries": 4},
        )

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        from obstore.exceptions import BaseError

        try:
            yield
        except (BaseError, FileNotFoundError) as error:
            cause = str(error).partition("\n")[0]
            raise VeracityError(f"The warehouse at {self._url}: {cause}") from None


def _packed(folder: Path) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(folder, ".")
    return packed.getvalue()


def _tables(pointer: Path, content: bytes) -> list[Path]:
    return [pointer.with_name(f"{name}.parquet") for name in json.loads(content)["hashes"].values()]
