"""The registry of jobs. This is the one place outside a job's folder that names it."""

from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, cast

from veracity_assets.errors import VeracityError, suggest

if TYPE_CHECKING:
    from veracity_assets.engine.job import Job

MODULES = {
    "verify": "veracity_assets.jobs.verify.job",
    "ground": "veracity_assets.jobs.ground.job",
    "worksheet": "veracity_assets.jobs.worksheet.job",
    "policy": "veracity_assets.jobs.policy.job",
    "actions": "veracity_assets.jobs.actions.job",
}
"""The module that defines each job as `JOB`, by job name. It is imported on first use."""
DEFAULT = next(iter(MODULES))


def find_job(name: str) -> "Job":
    if name not in MODULES:
        raise VeracityError(f"there is no job '{name}'. {suggest(name, MODULES)}")
    return cast("Job", import_module(MODULES[name]).JOB)


def all_jobs() -> Iterator["Job"]:
    """Each is imported when it is reached, so a search that ends early imports no more."""
    return map(find_job, MODULES)


def folder_of(name: str) -> Path:
    """A job's folder, without importing the job."""
    found = find_spec(MODULES[name])
    assert found and found.origin
    return Path(found.origin).parent
