"""`veracity.lock`: pins the defaults chosen on the first run, such as models and prompts."""

import json
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field

from veracity_assets.errors import VeracityError
from veracity_assets.project.settings import Name
from veracity_assets.project.validation import Strict, parse_toml, read_text, validate

LOCK_FILE = "veracity.lock"
LOCK_FORMAT = 2
"""Format 2 added the runtime `onnx` and the dtype `int8`."""
HEADER = """\
# Written by `veracity run`. Commit it, and no upgrade and no other machine picks anything else.
# What veracity.toml states comes first. `veracity lock --upgrade` takes the package's newest."""

Version = Annotated[str, Field(pattern=r"^\w[\w.@-]*$")]


class Lock(Strict):
    format: int = LOCK_FORMAT
    runtime: Literal["onnx", "torch"] | None = None
    dtype: Literal["int8", "float32", "bfloat16"] | None = None
    prompts: dict[str, Name] = Field(default_factory=dict)
    rubrics: dict[str, Version] = Field(default_factory=dict)
    """The versions of the rubrics that the project takes from the package."""
    models: dict[str, str] = Field(default_factory=dict)
    """Default model names, keyed by the setting that would override each."""
    revisions: dict[str, Version] = Field(default_factory=dict)

    @classmethod
    def read(cls, root: Path) -> Self:
        path = root / LOCK_FILE
        stated = parse_toml(read_text(path), path) if path.exists() else {}
        if isinstance(version := stated.get("format"), int) and version > LOCK_FORMAT:
            raise VeracityError(f"{path} was written by a newer Veracity. Upgrade to open it.")
        return validate(cls, stated, path)

    def changes_to(self, other: "Lock") -> dict[str, tuple[str | None, str | None]]:
        old, new = self._picks(), other._picks()
        return {x: (old.get(x), new.get(x)) for x in old | new if old.get(x) != new.get(x)}

    def _picks(self) -> dict[str, str]:
        """The pinned values by dotted name, such as `prompts.direction`."""
        tables = {name: value for name, value in self if isinstance(value, dict)}
        inside = {f"{name}.{key}": x for name, table in tables.items() for key, x in table.items()}
        return {name: value for name, value in self if isinstance(value, str)} | inside

    def as_toml(self) -> str:
        lines = [HEADER]
        for name, value in self.model_dump(exclude_none=True).items():
            if isinstance(value, dict):
                keys = {k: k if k.isidentifier() else json.dumps(k) for k in sorted(value)}
                lines += ["", f"[{name}]", *(f"{keys[x]} = {json.dumps(value[x])}" for x in keys)]
            else:
                lines.append(f"{name} = {json.dumps(value)}")
        return "\n".join([*lines, ""])
