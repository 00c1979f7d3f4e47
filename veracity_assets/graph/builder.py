"""Building partitions into the warehouse."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager

from veracity_assets.errors import VeracityError
from veracity_assets.graph.bench import Bench
from veracity_assets.graph.planner import first_stale
from veracity_assets.graph.publishing import publish
from veracity_assets.graph.reasons import why_stale
from veracity_assets.graph.step import Task
from veracity_assets.models.calls import Tally


class Builder:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.built: dict[Task, Tally] = {}
        self.tally = Tally()
        self._current: set[Task] = set()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Readers go on seeing the old tables until all that was asked for is built."""
        with self.bench.warehouse.writing(), closing(self.bench.cache):
            yield
            publish(self.bench)

    def build(self, task: Task, selected: Collection[str] = ()) -> Tally | None:
        """Recompute the task if it is stale, and say what that asked. None if it was not.

        `selected` names the steps of its run. Dagster does not order two of them if one between
        them was left out, so those that this task rests on are built first.
        """
        self._require_upstream(task, selected)
        if task not in self.built and why_stale(self.bench, task):
            output = self.bench.compute(task)
            self.bench.cache.keep()
            self.bench.warehouse.write(*task.place, output.tables, output.record)
            self.note(task, output.tally)
        return self.built.get(task)

    def note(self, task: Task, tally: Tally) -> None:
        """That the task was built, here or by a worker."""
        self.built[task] = tally
        self.tally.add(tally)

    def _require_upstream(self, task: Task, selected: Collection[str]) -> None:
        for up in self.bench.upstream(task):
            if up not in self._current:
                self._require_upstream(up, selected)
                if up.step.name in selected and up.partition.key == task.partition.key:
                    self.build(up)
                if stale := first_stale(self.bench, [up]):
                    raise VeracityError(
                        f"{up.step.name} [{up.partition.key}] is not up to date: {stale[1]}. "
                        "Materialize it first, or select it together with what follows it."
                    )
                self._current.add(up)
