"""`veracity run`: build what is stale."""

from collections.abc import Sequence

from veracity_assets.errors import VeracityError
from veracity_assets.graph.bench import Bench
from veracity_assets.graph.builder import Builder
from veracity_assets.graph.planner import make_plan
from veracity_assets.graph.runs import runs_for
from veracity_assets.models import lineup
from veracity_assets.models.chat.model import ChatModel


def prepare(bench: Bench, datasets: Sequence[str]) -> None:
    """Find mistakes in the input and missing keys, then fetch the models that are lacking."""
    project, calls = bench.project, make_plan(bench, datasets).calls
    if bench.budget.limits.max_cost is not None and (unpriced := calls.unpriced(project)):
        raise VeracityError(
            f"--max-cost needs the prices of the judge '{unpriced[0]}'. Give it "
            "input_usd_per_million and output_usd_per_million in veracity.toml; 0 if it is free."
        )
    for name in calls.judges:
        if isinstance(judge := lineup.judge(project, name), ChatModel):
            judge.api_key()
    if missing := lineup.missing(project, datasets):
        lineup.download(missing)
        bench.reread()


def run(bench: Bench, datasets: Sequence[str]) -> Builder:
    """Bad input and a model that cannot be had stop this before anything is written."""
    prepare(bench, datasets)
    builder = Builder(bench)
    with builder.writing():
        # Planned again, because another run may have come between. Rehearsals are not repeated.
        if runs := runs_for(make_plan(bench, datasets), bench.project, datasets):
            from veracity_assets.graph.orchestration.runner import execute

            execute(builder, runs)
    return builder
