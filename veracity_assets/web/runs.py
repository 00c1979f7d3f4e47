"""The queue of Dagster runs that apply decisions and submissions, one at a time."""

import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Condition, Thread
from typing import Literal, Protocol

from veracity_assets.errors import VeracityError
from veracity_assets.orchestration.running import catch_up
from veracity_assets.progress import stderr
from veracity_assets.project.project import Project

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

RunState = Literal["done", "queued", "running", "waiting", "failed"]


class Published(Protocol):
    """A dataset's results. There is a new one whenever any run has published."""

    snapshot_id: str


class Runs:
    """All that arrives for a dataset before its run starts shares that run."""

    def __init__(self, work: Callable[[str], RunState], latest: Callable[[str], Published]) -> None:
        self._work, self._latest = work, latest
        self._left: dict[str, Published | None] = {}
        self._queued: list[str] = []
        self._states: dict[str, RunState] = {}
        self._changed = Condition()
        Thread(target=self._serve, daemon=True).start()

    def ask_for(self, dataset: str) -> None:
        with self._changed:
            self._queued += [dataset] * (dataset not in self._queued)
            self._changed.notify()

    def state(self, dataset: str) -> RunState:
        """`waiting` and `failed` end when another run, such as `veracity run`, does the work."""
        with self._changed:
            if dataset in self._queued:
                return "queued"
            state, left = self._states.get(dataset, "done"), self._left.get(dataset)
        if state not in ("waiting", "failed") or (now := self._published(dataset)) in (None, left):
            return state
        if left and now and now.snapshot_id != left.snapshot_id:
            return "done"
        if state == "waiting":  # the edits may have run and changed nothing
            self.ask_for(dataset)
            return "queued"
        return state

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queued)
                self._states[dataset := self._queued.pop(0)] = "running"
            state = self._work(dataset)
            self._left[dataset] = None if state == "done" else self._published(dataset)
            self._states[dataset] = state

    def _published(self, dataset: str) -> Published | None:
        try:
            return self._latest(dataset)
        except Exception:  # a page reports it, and the queue outlives it
            return None


def run_once(root: Path, dataset: str) -> RunState:
    """Causes go to the server's log, since they may name files or quote what is withheld."""
    try:
        if not (builder := catch_up(Project.load(root), dataset)):
            stderr.print(f"'{dataset}' has other edits waiting, for `veracity run {dataset}`.")
            return "waiting"
        causes = list(builder.tally.unanswered)
    except VeracityError as error:
        causes = [str(error)]
    except Exception:  # the queue outlives any one run
        causes = [traceback.format_exc()]
    for cause in causes:
        stderr.print(f"The run of '{dataset}' did not finish its work. {cause}")
    return "failed" if causes else "done"


class Worker:
    """A process of its own, so that pages stay quick and the models stay loaded between runs."""

    def __init__(self, root: Path) -> None:
        self._root, self._is_stopped = root, False
        self._pipe: Connection | None = None
        self._process: BaseProcess | None = None

    def __call__(self, dataset: str) -> RunState:
        if self._is_stopped:
            return "failed"
        try:
            self._pipe = self._pipe or self._start()
            self._pipe.send(dataset)
            state: RunState = self._pipe.recv()
        except (EOFError, OSError):
            self._pipe, state = None, "failed"
        return state

    def stop(self) -> None:
        """A run that is killed loses nothing, and the next server takes it up."""
        self._is_stopped = True
        if self._process:
            self._process.kill()

    def _start(self) -> Connection:
        spawn = multiprocessing.get_context("spawn")
        ours, theirs = spawn.Pipe()
        (process := spawn.Process(target=_answer, args=(self._root, theirs), daemon=True)).start()
        self._process = process
        theirs.close()
        return ours


def _answer(root: Path, pipe: Connection) -> None:
    if sys.platform == "win32":  # either way, Ctrl-C reaches only the server
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.setsid()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(run_once(root, pipe.recv()))
