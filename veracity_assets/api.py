"""Veracity inside an application. Nothing here needs a project, or imports Dagster."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Literal

from veracity_assets.ground.result import Grounding


def ground_text(
    text: str,
    source: str | Sequence[str],
    *,
    kind: Literal["sentence", "claim", "thesis", "summary"] = "sentence",
    project: str | PathLike[str] | None = None,
    judges: Sequence[str] = ("local",),
    threshold_set: str | None = None,
) -> Grounding:
    """Check generated text against the source that it was written from.

    A `source` of several parts is joined by blank lines, and offsets are into the result. A
    `project` lends its judges, prompts, threshold sets and call cache.

    Raises `VeracityError` for bad input or settings. A call that fails raises nothing: its unit
    does not pass, and `unanswered` says why.
    """
    from veracity_assets.graph import one_text
    from veracity_assets.project.project import Project

    parts = [source] if isinstance(source, str) else list(source)
    if not all(isinstance(part, str) for part in (text, *parts)):
        raise TypeError("`text` is a string, and `source` a string or a sequence of strings.")
    loaded = None if project is None else Project.load(Path(project))
    return one_text.ground(
        text, parts, kind, loaded, {"judges": judges, "threshold_set": threshold_set}
    )
