"""Every answer a model has given, and the ledger of judges' calls, in SQLite.

An answer is filed under a hash of its request; the request itself is not stored.
"""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import polars as pl

from veracity_assets.errors import VeracityError
from veracity_assets.project.project import Project
from veracity_assets.store.batches import batched
from veracity_assets.store.formats import CACHE_FORMAT, refuse_newer
from veracity_assets.store.schema import DATASET, FLOAT, INTEGER, TEXT, TIMESTAMP, Column, Table
from veracity_assets.store.warehouse import Warehouse

if TYPE_CHECKING:
    from veracity_assets.store.database import Database

MODEL_CALLS = Table(
    "model_calls",
    "One row per request sent to a judge, retries included. A cached answer adds none.",
    key=("call_id",),
    public=True,
    columns=(
        DATASET,
        Column("call_id", INTEGER, "Increases in the order that calls were recorded."),
        Column("called_at", TIMESTAMP, "When the answer came, in UTC."),
        Column("stage", TEXT, "The asset that made the call."),
        Column("claim_id", TEXT, "The claim or article that first needed it; others may share it."),
        Column("call", TEXT, "The question asked, such as `direction`."),
        Column("prompt_version", TEXT, "The prompt file, such as `direction_v2`."),
        Column("judge", TEXT, "The judge's name."),
        Column("model", TEXT, "The model that answered."),
        Column("input_tokens", INTEGER, "The number of tokens in the request.", nullable=True),
        Column("output_tokens", INTEGER, "The number of tokens in the reply.", nullable=True),
        Column(
            "cost_usd", FLOAT, "The cost at the judge's prices. Null if it has none.", nullable=True
        ),
        Column("latency_ms", FLOAT, "The call's duration, or its share of a batch's."),
        Column("status", TEXT, "Whether it was answered.", among=("ok", "failed")),
        Column("error", TEXT, "Why it failed.", nullable=True),
    ),
)

CREATE = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, reply BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS kept (key TEXT PRIMARY KEY, reply BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS ledger (
    call_id INTEGER PRIMARY KEY,
    called_at TEXT DEFAULT (strftime('%Y-%m-%dT%H:%M:%f', 'now')),
    dataset TEXT, stage TEXT, claim_id TEXT, call TEXT, prompt_version TEXT, judge TEXT, model TEXT,
    input_tokens INTEGER, output_tokens INTEGER, cost_usd REAL, latency_ms REAL,
    status TEXT, error TEXT, key TEXT
);
PRAGMA user_version = {CACHE_FORMAT};
COMMIT;
"""
ADD_ANSWERS = "INSERT INTO answers VALUES (?, ?) ON CONFLICT DO NOTHING"
ADD_KEPT = "INSERT INTO kept VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET reply = excluded.reply"
KEYS_PER_QUERY = 500


class CallCache:
    """The cache file is created on the first write, never by a read.

    The queries here are valid in both SQLite and Postgres.
    """

    database: "Database | None" = None
    """Set where several machines share the cache."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.to_keep: dict[str, bytes] = {}
        """Search results that `keep` writes once a step is built. A plan must write nothing."""
        self._connection: Any = None
        self._read("SELECT 1")  # so that one that cannot be used says so at once

    @staticmethod
    def of(project: Project) -> "CallCache":
        path = Warehouse.of(project).call_cache
        if not (variable := project.settings.cluster.postgres_url_env):
            return CallCache(path)
        from veracity_assets.store.postgres import PostgresCache

        return PostgresCache(path, variable)

    def get(
        self, keys: Sequence[str], table: Literal["answers", "kept"] = "answers"
    ) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for some in batched(keys, KEYS_PER_QUERY):
            rows = self._read(f"SELECT key, reply FROM {table} WHERE key IN ({_marks(some)})", some)
            found |= {key: bytes(reply) for key, reply in rows}
        return found

    def put(self, answers: Mapping[str, bytes], calls: Sequence[Mapping[str, Any]] = ()) -> None:
        """Store answers and their ledger rows in one transaction."""
        insert = "INSERT INTO ledger ({}) VALUES ({})"
        rows = ((insert.format(",".join(call), _marks(call)), [[*call.values()]]) for call in calls)
        self._write((ADD_ANSWERS, sorted(answers.items())), *rows)

    def keep(self) -> None:
        if self.to_keep:
            self._write((ADD_KEPT, sorted(self.to_keep.items())))
            self.to_keep.clear()

    def spent_today(self, judge: str) -> tuple[int, float]:
        """A judge's calls and dollars since midnight UTC."""
        query = "SELECT count(*), sum(cost_usd) FROM ledger WHERE called_at >= ? AND judge = ?"
        today = datetime.now(UTC).date().isoformat()
        [(calls, usd)] = self._read(query, [today, judge]) or [(0, None)]
        return calls, usd or 0.0

    def ledger_end(self) -> tuple[Any, ...]:
        """The ledger's row count and latest time, which change whenever it does."""
        return next(iter(self._read("SELECT count(*), max(called_at) FROM ledger")), (0, None))

    def mean_output_tokens(self, judge: str, model: str) -> dict[str, float]:
        """By call, over the latest that this judge's model answered."""
        query = """
            SELECT call, avg(output_tokens) FROM (
                SELECT call, output_tokens FROM ledger
                WHERE judge = ? AND model = ? AND output_tokens IS NOT NULL
                ORDER BY call_id DESC LIMIT 10000
            ) AS latest GROUP BY call
        """
        return {call: float(mean) for call, mean in self._read(query, [judge, model])}

    def ledger(self) -> pl.DataFrame:
        rows = self._read(f"SELECT {','.join(MODEL_CALLS.names)} FROM ledger")
        schema = MODEL_CALLS.schema | {"called_at": TEXT}
        return pl.DataFrame(rows, schema=schema, orient="row").with_columns(
            pl.col("called_at").str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit="us")
        )

    def check(self) -> None:
        """Read every page, and raise if one is damaged."""
        for (found,) in self._read("PRAGMA integrity_check(1)"):
            if found != "ok":
                raise self.damaged(" ".join(found.split()))

    def damaged(self, cause: object) -> VeracityError:
        return VeracityError(
            f"{self.path} is damaged ({cause}). Restore it from a backup, "
            "or delete it to ask every model again."
        )

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _read(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        if not self._connection and not self.path.exists():
            return []
        with self._undamaged():
            return list(self._open().execute(query, values))

    def _write(self, *statements: tuple[str, Sequence[Sequence[object]]]) -> None:
        """Execute each statement with its rows of values, all in one transaction."""
        with self._undamaged(), self._open() as transaction:
            for statement, rows in statements:
                transaction.executemany(statement, rows)

    @contextmanager
    def _undamaged(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
                raise self.damaged(error) from None
            raise

    def _open(self) -> Any:
        if self._connection:
            return self._connection
        self.path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(self.path, timeout=60)
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        refuse_newer(self.path, version, CACHE_FORMAT)
        if not version:  # a new file
            connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(CREATE)
        connection.execute("PRAGMA synchronous = NORMAL")
        self._connection = connection
        return connection


def _marks(values: Sized) -> str:
    return ",".join("?" * len(values))
