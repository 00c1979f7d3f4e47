"""Every answer a model has given, and the ledger of judges' calls, in SQLite.

An answer is filed under a hash of its request; the request itself is not stored.
"""

import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import polars as pl

from veracity_assets.errors import VeracityError
from veracity_assets.store.formats import CACHE_FORMAT, refuse_newer
from veracity_assets.store.schema import DATASET, FLOAT, INTEGER, TEXT, TIMESTAMP, Column, Table

MODEL_CALLS = Table(
    "model_calls",
    "One row per call that reached a judge. An answer from the cache adds none.",
    key=("call_id",),
    public=True,
    columns=(
        DATASET,
        Column("call_id", INTEGER, "Rises in the order that calls were recorded."),
        Column("called_at", TIMESTAMP, "When the answer came, in UTC."),
        Column("stage", TEXT, "The asset that asked."),
        Column("claim_id", TEXT, "The claim or article that first needed it; others may share it."),
        Column("call", TEXT, "The question asked, such as `direction`."),
        Column("prompt_version", TEXT, "The prompt file, such as `direction_v2`."),
        Column("judge", TEXT, "The judge's name."),
        Column("model", TEXT, "The model that answered."),
        Column("input_tokens", INTEGER, "Tokens read.", nullable=True),
        Column("output_tokens", INTEGER, "Tokens written.", nullable=True),
        Column("cost_usd", FLOAT, "At the judge's prices; null without them.", nullable=True),
        Column("latency_ms", FLOAT, "Its time, or its share of a batch's."),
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
KEYS_PER_QUERY = 500


class CallCache:
    """Reading a cache that does not exist yet finds nothing, and creates nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.to_keep: dict[str, bytes] = {}
        """What searches found. It waits for a step to be built, since a plan writes nothing."""
        self._connection: sqlite3.Connection | None = None
        if path.exists():
            self._open()

    def get(
        self, keys: Sequence[str], table: Literal["answers", "kept"] = "answers"
    ) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for start in range(0, len(keys), KEYS_PER_QUERY):
            some = keys[start : start + KEYS_PER_QUERY]
            marks = ",".join("?" * len(some))
            found.update(self._read(f"SELECT key, reply FROM {table} WHERE key IN ({marks})", some))
        return found

    def put(self, answers: Mapping[str, bytes], calls: Sequence[Mapping[str, Any]] = ()) -> None:
        """Keep answers and the ledger rows of their calls, all or none."""
        with self._open() as transaction:
            transaction.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", answers.items())
            for call in calls:
                marks = ",".join("?" * len(call))
                transaction.execute(
                    f"INSERT INTO ledger ({','.join(call)}) VALUES ({marks})", list(call.values())
                )

    def keep(self) -> None:
        if self.to_keep:
            with self._open() as transaction:
                transaction.executemany("REPLACE INTO kept VALUES (?, ?)", self.to_keep.items())
            self.to_keep.clear()

    def spent_today(self, judge: str) -> tuple[int, float]:
        """A judge's calls and dollars since midnight UTC."""
        today = "SELECT count(*), total(cost_usd) FROM ledger WHERE called_at >= date('now')"
        [(calls, usd)] = self._read(f"{today} AND judge = ?", [judge]) or [(0, 0.0)]
        return calls, usd

    def ledger_end(self) -> tuple[Any, ...]:
        """The id and time of the last call, which tell one state of the ledger from another."""
        last = self._read("SELECT call_id, called_at FROM ledger ORDER BY call_id DESC LIMIT 1")
        return last[0] if last else ()

    def ledger(self) -> pl.DataFrame:
        rows = self._read(f"SELECT {','.join(MODEL_CALLS.names)} FROM ledger")
        schema = MODEL_CALLS.schema | {"called_at": TEXT}
        return pl.DataFrame(rows, schema=schema, orient="row").with_columns(
            pl.col("called_at").str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit="us")
        )

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _read(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        if not self._connection and not self.path.exists():
            return []
        return self._open().execute(query, values).fetchall()

    def _open(self) -> sqlite3.Connection:
        if self._connection:
            return self._connection
        self.path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(self.path, timeout=60)
        try:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError as error:
            raise VeracityError(
                f"{self.path} is damaged ({error}). Restore it from a backup, "
                "or delete it to ask every model again."
            ) from None
        refuse_newer(self.path, version, CACHE_FORMAT)
        if version < CACHE_FORMAT:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(CREATE)
        connection.execute("PRAGMA synchronous = NORMAL")
        self._connection = connection
        return connection
