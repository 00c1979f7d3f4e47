"""Recording reviewers' decisions, and bringing what is served into line with them."""

from collections.abc import Sequence

from veracity_assets.errors import VeracityError
from veracity_assets.graph import running
from veracity_assets.graph.bench import Bench, tasks
from veracity_assets.graph.builder import Builder
from veracity_assets.graph.planner import first_stale
from veracity_assets.graph.steps.grounding import REVIEW_LOG, unit_reviews
from veracity_assets.ground.review_log import Decision, append
from veracity_assets.project.project import Project


def record(project: Project, dataset: str, decisions: Sequence[Decision]) -> Builder | None:
    """None if other edits are waiting, which are not a reviewer's to pay for or publish."""
    for decision in decisions:
        append(project.review_log(dataset), decision)
    bench = Bench.of(project)
    others = [
        x for x in tasks(project, [dataset]) if x.step not in (REVIEW_LOG.asset, unit_reviews)
    ]
    try:
        if first_stale(bench, others):
            return None
    except VeracityError:
        return None
    return running.run(bench, [dataset])
