"""Progress of long work on stderr: a bar in a terminal, an occasional line in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Protocol

from rich import progress as bars
from rich.console import Console

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

SECONDS_BETWEEN_LINES = 15


class Advance(Protocol):
    def __call__(self, amount: float, *, skipped: bool = False) -> None:
        """Work that is `skipped` was done before, and says nothing of the time that is left."""


@contextmanager
def progress(label: str, total: float) -> Iterator[Advance]:
    """Yield a function to call with each amount of work done."""
    display = bars.Progress(
        bars.TextColumn("  {task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        bars.TextColumn("left"),
        console=stderr,
        transient=True,
        disable=not stderr.is_terminal,
    )
    display.add_task(label, total=total)
    (task,) = display.tasks
    last_line = time.monotonic()

    def advance(amount: float, *, skipped: bool = False) -> None:
        nonlocal last_line
        if skipped:
            display.update(task.id, total=(task.total or 0) - amount)
            return
        display.advance(task.id, amount)
        if display.disable and time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
            pace = (task.elapsed or 0) / (task.completed or 1)
            left = timedelta(seconds=round(pace * (task.remaining or 0)))
            stderr.print(f"  {label}: {task.percentage:.0f}%, {left} left")
            last_line = time.monotonic()

    with display:
        yield advance
