"""The input of the trust rules for one claim: its leaves, their sources, and the votes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from veracity_assets.jobs.verify.scoring.bands import AGAINST, FOR, INSUFFICIENT
from veracity_assets.models.vendors import Voter
from veracity_assets.project.ladder import Ladder
from veracity_assets.search.copies import components


@dataclass(frozen=True)
class Source:
    """An item with the judges' consensus on it. The `provenance` table explains most fields."""

    item_id: str
    cluster_id: str
    side: int
    mass: float
    source_type: str
    status: str
    published: date | None
    origin: str
    origin_type: str
    origin_status: str | None
    origin_published: date | None
    loops: bool
    credits: bool
    printed_by: list[str]
    printed_on: list[str | None]
    echoes: list[str]
    gives_orders: bool
    tier: int
    """The worst of its type's, its origin's and the reliability table's."""
    listed_as: str | None
    """Its institution, if the reliability table lowers it."""


@dataclass(frozen=True)
class Leaf:
    leaf_id: str
    p: float
    verdict: str
    sources: list[Source]

    def on(self, side: int) -> list[Source]:
        return [source for source in self.sources if source.side == side]

    def mass(self, side: int) -> float:
        return sum(source.mass for source in self.on(side))

    def independent(self, side: int) -> list[list[Source]]:
        """The sources on one side, joined where they share a cluster or an origin."""
        by_id = {source.item_id: source for source in self.on(side)}
        links = [(name, key) for name, x in by_id.items() for key in (x.cluster_id, x.origin)]
        return [[by_id[name] for name in group] for group in components(by_id, links)]

    def leaves(self) -> Iterator["Leaf"]:
        yield self

    def deciding(self, side: int) -> Iterator["Leaf"]:
        yield self

    @property
    def standing(self) -> float:
        return 0.5 if self.verdict == INSUFFICIENT else self.p


@dataclass(frozen=True)
class Branch:
    op: str
    children: list["Leaf | Branch"]

    def leaves(self) -> Iterator[Leaf]:
        for child in self.children:
            yield from child.leaves()

    def deciding(self, side: int) -> Iterator[Leaf]:
        """The leaves that decide a side: all of a true AND or false OR, or else the strongest."""
        takes_all = (self.op == "and") == (side > 0)
        strongest = max(self.children, key=lambda child: side * child.standing)
        for child in self.children if takes_all else [strongest]:
            yield from child.deciding(side)

    @property
    def standing(self) -> float:
        return (min if self.op == "and" else max)(child.standing for child in self.children)


class Vote(NamedTuple):
    judge: str
    vote: str
    confidence: float | None
    model: str
    vendor: str


class Finding(NamedTuple):
    """Why a flag or a signal is raised, and the items that raised it."""

    detail: str
    items: tuple[str, ...] = ()


@dataclass(frozen=True)
class Case:
    claim: dict[str, Any]
    """Its row of `triage`."""
    p: float | None
    verdict: str
    tree: Leaf | Branch | None
    votes: list[Vote]
    voters: dict[str, Voter]
    ladder: Ladder
    examined: dict[str, Finding | None] = field(default_factory=dict)
    """The signals that a chat judge was asked about. None where it found nothing."""
    vanished: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        return str(self.claim["claim_id"])

    @property
    def side(self) -> int:
        """1 for supported or -1 for refuted, however narrowly."""
        return -1 if self.p is not None and self.p < 0.5 else 1

    @property
    def is_committed(self) -> bool:
        return self.verdict in FOR + AGAINST

    @cached_property
    def leaves(self) -> list[Leaf]:
        return list(self.tree.leaves()) if self.tree else []

    @cached_property
    def deciding(self) -> list[Leaf]:
        return list(self.tree.deciding(self.side)) if self.tree else []

    @cached_property
    def sources(self) -> list[Source]:
        return [source for leaf in self.leaves for source in leaf.sources]

    @cached_property
    def sided(self) -> list[Source]:
        return [source for source in self.sources if source.side]
