"""Who is asking, by their token, and how often they may submit."""

import getpass
import math
import os
import re
import time
from collections import defaultdict, deque
from threading import Lock
from typing import NamedTuple

from veracity_assets.errors import VeracityError
from veracity_assets.hashing import text_digest
from veracity_assets.project.serving import ServeSettings

TOKEN = re.compile(r"[!-~]{16,500}")


class Person(NamedTuple):
    name: str
    is_reviewer: bool


class People:
    """Without tokens, whoever reaches the server is the person who started it."""

    def __init__(self, settings: ServeSettings, owner: str | None = None) -> None:
        self._by_hash: dict[str, Person] = {}
        for role in ("readers", "reviewers"):
            for name, variable in getattr(settings, role).items():
                self._add(Person(name, role == "reviewers"), variable, f"serve.{role}.{name}")
        self.have_tokens = bool(self._by_hash)
        self._owner = None if self.have_tokens else Person(owner or getpass.getuser(), True)

    def find(self, token: str | None) -> Person | None:
        """Hashes are compared, so the time taken says nothing of a token."""
        is_a_token = token and TOKEN.fullmatch(token)
        return self._by_hash.get(text_digest(token or "") if is_a_token else "", self._owner)

    def _add(self, person: Person, variable: str, key: str) -> None:
        if not TOKEN.fullmatch(token := os.environ.get(variable, "").strip()):
            raise VeracityError(
                f"veracity.toml: {key}: set {variable} to a token of 16 or more ASCII characters, "
                "such as the output of `openssl rand -hex 24`."
            )
        if self._by_hash.setdefault(text_digest(token), person) is not person:
            raise VeracityError(f"veracity.toml: {key}: {variable} is someone else's token too.")


class RateLimit:
    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._times: dict[Person, deque[float]] = defaultdict(lambda: deque(maxlen=per_minute))
        self._lock = Lock()

    def seconds_to_wait(self, person: Person) -> int:
        """0 counts the request, and lets it through."""
        with self._lock:
            now, times = time.monotonic(), self._times[person]
            if len(times) == self._per_minute and (left := times[0] + 60 - now) > 0:
                return math.ceil(left)
            times.append(now)
            return 0
