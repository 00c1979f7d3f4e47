"""`rubric/grounding.toml`: the sets of thresholds that turn a unit's scores into a verdict."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.hashing import digest
from veracity_assets.project.dials import Share
from veracity_assets.project.settings import Name
from veracity_assets.project.validation import Strict, read_toml, validate

MODES = ("nli", "regression")


class Thresholds(Strict):
    nli_pass_min: Share = 0.5
    nli_fail_below: Share = 0.05
    regression_pass_min: Share = 0.5
    regression_fail_below: Share = 0.05
    contradiction_max: Share = 0.4
    scatter_weight: Annotated[float, Field(ge=0, le=20)] = 7.0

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

    @classmethod
    def read(cls, path: Path, name: str | None) -> Self:
        stated = read_toml(GroundingFile, path)
        if (name := name or stated.default) not in stated.sets:
            raise VeracityError(f"{path}: there is no [sets.{name}]. {suggest(name, stated.sets)}")
        values = stated.sets[name].model_dump(exclude={"fitted_on"})
        return cls(name=name, dials=Thresholds(**values))

    @property
    def id(self) -> str:
        """Names these exact values, even when a set was edited without a new name."""
        return f"{self.name}@{digest(self.dials.model_dump())[:8]}"

    def override(self, values: Mapping[str, object], source: str) -> Self:
        dials = validate(Thresholds, self.dials.model_dump() | dict(values), source)
        return self.model_copy(update={"dials": dials})
