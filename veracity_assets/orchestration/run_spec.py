"""What a worker is told with a run, so that it builds just what the sender would have."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from veracity_assets.engine.builder import Builder
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.graph import all_tables, tasks
from veracity_assets.engine.step import Task
from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest
from veracity_assets.project.lock import Lock
from veracity_assets.project.project import Project
from veracity_assets.project.validation import Strict

RUN_SPEC = "veracity/run_spec"


class RunSpec(Strict):
    lock: Lock
    partition: str
    inputs: dict[str, str]
    """For each step, a hash of the settings and files that it reads."""

    @classmethod
    def of(cls, execution: ExecutionContext, run: Sequence[Task]) -> "RunSpec":
        inputs = {task.step.name: _inputs(execution, task) for task in run}
        return cls(lock=execution.project.lock, partition=run[0].partition.key, inputs=inputs)

    @contextmanager
    def taken_on(self, root: Path) -> Iterator[Builder]:
        """A worker's copy of the warehouse is its own, so it may share a folder with the sender."""
        project = Project(root, Project.load(root).settings, self.lock)
        project.warehouse /= "worker"
        execution = ExecutionContext.of(project)
        with execution.warehouse.writing(), closing(execution.cache):
            for task in tasks(project, project.settings.datasets):
                wanted = task.partition.key == self.partition and self.inputs.get(task.step.name)
                if wanted and wanted != _inputs(execution, task):
                    raise VeracityError(
                        f"{socket.gethostname()}:{root} has other settings or files for "
                        f"{task.step.name} [{self.partition}]. Give every worker the same project."
                    )
            yield Builder(execution)


def _inputs(execution: ExecutionContext, task: Task) -> str:
    return digest({k: v for k, v in execution.fingerprint(task).items() if k not in all_tables()})[
        :8
    ]
