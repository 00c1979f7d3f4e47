"""Telling what a user can mend from a fault in Veracity."""

import errno
import sqlite3

import duckdb

from veracity_assets.errors import VeracityError

DISK_FULL = (
    "The disk is full{where}. What was built and paid for is kept. "
    "Free some space (`veracity gc` may help), and run again."
)


def explain_failure(error: BaseException) -> str | None:
    """A message for the user, or None for a fault that deserves its traceback."""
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
