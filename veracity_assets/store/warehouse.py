"""Tables as immutable Parquet files, named by their content, behind one pointer per partition.

Replacing a Parquet file in place gives concurrent DuckDB readers wrong rows without an error.
So a file is never rewritten: a build adds files, then swaps the small record that names them.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

import polars as pl
from filelock import FileLock, Timeout

from veracity_assets.errors import VeracityError
from veracity_assets.progress import stderr
from veracity_assets.project.cluster import ClusterSettings
from veracity_assets.project.project import Project
from veracity_assets.store.bucket import Bucket
from veracity_assets.store.content import Content
from veracity_assets.store.files import (
    atomic_write,
    copy_linked,
    is_intact,
    remove,
    whole_file,
    write_whole,
)
from veracity_assets.store.formats import (
    FORMAT_FILE,
    POINTER,
    TAKEDOWNS,
    WAREHOUSE_FORMAT,
    refuse_newer,
)
from veracity_assets.store.locks import Locks

RECORDS = ("calls.sqlite", "snapshots", "history")
PENDING_BATCHES = "batches.sqlite"


@lru_cache(maxsize=10_000)
def _joined(folder: Path, *names: str) -> Path:
    """A plan asks for each path many times, and making one takes longer than reading its file."""
    return folder.joinpath(*names)


@dataclass(frozen=True)
class Record:
    """What one partition of an asset holds, and what it was built from."""

    fingerprint: dict[str, str]
    hashes: dict[str, str]
    """The content hash of each of its tables."""
    unanswered: int = 0
    """Calls that failed while it was built, which the next run asks again."""


class Warehouse:
    """`records` holds what cannot be rebuilt for free: the answers, snapshots and their history."""

    def __init__(
        self, root: Path, records: Path | None = None, cluster: ClusterSettings | None = None
    ) -> None:
        cluster = cluster or ClusterSettings()
        self.root, self.records = root, records or root
        self.bucket = Bucket(cluster.warehouse, root) if cluster.warehouse else None
        self.locks = Locks(cluster)
        self.writers = 0
        """How many `writing` blocks are open."""
        self.takedowns = root / TAKEDOWNS
        self.tables = root / "tables"
        self.call_cache, self.snapshots, self.history = (self.records / name for name in RECORDS)
        self.indexes = root / "indexes"
        self.catalog = root / "veracity.duckdb"
        self.dagster_home = root / "dagster"
        self.publication = root / "published.json"
        self.publishing = FileLock(root / ".publishing.lock", thread_local=False)
        """Held briefly, to swap the catalog or delete its files. It does not wait for a run."""
        self._format = root / FORMAT_FILE
        self._lock = FileLock(root / ".lock", thread_local=False)
        refuse_newer(root, self.format, WAREHOUSE_FORMAT)

    @property
    def format(self) -> int:
        try:
            return int(json.loads(self._format.read_bytes())["format"])
        except FileNotFoundError:
            return WAREHOUSE_FORMAT
        except (ValueError, KeyError, TypeError):
            raise VeracityError(f"{self._format} is damaged: it states no format.") from None

    def write_format(self) -> None:
        write_whole(self._format, json.dumps({"format": WAREHOUSE_FORMAT}).encode())
        self.share(self._format)

    @classmethod
    def of(cls, project: Project) -> "Warehouse":
        """Records that have yet to be moved to `[storage] records` are read where they are."""
        root, records = project.warehouse, project.records
        is_unmoved = (root / RECORDS[0]).exists() and not (records / RECORDS[0]).exists()
        return cls(root, root if is_unmoved else records, project.settings.cluster)

    def move_records(self, target: Path) -> None:
        """The cache goes last, since its place says where the records are."""
        with self.locked():
            for folder in (self.snapshots, self.history):
                if folder.exists():
                    copy_linked(folder, target / folder.name)
            if (pending := self.records / PENDING_BATCHES).exists():
                write_whole(target / PENDING_BATCHES, pending.read_bytes())
            with (
                atomic_write(target / self.call_cache.name) as draft,
                closing(sqlite3.connect(self.call_cache)) as old,
                closing(sqlite3.connect(draft)) as new,
            ):
                old.backup(new)
            for path in [self.snapshots, self.history, *self.root.glob(f"{self.call_cache.name}*")]:
                remove(path)
            remove(pending)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only writer. The system frees the lock if the process dies."""
        self.root.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            stderr.print("Another run is writing to this warehouse. Waiting for it to finish.")
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the lock, with all that other machines have built."""
        with self.locked():
            if self.bucket and not self.writers:
                self.bucket.sync()
            if not self._format.exists():
                self.write_format()
            self.writers += 1
            try:
                yield
            finally:
                self.writers -= 1

    def share(self, path: Path) -> None:
        """Call this on each pointer, snapshot and file of the history that is written."""
        if self.bucket:
            self.locks.confirm()
            self.bucket.send(path)

    def is_being_written(self) -> bool:
        if not self._format.exists():
            return False
        try:
            with self._lock.acquire(blocking=False):
                return False
        except Timeout:
            return True

    def folder(self, asset: str, partition: str) -> Path:
        return _joined(self.tables, asset, partition)

    def file(self, asset: str, partition: str, content_hash: str) -> Path:
        return _joined(self.tables, asset, partition, f"{content_hash}.parquet")

    def files(self, asset: str, partition: str, record: Record) -> dict[str, Path]:
        return {table: self.file(asset, partition, h) for table, h in record.hashes.items()}

    def pointer(self, asset: str, partition: str) -> Record | None:
        """What the partition's pointer says, whatever has become of its files."""
        try:
            path = _joined(self.tables, asset, partition, POINTER)
            return Record(**json.loads(path.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def record(self, asset: str, partition: str) -> Record | None:
        """None if it must be built: it never was, or one of its files is missing or damaged."""
        record = self.pointer(asset, partition)
        is_whole = record and all(map(is_intact, self.files(asset, partition, record).values()))
        return record if is_whole else None

    def read(self, asset: str, partition: str, content_hash: str) -> pl.DataFrame:
        return pl.read_parquet(self.file(asset, partition, content_hash), glob=False)

    def scan(self, asset: str, partition: str, content_hash: str) -> pl.LazyFrame:
        return pl.scan_parquet(self.file(asset, partition, content_hash), glob=False)

    def add(self, asset: str, partition: str, content: Content) -> Path:
        """Store a table's file, without pointing to it."""
        if not is_intact(path := self.file(asset, partition, content.hash)):
            with whole_file(path) as file:
                content.copy_to(file)
        return path

    def write(
        self, asset: str, partition: str, tables: Mapping[str, Content], record: Record
    ) -> None:
        for content in tables.values():
            self.add(asset, partition, content)
        pointer = self.folder(asset, partition) / POINTER
        write_whole(pointer, json.dumps(asdict(record)).encode())
        self.share(pointer)
