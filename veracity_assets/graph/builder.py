"""Building partitions into the warehouse."""

from collections.abc import Iterator
from contextlib import contextmanager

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
        self.built: list[Task] = []
        self.tally = Tally()
        self._current: set[Task] = set()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Readers go on seeing the old tables until all that was asked for is built."""
        with self.bench.warehouse.writing():
            yield
            publish(self.bench)

    def build(self, task: Task) -> Tally | None:
        """Recompute the task if it is stale, and say what that asked. None if it was not."""
        self._require_upstream(task)
        if not why_stale(self.bench, task):
            return None
        output = self.bench.compute(task)
        self.bench.warehouse.write(*task.place, output.tables, output.record)
        self.built.append(task)
        self.tally.add(output.tally)
        return output.tally

    def _require_upstream(self, task: Task) -> None:
        for up in self.bench.upstream(task):
            if up not in self._current:
                self._require_upstream(up)
                if stale := first_stale(self.bench, [up]):
                    raise VeracityError(
                        f"{up.step.name} [{up.partition.key}] is not up to date: {stale[1]}. "
                        "Materialize it first, or select it together with what follows it."
                    )
                self._current.add(up)
