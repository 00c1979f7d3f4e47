"""Rubric files: `locked.toml`, and the profiles that change some of its values."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import TypeVar

from pydantic import Field

from veracity_assets.jobs.verify.dials import (
    QUICK,
    ClusteringDials,
    Dials,
    GatheringDials,
    MappingDials,
    ScoringDials,
    TrustDials,
)
from veracity_assets.jobs.verify.settings import VerifySettings
from veracity_assets.project.project import Project
from veracity_assets.project.validation import Strict, as_toml, read_toml, validate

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
        return {table: group for table, group in self if isinstance(group, Strict)}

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


def rubric_of(project: Project, dataset: str) -> Rubric:
    return project.remembered(_read_rubric, dataset)


def rubric_file(project: Project, name: str) -> RubricFile:
    return read_toml(RubricFile, project.rubric_path(name))


def write_profile(project: Project, name: str, dials: Dials, fitted_on: str) -> Path:
    """Only what differs from `locked.toml`. Another file of that name stays: this gets a number."""
    locked = rubric_file(project, "locked")
    lines = [f"version = {as_toml(locked.version)}", f"fitted_on = {as_toml(fitted_on)}"]
    for table, group in locked.groups.items():
        if changed := [key for key, usual in group if getattr(dials, key) != usual]:
            lines += ["", f"[{table}]"]
            lines += [f"{key} = {as_toml(getattr(dials, key))}" for key in changed]
    text = "\n".join([*lines, ""])
    paths = (project.root / "rubric" / f"{name}{f'_{n}' * (n > 1)}.toml" for n in count(1))
    path = next(path for path in paths if not path.exists() or path.read_text("utf-8") == text)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def _read_rubric(project: Project, name: str) -> Rubric:
    """`locked.toml`, then the dataset's profile, its depth, and its own `dials`."""
    dataset = project.dataset(name, VerifySettings)
    locked, profile = rubric_file(project, "locked"), rubric_file(project, dataset.rubric)
    preset = QUICK if dataset.depth == "quick" else {}
    dials = Dials.model_validate(locked.stated() | profile.stated() | preset)
    rubric = Rubric(name=dataset.rubric, version=profile.version, dials=dials)
    return rubric.override(dataset.dials, project.dials_source(name))
