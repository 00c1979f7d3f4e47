"""Importing large packages without the garbage collector, for which they leave nothing."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

MANY_MODULES = 100


@contextmanager
def without_collection() -> Iterator[None]:
    """If many modules are imported, no later collection looks at their objects either."""
    was_enabled, before = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) - before > MANY_MODULES:
            gc.freeze()
        if was_enabled:
            gc.enable()
