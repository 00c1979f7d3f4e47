"""A warehouse on S3-compatible storage, of which each machine keeps a copy to read from.

tables/ASSET/PARTITION/HASH.parquet    never rewritten, and sent before what points to them
current/ASSET/PARTITION                the pointer
snapshots/ID.tar.gz, history/
"""

import hashlib
import json
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from veracity_assets.errors import VeracityError
from veracity_assets.store.files import atomic_write, is_intact, write_whole
from veracity_assets.store.formats import FORMAT_FILE, POINTER, WAREHOUSE_FORMAT, refuse_newer

PACKED = ".tar.gz"


class Bucket:
    """Its address and keys are boto3's own: `AWS_ENDPOINT_URL`, `AWS_ACCESS_KEY_ID` and so on."""

    def __init__(self, url: str, copy: Path) -> None:
        self._url, self._copy = url, copy
        self._name, _, prefix = url.removeprefix("s3://").strip("/").partition("/")
        self._prefix = prefix and f"{prefix}/"

    def sync(self) -> None:
        """Where both have a thing the bucket's holds, since every write goes there at once."""
        with self._reaching():
            theirs = self._listed(FORMAT_FILE, "snapshots/", "history/", "current/")
            if FORMAT_FILE in theirs:
                refuse_newer(
                    Path(self._url), json.loads(self._read(FORMAT_FILE))["format"], WAREHOUSE_FORMAT
                )
            for key, tag in theirs.items():
                self._fetch(key, tag)
        own = [FORMAT_FILE, "snapshots/[0-9a-f]*", "history/*.json", "history/tags/[!.]*"]
        for path in (
            x for pattern in (*own, f"tables/*/*/{POINTER}") for x in self._copy.glob(pattern)
        ):
            if self._key(path) not in theirs:
                self.send(path)

    def send(self, path: Path) -> None:
        """A file of the copy; a pointer with its tables; or a snapshot's folder."""
        with self._reaching(), TemporaryDirectory() as scratch:
            key = self._key(path)
            if path.is_dir():
                with tarfile.open(packed := Path(scratch) / "snapshot", "w:gz") as archive:
                    archive.add(path, ".")
                path = packed
            tables = _tables(path, path.read_bytes()) if path.name == POINTER else []
            if not all(map(is_intact, tables)):
                return  # it has lost a file, so it is built again and sent then
            for file, name in [*((x, self._key(x)) for x in tables), (path, key)]:
                self._client.upload_file(str(file), self._name, self._prefix + name)

    def _fetch(self, key: str, tag: str) -> None:
        kind, *place = key.split("/")
        if ".." in place or not all(place):
            return
        if kind == "snapshots":
            if not (folder := self._copy / key.removesuffix(PACKED)).exists():
                body = self._client.get_object(Bucket=self._name, Key=self._prefix + key)["Body"]
                with (
                    atomic_write(folder) as draft,
                    tarfile.open(fileobj=body, mode="r|gz") as archive,
                ):
                    archive.extractall(draft, filter="data")
            return
        path = (
            self._copy.joinpath("tables", *place, POINTER)
            if kind == "current"
            else self._copy / key
        )
        content = path.read_bytes() if path.exists() else b""
        if is_other := hashlib.md5(content, usedforsecurity=False).hexdigest() != tag:
            content = self._read(key)
        for table in _tables(path, content) if kind == "current" else ():
            if not is_intact(table):
                with atomic_write(table) as draft:
                    self._client.download_file(
                        self._name, self._prefix + self._key(table), str(draft)
                    )
        if is_other:
            write_whole(path, content)

    def _key(self, path: Path) -> str:
        own = path.relative_to(self._copy)
        if own.name == POINTER:
            return "/".join(["current", *own.parts[1:-1]])
        return own.as_posix() + PACKED * (own.parts[0] == "snapshots")

    def _listed(self, *prefixes: str) -> dict[str, str]:
        """Each key, with the hash that the storage has of its content."""
        pages = self._client.get_paginator("list_objects_v2")
        return {
            one["Key"].removeprefix(self._prefix): one["ETag"].strip('"')
            for prefix in prefixes
            for page in pages.paginate(Bucket=self._name, Prefix=self._prefix + prefix)
            for one in page.get("Contents", ())
        }

    def _read(self, key: str) -> bytes:
        return bytes(
            self._client.get_object(Bucket=self._name, Key=self._prefix + key)["Body"].read()
        )

    @cached_property
    def _client(self) -> Any:
        import boto3

        return boto3.Session().client("s3")  # the default session keeps the first keys that it saw

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        from boto3.exceptions import Boto3Error
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            yield
        except (Boto3Error, BotoCoreError, ClientError) as error:
            raise VeracityError(f"The warehouse at {self._url}: {error}") from None


def _tables(pointer: Path, content: bytes) -> list[Path]:
    return [pointer.with_name(f"{name}.parquet") for name in json.loads(content)["hashes"].values()]
