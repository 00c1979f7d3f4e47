"""A snapshot's manifest: the run's dials, prompts and models."""

from typing import Any

from pydantic import BaseModel

from veracity_assets.jobs.verify.dials import Depth
from veracity_assets.jobs.verify.roles import Procedure, Writer
from veracity_assets.jobs.verify.rubric_files import Rubric
from veracity_assets.jobs.verify.verdicts import SCORING_VERSION
from veracity_assets.models.judge import Panel
from veracity_assets.models.registry import Searchers
from veracity_assets.models.vendors import Voter
from veracity_assets.project.ladder import Ladder
from veracity_assets.project.prompts import Prompt
from veracity_assets.store.formats import SNAPSHOT_FORMAT


class Manifest(BaseModel, frozen=True, defer_build=True):
    format: int
    job: str
    scoring_version: str
    rubric: Rubric
    ladder: Ladder
    judges: dict[str, dict[str, Any]]
    writer: dict[str, Any] | None
    search: dict[str, dict[str, Any]]
    prompts: dict[str, dict[str, Any]]
    depth: Depth
    advisor: dict[str, Any] | None
    voters: dict[str, Voter]


def describe_run(
    rubric: Rubric,
    ladder: Ladder,
    panel: Panel,
    writer: Writer,
    searchers: Searchers,
    procedure: Procedure,
    voters: dict[str, Voter],
    *prompts: Prompt[Any],
) -> Manifest:
    return Manifest(
        format=SNAPSHOT_FORMAT,
        job="verify",
        scoring_version=SCORING_VERSION,
        rubric=rubric,
        ladder=ladder,
        judges={name: judge.on_record for name, judge in panel.judges.items()},
        writer=writer.judge.on_record if writer.judge else None,
        depth=procedure.depth,
        advisor=procedure.advisor.on_record if procedure.advisor else None,
        voters=voters,
        search=searchers.model_dump(mode="json"),
        prompts={prompt.call: prompt.on_record for prompt in prompts},
    )
