"""Veracity inside an application. Only `dagster_definitions` imports Dagster."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from veracity_assets.errors import VeracityError, suggest
from veracity_assets.jobs.ground.result import Grounding

if TYPE_CHECKING:
    import dagster
    import polars

READING_INPUTS = ("corpus", "claims", "extracted_claims", "texts", "pieces")


def ground_text(
    text: str,
    source: str | Mapping[str, Any] | Iterable[Any],
    *,
    kind: Literal["sentence", "claim", "thesis", "summary"] = "sentence",
    project: str | PathLike[str] | None = None,
    judges: Sequence[str] = ("local",),
    threshold_set: str | None = None,
) -> Grounding:
    """Check generated text against the source that it was written from.

    A `source` is one part or several, which are joined by blank lines; offsets are into the result.
    A part is a string, a chunk with a `text` or `page_content`, or a mapping that is read as JSON.
    A `project` lends its judges, prompts, threshold sets and call cache.

    Raises `VeracityError` for bad input or settings. A call that fails raises nothing: its unit
    does not pass, and `unanswered` says why.
    """
    from veracity_assets.jobs.ground import one_text
    from veracity_assets.project.project import Project

    if not isinstance(text, str):
        raise VeracityError(f"`text` must be a string, not {type(text).__name__}.")
    is_one = isinstance(source, str | bytes | Mapping) or _text_of(source) is not None
    parts = [*map(_part, source if isinstance(source, Iterable) and not is_one else [source])]
    loaded = None if project is None else Project.load(Path(project))
    is_a_record = isinstance(source, Mapping) and "page_content" not in source
    settings: dict[str, object] = {"judges": judges, "threshold_set": threshold_set}
    return one_text.ground(text, parts[0] if is_a_record else parts, kind, loaded, settings)


def _part(part: object) -> object:
    if isinstance(part, str | Mapping):
        return part if isinstance(part, str) else {str(k): v for k, v in part.items()}
    if (text := _text_of(part)) is None:
        raise VeracityError(
            "A part of `source` must be a string, a mapping, or an object with a `text` or "
            f"`page_content`, not {type(part).__name__}."
        )
    return text


def _text_of(chunk: object) -> str | None:
    from veracity_assets.jobs.ground.reading import CHUNK_TEXT

    return next((x for name in CHUNK_TEXT if isinstance(x := getattr(chunk, name, 0), str)), None)


def query(sql: str, *parameters: object, project: str | PathLike[str]) -> "polars.DataFrame":
    """Query a project's views, as `veracity sql` does. Each `?` takes one of `parameters`."""
    import duckdb

    from veracity_assets.engine.reports.published import Published
    from veracity_assets.engine.views import queryable
    from veracity_assets.project.project import Project

    try:
        return Published(queryable(Project.load(Path(project)))).undamaged().query(sql, *parameters)
    except duckdb.Error as error:
        raise VeracityError(f"The query failed. {error}") from None


def dagster_definitions(
    project: str | PathLike[str],
    *,
    prefix: str | None = None,
    after: Mapping[str, Sequence[Any]] | None = None,
) -> "dagster.Definitions":
    """A project's assets, checks, jobs and sensors, for `Definitions.merge`.

    `prefix` goes before each asset's key. `after` names, for an asset that reads the project's
    files (`corpus`, `claims`, `extracted_claims`, `texts` or `pieces`), the assets that write them.
    """
    from veracity_assets.orchestration.definitions import build_definitions
    from veracity_assets.orchestration.naming import Naming
    from veracity_assets.project.project import Project

    for name in set(after or ()) - set(READING_INPUTS):
        raise VeracityError(f"after: '{name}' reads no input. {suggest(name, READING_INPUTS)}")
    return build_definitions(Project.load(Path(project)), Naming(prefix, after or {}))
