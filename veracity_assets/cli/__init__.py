"""The `veracity` command. Each module here parses arguments and prints; the work is elsewhere."""

import atexit
import errno
import gc
import io
import os
import sqlite3
import sys
from collections.abc import Sequence

from veracity_assets.cli.app import build_app
from veracity_assets.cli.output import BAD_INPUT, printable
from veracity_assets.errors import VeracityError
from veracity_assets.importing import without_collection
from veracity_assets.progress import stderr

OBJECTS_BETWEEN_COLLECTIONS = 50_000
DISK_FULL = (
    "The disk is full{where}. What was built and paid for is kept. "
    "Free some space (`veracity gc` may help), and run again."
)


def main(arguments: Sequence[str] | None = None) -> None:
    """Without `arguments`, this is the whole of the process."""
    if arguments is None:
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # there is no need to look for garbage at exit
        _use_utf8_on_windows()
        arguments = sys.argv[1:]
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        with without_collection():
            app = build_app(arguments)
        app(arguments, prog_name="veracity")
    except Exception as error:
        if (message := explain_failure(error)) is None:
            raise
        stderr.print(f"Error: {printable(message)}", style="red")
        sys.exit(BAD_INPUT)


def _use_utf8_on_windows() -> None:
    """There, a pipe or a file has a code page, which lacks most characters."""
    for stream in (sys.stdin, sys.stdout, sys.stderr) if sys.platform == "win32" else ():
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def explain_failure(error: BaseException) -> str | None:
    """A message for the user, or None for a fault that deserves its traceback."""
    import duckdb

    if isinstance(error, VeracityError):
        return str(error)
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return DISK_FULL.format(where=f" at {error.filename}" if error.filename else "")
        if error.filename:
            return f"{error.filename}: {error.strerror}."
    if type(error) is sqlite3.DatabaseError:
        return f"A database in the warehouse is damaged ({error}). `veracity doctor` names it."
    if isinstance(
        error, sqlite3.OperationalError | duckdb.OperationalError | duckdb.FatalException
    ):
        if any(sign in str(error) for sign in ("disk is full", "No space left")):
            return DISK_FULL.format(where="")
        return f"The warehouse cannot be read or written: {error}. Is the disk full or read-only?"
    # Dagster and SQLAlchemy wrap what their storage raised.
    return explain_failure(error.__cause__) if error.__cause__ else None
