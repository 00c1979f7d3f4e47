"""The call cache in Postgres, where several machines share it."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg2
from psycopg2.extras import execute_batch

from veracity_assets.errors import VeracityError
from veracity_assets.progress import stderr
from veracity_assets.project.cluster import url_in
from veracity_assets.store.call_cache import CallCache
from veracity_assets.store.formats import CACHE_FORMAT, refuse_newer

CREATE = f"""
CREATE SCHEMA veracity;
CREATE TABLE format AS SELECT {CACHE_FORMAT} AS version;
CREATE TABLE answers (key text PRIMARY KEY, reply bytea NOT NULL);
CREATE TABLE kept (key text PRIMARY KEY, reply bytea NOT NULL);
CREATE TABLE ledger (
    call_id bigserial PRIMARY KEY,
    called_at text DEFAULT to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS'),
    dataset text, stage text, claim_id text, call text, prompt_version text, judge text, model text,
    input_tokens bigint, output_tokens bigint, cost_usd float8, latency_ms float8,
    status text, error text, key text
);
"""


def postgres_url(variable: str, driver: str = "") -> str:
    """SQLAlchemy wants the driver in the scheme, and psycopg2 wants none."""
    return re.sub(r"^postgres(?:ql)?(?:\+\w+)?:", f"postgresql{driver}:", url_in(variable))


class PostgresCache(CallCache):
    """On first use it imports the SQLite cache at `path`, if there is one."""

    def __init__(self, path: Path, variable: str) -> None:
        self._variable = variable
        super().__init__(path)

    def check(self) -> None:
        self._read("SELECT count(*) FROM answers")

    def _read(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        with self._transaction() as cursor:
            cursor.execute(query.replace("?", "%s"), values)
            return list(cursor)

    def _write(self, *statements: tuple[str, Sequence[Sequence[object]]]) -> None:
        with self._transaction() as cursor:
            for statement, rows in statements:
                execute_batch(cursor, statement.replace("?", "%s"), rows)

    @contextmanager
    def _transaction(self) -> Iterator[Any]:
        try:
            with self._open() as connection, connection.cursor() as cursor:
                yield cursor
        except psycopg2.Error as error:
            self.close()
            is_the_url = isinstance(error, psycopg2.ProgrammingError) and not error.pgcode
            cause = "not a Postgres URL" if is_the_url else str(error).strip().partition("\n")[0]
            raise VeracityError(f"The call cache at {self._variable}: {cause}") from None

    def _open(self) -> Any:
        if not self._connection:
            self._connection = psycopg2.connect(postgres_url(self._variable), connect_timeout=20)
            with self._connection, self._connection.cursor() as cursor:
                cursor.execute("SET search_path TO veracity")
                cursor.execute("SELECT pg_advisory_xact_lock(hashtext('veracity'))")
                cursor.execute("SELECT FROM pg_namespace WHERE nspname = 'veracity'")
                if not cursor.rowcount:
                    cursor.execute(CREATE)
                    self._import_sqlite(cursor)
                cursor.execute("SELECT version FROM format")
                refuse_newer(Path(self._variable), cursor.fetchone()[0], CACHE_FORMAT)
        return self._connection

    def _import_sqlite(self, cursor: Any) -> None:
        if not self.path.exists():
            return
        stderr.print(f"Copying {self.path} to Postgres.")
        CallCache(self.path).close()  # raises if it is damaged or of a newer format
        with closing(sqlite3.connect(self.path)) as old:
            for table in ("answers", "kept", "ledger"):
                rows = old.execute(f"SELECT * FROM {table}")
                marks = ",".join(["%s"] * len(rows.description))
                execute_batch(cursor, f"INSERT INTO {table} VALUES ({marks})", rows)
        cursor.execute("SELECT setval('ledger_call_id_seq', max(call_id)) FROM ledger")
