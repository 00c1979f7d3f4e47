"""Reading TOML into models, with errors that name the file, the key and the nearest valid key."""

import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from veracity_assets.errors import VeracityError, suggest

Share = Annotated[float, Field(ge=0, le=1)]


class Strict(BaseModel):
    """A frozen model that refuses keys it does not know."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {suggest(key, cls.model_fields)}")
        return values


Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], values: object, source: str | Path) -> Model:
    """Build `model` from `values`; `source` says where the user wrote them."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(str(part) for part in problem["loc"] if str(part)[:1] != "[")
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "missing":
            cause = "this key is required"
        elif problem["type"] != "value_error":
            cause = f"{cause[0].lower()}{cause[1:]}, not {problem['input']!r:.80}"
        raise VeracityError(": ".join(filter(None, [str(source), key, cause]))) from None


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise VeracityError(f"{path}: not UTF-8 text. Save it as UTF-8.") from None


def parse_toml(text: str, source: str | Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise VeracityError(f"{source}: not valid TOML: {error}") from None


def read_toml(model: type[Model], path: Path) -> Model:
    return validate(model, parse_toml(read_text(path), path), path)


def as_toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
