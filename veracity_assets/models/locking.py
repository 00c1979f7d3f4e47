"""Adding to a project's lock whatever the package and the hardware would pick now."""

from collections.abc import Iterable

from veracity_assets.models import hardware, registry
from veracity_assets.models.judges.local import LocalJudgeSettings
from veracity_assets.project import shipped
from veracity_assets.project.lock import LOCK_FILE, Lock
from veracity_assets.project.project import Project
from veracity_assets.project.settings import SearchSettings
from veracity_assets.store.files import write_whole


def completed(project: Project, datasets: Iterable[str]) -> Lock:
    """What the lock has already stays."""
    lock, usual = project.lock, dict(SearchSettings()) | dict(LocalJudgeSettings())
    keys = ("embedding_model", "reranker", "model", "directness_model", "similarity_model")
    models = {key: usual[key] for key in keys}
    used = registry.needed(project, datasets)
    revisions = {x.name: x.revision for x in used if x.revision and x.is_from_the_hub}
    runtime = lock.runtime or hardware.best_runtime()
    return Lock(
        format=lock.format,
        runtime=runtime,
        dtype=lock.dtype or hardware.best_dtype(runtime),
        prompts=shipped.newest_prompts() | lock.prompts,
        rubrics=shipped.newest_rubrics() | lock.rubrics,
        models=models | lock.models,
        revisions=revisions | lock.revisions,
    )


def write_lock(project: Project, datasets: Iterable[str]) -> None:
    if (lock := completed(project, datasets)) != project.lock:
        write_whole(project.root / LOCK_FILE, lock.as_toml().encode())
        project.lock = lock
