"""The prompts and rubrics in the package. It keeps every version that it has ever shipped."""

import tomllib
from functools import cache
from pathlib import Path

from veracity_assets.hashing import text_digest
from veracity_assets.project.validation import read_text

SHIPPED = Path(__file__).parents[1] / "shipped"


def file(folder: str, name: str) -> Path:
    return SHIPPED / folder / name


def newest_prompts() -> dict[str, str]:
    """By call."""
    versions = (path.stem.rpartition("_v") for path in (SHIPPED / "prompts").glob("*.md"))
    return {
        call: f"{call}_v{n}" for call, _, n in sorted(versions, key=lambda x: (x[0], int(x[2])))
    }


def newest_rubrics() -> dict[str, str]:
    return {path.stem: _stamp(read_text(path)) for path in sorted(SHIPPED.glob("rubric/*.toml"))}


def rubric(name: str, stamp: str | None) -> Path:
    """The newest, or the version with this stamp."""
    newest = file("rubric", f"{name}.toml")
    if stamp is None or (newest.exists() and _stamp(read_text(newest)) == stamp):
        return newest
    return file(f"earlier/{stamp}", newest.name)


@cache
def _stamp(text: str) -> str:
    return "@".join(filter(None, [tomllib.loads(text).get("version"), text_digest(text)[:8]]))
