"""What must be in place before anything is built."""

from collections.abc import Sequence

from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.planner import make_plan
from veracity_assets.errors import VeracityError
from veracity_assets.models import registry


def prepare(context: ExecutionContext, datasets: Sequence[str]) -> None:
    """Find mistakes in the input and missing keys, then fetch the models that are lacking."""
    project, calls = context.project, make_plan(context, datasets).calls
    if context.budget.limits.cache_only:
        return
    if context.budget.limits.max_cost is not None and (unpriced := calls.unpriced(project)):
        raise VeracityError(
            f"--max-cost needs the prices of the judge '{unpriced[0]}'. Give it "
            "input_usd_per_million and output_usd_per_million in veracity.toml; 0 if it is free."
        )
    for name in calls.judges:
        registry.judge(project, name).check_ready()
    context.fetch_models(datasets)
