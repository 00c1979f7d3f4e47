"""Veracity inside an application. Only `dagster_definitions` imports Dagster."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.ground.result import Grounding

if TYPE_CHECKING:
    import dagster
    import polars

READING_INPUTS = ("corpus", "claims", "extracted_claims", "texts", "pieces")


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


def query(sql: str, *parameters: object, project: str | PathLike[str]) -> "polars.DataFrame":
    """Query a project's views, as `veracity sql` does. Each `?` takes one of `parameters`."""
    import duckdb

    from veracity_assets.graph.publishing import queryable
    from veracity_assets.project.project import Project
    from veracity_assets.report.published import Published

    try:
        return Published(queryable(Project.load(Path(project)))).query(sql, *parameters)
    except duckdb.Error as error:
        raise VeracityError(f"The query failed. {error}") from None


def dagster_definitions(
    project: str | PathLike[str],
    *,
    prefix: str | None = None,
    after: Mapping[str, Sequence[Any]] | None = None,
) -> "dagster.Definitions":
    """A project's assets, checks and sensors, for `Definitions.merge`.

    `prefix` goes before each asset's key. `after` names, for an asset that reads the project's
    files (`corpus`, `claims`, `extracted_claims`, `texts` or `pieces`), the assets that write them.
    """
    from veracity_assets.graph.orchestration.assets import Naming
    from veracity_assets.graph.orchestration.definitions import build_definitions
    from veracity_assets.project.project import Project

    for name in set(after or ()) - set(READING_INPUTS):
        raise VeracityError(f"after: '{name}' reads no input. {suggest(name, READING_INPUTS)}")
    return build_definitions(Project.load(Path(project)), Naming(prefix, after or {}))
