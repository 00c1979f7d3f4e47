"""The prompts and rubrics in the package, including every version shipped earlier."""

import tomllib
from functools import cache
from pathlib import Path

from veracity_assets.hashing import text_digest
from veracity_assets.project.jobs import MODULES, folder_of
from veracity_assets.project.validation import read_text

SHIPPED = Path(__file__).parents[1] / "shipped"


def homes() -> list[Path]:
    """The folders that may have `prompts/`, `rubric/` and `earlier/`: the shared one, and jobs'."""
    return [SHIPPED, *map(folder_of, MODULES)]


def files(folder: str) -> dict[str, Path]:
    """The shipped files in `prompts` or `rubric`, by file name."""
    return {path.name: path for home in homes() for path in sorted((home / folder).glob("*.*"))}


def file(folder: str, name: str) -> Path:
    """The path of a shipped file. If there is none, the returned path does not exist."""
    paths = [home / folder / name for home in homes()]
    return next(filter(Path.exists, paths), paths[0])


def newest_prompts() -> dict[str, str]:
    """The newest prompt version for each call, such as `{"direction": "direction_v2"}`."""
    versions = (path.stem.rpartition("_v") for path in files("prompts").values())
    oldest_first = sorted(versions, key=lambda version: (version[0], int(version[2])))
    return {call: f"{call}_v{n}" for call, _, n in oldest_first}


def newest_rubrics() -> dict[str, str]:
    return {path.stem: _stamp(read_text(path)) for path in files("rubric").values()}


def rubric(name: str, stamp: str | None) -> Path:
    """The newest, or the version with this stamp."""
    newest = file("rubric", f"{name}.toml")
    if stamp is None or (newest.exists() and _stamp(read_text(newest)) == stamp):
        return newest
    return file(f"earlier/{stamp}", newest.name)


@cache
def _stamp(text: str) -> str:
    version = tomllib.loads(text.partition("\n[")[0]).get("version")  # it is above any table
    return "@".join(filter(None, [version, text_digest(text)[:8]]))
