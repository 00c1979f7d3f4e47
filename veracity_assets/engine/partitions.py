"""Partitions: a collection, a dataset, or one shard of a dataset. Never a single claim."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from veracity_assets.project.project import Project

Scope = Literal["collection", "dataset", "shard"]


@dataclass(frozen=True)
class Partition:
    scope: Scope
    owner: str
    """The collection's or the dataset's name."""
    shard: int = 0
    shards: int = 1

    @property
    def key(self) -> str:
        return self.owner if self.shards == 1 else f"{self.owner}.{self.shard + 1}-of-{self.shards}"


def partitions(project: Project, scope: Scope, datasets: Iterable[str]) -> list[Partition]:
    """The partitions of one scope that these datasets need."""
    settings = {name: project.dataset(name) for name in datasets}
    if scope == "collection":
        used = {name for dataset in settings.values() for name in dataset.collections}
        return [Partition(scope, name) for name in sorted(used)]
    counts = {name: x.shards if scope == "shard" else 1 for name, x in settings.items()}
    return [Partition(scope, name, at, n) for name, n in counts.items() for at in range(n)]


def feeding(project: Project, partition: Partition, scope: Scope) -> list[Partition]:
    """The partitions of an upstream step, of the given scope, that `partition` reads."""
    if scope == partition.scope:
        return [partition]
    return partitions(project, scope, [partition.owner])
