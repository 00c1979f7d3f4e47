"""Choosing a judge for each role: the first candidate that takes all of the role's questions."""

from collections.abc import Sequence
from typing import Any

from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.claims.decomposition import DECOMPOSE
from veracity_assets.jobs.verify.claims.extraction import EXTRACT
from veracity_assets.jobs.verify.claims.triage import ASK_TRIAGE
from veracity_assets.jobs.verify.gathering.aliases import ASK_ALIASES
from veracity_assets.jobs.verify.gathering.queries import BOTH_SIDES, ONE_SIDE
from veracity_assets.jobs.verify.gathering.roots import ASK_ROOTS
from veracity_assets.jobs.verify.roles import Procedure, Writer
from veracity_assets.jobs.verify.second_look.advisor import ADVISE
from veracity_assets.jobs.verify.second_look.examination import CONTEXT, WORDING
from veracity_assets.jobs.verify.settings import VerifySettings
from veracity_assets.models import registry
from veracity_assets.models.judge import Judge
from veracity_assets.models.question import Question
from veracity_assets.models.training import Training
from veracity_assets.models.vendors import Voter
from veracity_assets.project.project import SETTINGS_FILE, Project

OF_WRITER = (EXTRACT, DECOMPOSE, BOTH_SIDES, ONE_SIDE, ASK_ROOTS, ASK_ALIASES)
OF_EXAMINER = (ASK_TRIAGE, BOTH_SIDES, WORDING, CONTEXT)


def writer(project: Project, dataset: str) -> Writer:
    settings = project.dataset(dataset, VerifySettings)
    name = settings.writer or settings.judges[0]
    everyone = (registry.judge(project, x) for x in (name, *settings.judges))
    read = [set(judge.languages) for judge in everyone if judge.languages]
    languages = tuple(sorted(set.intersection(*read))) if read else None
    return Writer(_first(project, OF_WRITER, name), languages)


def procedure(project: Project, dataset: str) -> Procedure:
    settings = project.dataset(dataset, VerifySettings)
    advisor = _first(project, [ADVISE], settings.advisor)
    if settings.advisor and not advisor:
        where = f"{project.root / SETTINGS_FILE}: datasets.{dataset}.advisor"
        raise VeracityError(f"{where}: it takes a judge that gives reasons, such as a chat judge")
    examiner = _first(project, OF_EXAMINER, settings.writer, *settings.judges)
    return Procedure(settings.depth, settings.triage, examiner, advisor)


def voters(project: Project, dataset: str) -> dict[str, Voter]:
    def voter(judge: Judge) -> Voter:
        model = judge.training.base if judge.training else judge.main_model["name"]
        return Voter.of(model, judge.settings.vendor, judge.settings.provider)

    return {name: voter(judge) for name, judge in registry.panel(project, dataset).judges.items()}


def trainings(project: Project, dataset: str) -> list[Training]:
    """What `train` taught this dataset's judges."""
    judges = registry.panel(project, dataset).judges.values()
    return [training for judge in judges if (training := judge.training)]


def _first(
    project: Project, questions: Sequence[Question[Any, Any]], *names: str | None
) -> Judge | None:
    judges = (registry.judge(project, name) for name in names if name)
    return next((judge for judge in judges if all(map(judge.takes, questions))), None)
