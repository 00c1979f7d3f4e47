"""The errors that users are meant to see."""

import difflib
from collections.abc import Iterable

LISTED = 30


class VeracityError(Exception):
    """Something the user can mend. The message names the file and the cause, and stands alone."""


class NotFound(VeracityError):
    """A name or an id that nothing has."""


class Conflict(VeracityError):
    """A decision that would replace one which its reviewer has not seen."""


def suggest(word: str, valid: Iterable[str]) -> str:
    """Point to the nearest valid word, or list them all when none is near."""
    choices = sorted(valid)
    if nearest := difflib.get_close_matches(word, choices, n=1, cutoff=0.5):
        return f"Did you mean '{nearest[0]}'?"
    listed = ", ".join(choices[:LISTED] + ["..."] * (len(choices) > LISTED))
    return f"Choose from: {listed}." if choices else "None is defined."
