"""Writing fitted dials into a project's `rubric/`."""

import json
from itertools import count
from pathlib import Path

from veracity_assets.project.dials import Dials
from veracity_assets.project.project import Project
from veracity_assets.project.thresholds import GroundingFile, StatedSet, Thresholds
from veracity_assets.project.validation import read_text, read_toml


def write_profile(project: Project, name: str, dials: Dials, fitted_on: str) -> Path:
    """Only what differs from `locked.toml`. Another file of that name stays: this gets a number."""
    locked = project.rubric_file("locked")
    lines = [f"version = {_toml(locked.version)}", f"fitted_on = {_toml(fitted_on)}"]
    for table, group in locked.groups.items():
        if own := [key for key, usual in group if getattr(dials, key) != usual]:
            lines += ["", f"[{table}]", *(f"{key} = {_toml(getattr(dials, key))}" for key in own)]
    text = "\n".join([*lines, ""])
    paths = (project.root / "rubric" / f"{name}{f'_{n}' * (n > 1)}.toml" for n in count(1))
    path = next(path for path in paths if not path.exists() or path.read_text("utf-8") == text)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def add_threshold_set(project: Project, dataset: str, dials: Thresholds, fitted_on: str) -> str:
    """Add a set to the project's own file, and return its name. No set is ever replaced."""
    read_from = project.grounding_file(dataset)
    sets = read_toml(GroundingFile, read_from).sets
    new = StatedSet(**dict(dials), fitted_on=fitted_on)
    names = (f"{dataset[:50]}_tuned_v{n}" for n in count(1))
    name = next(name for name in names if sets.get(name, new) == new)
    if name not in sets:
        lines = [f"[sets.{name}]", *(f"{key} = {_toml(value)}" for key, value in new)]
        path = project.root / "rubric" / read_from.name
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join([read_text(read_from).rstrip(), "", *lines, ""]), "utf-8")
    return name


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
