"""Running a native parser in a process of its own, which a hostile file can only stop.

The process is kept for the next file. Only Linux limits its memory.
"""

import atexit
import faulthandler
import math
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import IO, Any, TypeVar, cast

T = TypeVar("T")
LOCK = threading.Lock()  # web pages are fetched and read in threads


class Stopped(Exception):
    """The process passed a limit, or crashed."""


def isolated(function: Callable[..., T], *arguments: Any, memory: int, seconds: int) -> T:
    """Call a module's function within `memory` bytes and `seconds` of CPU time."""
    with LOCK:
        process = _process()
        try:
            pickle.dump((function, arguments, memory, seconds), cast(IO[bytes], process.stdin))
            cast(IO[bytes], process.stdin).flush()
            result = pickle.load(cast(IO[bytes], process.stdout))
        except BaseException as error:  # after Ctrl-C too, its next reply would be this one
            _process.cache_clear()
            _stop(process)
            if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise Stopped from None
            raise
    if isinstance(result, Exception):
        raise Stopped if isinstance(result, MemoryError) else result
    return cast(T, result)


@cache
def _process() -> subprocess.Popen[bytes]:
    code = f"import sys; sys.path = sys.argv[1:]; from {__name__} import serve; serve()"
    pipe, command = subprocess.PIPE, [sys.executable, "-c", code, *sys.path]
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    atexit.register(_stop, process)
    return process


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError, ValueError):
        process.communicate()


def serve() -> None:
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        function, arguments, memory, seconds = pickle.load(sys.stdin.buffer)
        _limit(memory, seconds)
        try:
            result = function(*arguments)
        except Exception as error:
            result = error
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(result, sys.stdout.buffer)
        sys.stdout.flush()


def _limit(memory: int, seconds: int) -> None:
    if sys.platform == "win32":  # it has no limit on CPU time, so this one is by the clock
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        import resource

        until = math.ceil(time.process_time()) + seconds
        limits = {resource.RLIMIT_DATA: memory, resource.RLIMIT_CPU: until}
        for kind, most in (limits | {resource.RLIMIT_CORE: 0}).items():
            with suppress(ValueError):  # the user's own limit is lower
                resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))
