"""`veracity run`: build what is stale."""

from collections.abc import Sequence

from veracity_assets.graph.bench import Bench
from veracity_assets.graph.builder import Builder
from veracity_assets.graph.planner import make_plan
from veracity_assets.graph.runs import runs_for
from veracity_assets.models import lineup


def run(bench: Bench, datasets: Sequence[str]) -> Builder:
    """Bad input and a model that cannot be had stop this before anything is written."""
    make_plan(bench, datasets)
    if missing := lineup.missing(bench.project, datasets):
        lineup.download(missing)
        bench.reread()
    builder = Builder(bench)
    with builder.writing():
        # Planned again, because another run may have come between. Rehearsals are not repeated.
        if runs := runs_for(make_plan(bench, datasets), bench.project, datasets):
            from veracity_assets.graph.orchestration.runner import execute

            execute(builder, runs)
    return builder
