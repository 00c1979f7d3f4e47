"""Recording reviewers' decisions, and bringing what is published into line with them."""

from collections.abc import Sequence

from veracity_assets.errors import VeracityError
from veracity_assets.graph import running
from veracity_assets.graph.bench import Bench, tasks
from veracity_assets.graph.builder import Builder
from veracity_assets.graph.planner import first_stale
from veracity_assets.graph.steps.corrections import CORRECTION_LOG, corrections
from veracity_assets.graph.steps.grounding import REVIEW_LOG, unit_reviews
from veracity_assets.models.budget import Limits
from veracity_assets.project.project import Project
from veracity_assets.store.logs import Line, append

OF_REVIEWS = (REVIEW_LOG.asset, unit_reviews, CORRECTION_LOG.asset, corrections)


def record(project: Project, dataset: str, decisions: Sequence[Line]) -> Builder | None:
    """None if other edits are waiting, which are not a reviewer's to pay for or publish."""
    for decision in decisions:
        append(project.review_log(dataset), decision)
    # A unit's corrected evidence has to be judged. Nothing else that a reviewer does calls a model.
    bench = Bench.of(project, Limits(cache_only=project.dataset(dataset).job != "ground"))
    try:
        if first_stale(bench, [x for x in tasks(project, [dataset]) if x.step not in OF_REVIEWS]):
            return None
    except VeracityError:
        return None
    return running.run(bench, [dataset])
