"""`rubric/grounding.toml`: the sets of thresholds that turn a unit's scores into a verdict."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Self

from pydantic import model_validator

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.hashing import digest
from veracity_assets.jobs.ground.settings import GroundSettings, Serving
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Name
from veracity_assets.project.validation import (
    Share,
    Strict,
    as_toml,
    read_text,
    read_toml,
    validate,
)

MODES = ("nli", "regression")


class Thresholds(Strict):
    nli_pass_min: Share = 0.5
    nli_fail_below: Share = 0.05
    regression_pass_min: Share = 0.5
    regression_fail_below: Share = 0.05
    contradiction_max: Share = 0.4

    @model_validator(mode="before")
    @classmethod
    def _as_stored(cls, values: object) -> object:
        """The rubrics and snapshots of version 0.1.0 also have a `scatter_weight`."""
        if not isinstance(values, dict):
            return values
        return {name: value for name, value in values.items() if name != "scatter_weight"}

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        for mode in MODES:
            if getattr(self, f"{mode}_fail_below") > getattr(self, f"{mode}_pass_min"):
                raise ValueError(f"{mode}_fail_below cannot be over {mode}_pass_min")
        return self


class StatedSet(Thresholds):
    fitted_on: str | None = None


class GroundingFile(Strict):
    default: Name
    sets: dict[Name, StatedSet]


class ThresholdSet(Strict):
    name: str
    dials: Thresholds
    serve: Serving = "pruned"
    """The dataset's setting. No verdict depends on it."""

    @classmethod
    def read(cls, path: Path, name: str | None) -> Self:
        stated = read_toml(GroundingFile, path)
        if (name := name or stated.default) not in stated.sets:
            raise VeracityError(f"{path}: there is no [sets.{name}]. {suggest(name, stated.sets)}")
        values = stated.sets[name].model_dump(exclude={"fitted_on"})
        return cls(name=name, dials=Thresholds(**values))

    @property
    def id(self) -> str:
        """Identifies the exact values, even if a set was edited without being renamed."""
        return f"{self.name}@{digest(self.dials.model_dump())[:8]}"

    def override(self, values: Mapping[str, object], source: str) -> Self:
        dials = validate(Thresholds, self.dials.model_dump() | dict(values), source)
        return self.model_copy(update={"dials": dials})


def thresholds_of(project: Project, name: str) -> ThresholdSet:
    dataset = project.dataset(name, GroundSettings)
    stated = ThresholdSet.read(project.rubric_path(dataset.rubric), dataset.threshold_set)
    stated = stated.model_copy(update={"serve": dataset.serve})
    return stated.override(dataset.dials, project.dials_source(name))


def add_threshold_set(
    project: Project, dataset: str, dials: Thresholds, fitted_on: str
) -> tuple[str, Path]:
    """Append a new set to the project's rubric file, and return its name and the path."""
    read_from = project.rubric_path(project.dataset(dataset).rubric)
    sets = read_toml(GroundingFile, read_from).sets
    new = StatedSet(**dict(dials), fitted_on=fitted_on)
    names = (f"{dataset[:50]}_tuned_v{n}" for n in count(1))
    name = next(name for name in names if sets.get(name, new) == new)
    path = project.root / "rubric" / read_from.name
    if name not in sets:
        lines = [f"[sets.{name}]", *(f"{key} = {as_toml(value)}" for key, value in new)]
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join([read_text(read_from).rstrip(), "", *lines, ""]), "utf-8")
    return name, path
