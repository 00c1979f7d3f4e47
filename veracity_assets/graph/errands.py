"""What a worker is told with a run, so that it builds just what the sender would have."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from veracity_assets.errors import VeracityError
from veracity_assets.graph.bench import Bench, tasks
from veracity_assets.graph.builder import Builder
from veracity_assets.graph.step import Task
from veracity_assets.graph.steps import TABLE_NAMES
from veracity_assets.hashing import digest
from veracity_assets.project.lock import Lock
from veracity_assets.project.project import Project
from veracity_assets.project.validation import Strict

ERRAND = "veracity/errand"


class Errand(Strict):
    lock: Lock
    partition: str
    inputs: dict[str, str]
    """For each step, a hash of the settings and files that it reads."""

    @classmethod
    def of(cls, bench: Bench, run: Sequence[Task]) -> "Errand":
        inputs = {task.step.name: _inputs(bench, task) for task in run}
        return cls(lock=bench.project.lock, partition=run[0].partition.key, inputs=inputs)

    @contextmanager
    def taken_on(self, root: Path) -> Iterator[Builder]:
        """A worker's copy of the warehouse is its own, so it may share a folder with the sender."""
        project = Project(root, Project.load(root).settings, self.lock)
        project.warehouse /= "worker"
        bench = Bench.of(project)
        with bench.warehouse.writing(), closing(bench.cache):
            for task in tasks(project, project.settings.datasets):
                wanted = task.partition.key == self.partition and self.inputs.get(task.step.name)
                if wanted and wanted != _inputs(bench, task):
                    raise VeracityError(
                        f"{socket.gethostname()}:{root} has other settings or files for "
                        f"{task.step.name} [{self.partition}]. Give every worker the same project."
                    )
            yield Builder(bench)


def _inputs(bench: Bench, task: Task) -> str:
    return digest({k: v for k, v in bench.fingerprint(task).items() if k not in TABLE_NAMES})[:8]
