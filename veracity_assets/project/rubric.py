"""Rubric files: `locked.toml`, and the profiles that change some of its values."""

from collections.abc import Mapping
from typing import TypeVar

from pydantic import Field

from veracity_assets.project.dials import (
    ClusteringDials,
    Dials,
    GatheringDials,
    MappingDials,
    ScoringDials,
    TrustDials,
)
from veracity_assets.project.validation import Strict, validate

Group = TypeVar("Group", bound=Strict)


class RubricFile(Strict):
    version: str = "1.2.0"
    fitted_on: str | None = None
    scoring: ScoringDials = Field(default_factory=ScoringDials)
    clustering: ClusteringDials = Field(default_factory=ClusteringDials)
    mapping: MappingDials = Field(default_factory=MappingDials)
    trust: TrustDials = Field(default_factory=TrustDials)
    gathering: GatheringDials = Field(default_factory=GatheringDials)

    @property
    def groups(self) -> dict[str, Strict]:
        return {table: own for table, own in self if isinstance(own, Strict)}

    def stated(self) -> dict[str, object]:
        """The dials that this file sets."""
        stated = (group.model_dump(exclude_unset=True) for group in self.groups.values())
        return {name: value for group in stated for name, value in group.items()}


class Rubric(Strict):
    """The dials in force for a dataset, and where they came from."""

    name: str
    version: str
    dials: Dials
    overridden: tuple[str, ...] = ()

    def group(self, group: type[Group]) -> Group:
        return group(**{name: getattr(self.dials, name) for name in group.model_fields})

    def override(self, values: Mapping[str, object], source: str) -> "Rubric":
        return Rubric(
            name=self.name,
            version=self.version,
            dials=validate(Dials, self.dials.model_dump() | dict(values), source),
            overridden=tuple(sorted({*self.overridden, *values})),
        )

    @property
    def is_locked(self) -> bool:
        """Whether every dial has the value that the package locks it at."""
        return self.dials == Dials()
