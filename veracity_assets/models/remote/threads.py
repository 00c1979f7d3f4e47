"""Working on several requests at once."""

from collections.abc import Callable, Iterator
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")


def concurrently(
    work: Callable[[int], Result],
    count: int,
    limit: int,
    admit: Callable[[int], bool] | None = None,
) -> Iterator[list[Result]]:
    """Do `work` on 0, 1, 2... with at most `limit` under way, yielding results as they come.

    What `admit` refuses is offered again after each yield, and ends the work once nothing is under
    way. The threads are daemons, unlike an executor's, so Ctrl-C does not wait for a slow server.
    """
    waiting: SimpleQueue[int | None] = SimpleQueue()
    done: SimpleQueue[Result | Exception] = SimpleQueue()

    def serve() -> None:
        while (index := waiting.get()) is not None:
            try:
                done.put(work(index))
            except Exception as error:  # raised again in the caller's thread
                done.put(error)

    threads = [Thread(target=serve, daemon=True) for _ in range(min(limit, count))]
    for thread in threads:
        thread.start()
    started = finished = 0
    try:
        while True:
            while started < min(count, finished + limit) and (not admit or admit(started)):
                waiting.put(started)
                started += 1
            if started == finished:
                return
            outcomes = [done.get(), *(done.get() for _ in range(done.qsize()))]
            finished += len(outcomes)
            yield [outcome for outcome in outcomes if not isinstance(outcome, Exception)]
            for outcome in outcomes:
                if isinstance(outcome, Exception):
                    raise outcome
    finally:
        for _ in threads:
            waiting.put(None)
