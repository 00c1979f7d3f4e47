"""`veracity run`: build what is stale."""

from collections.abc import Sequence
from pathlib import Path

from veracity_assets.errors import VeracityError
from veracity_assets.graph.bench import Bench
from veracity_assets.graph.builder import Builder
from veracity_assets.graph.planner import make_plan
from veracity_assets.graph.runs import runs_for
from veracity_assets.models import lineup
from veracity_assets.models.chat.model import ChatModel
from veracity_assets.models.locking import write_lock
from veracity_assets.store import catalog
from veracity_assets.store.history import History


def prepare(bench: Bench, datasets: Sequence[str]) -> None:
    """Find mistakes in the input and missing keys, then fetch the models that are lacking."""
    project, calls = bench.project, make_plan(bench, datasets).calls
    if bench.budget.limits.cache_only:
        return
    if bench.budget.limits.max_cost is not None and (unpriced := calls.unpriced(project)):
        raise VeracityError(
            f"--max-cost needs the prices of the judge '{unpriced[0]}'. Give it "
            "input_usd_per_million and output_usd_per_million in veracity.toml; 0 if it is free."
        )
    for name in calls.judges:
        if isinstance(judge := lineup.judge(project, name), ChatModel):
            judge.api_key()
    bench.fetch_models(datasets)


def _require_its_past(bench: Bench) -> None:
    """A changed setting must not have everything paid for again."""
    cache = bench.warehouse.call_cache
    then = catalog.listing_of(bench.warehouse).get("records")
    if then and not cache.exists() and Path(then, cache.name).exists():
        raise VeracityError(
            f"The records are in {then}, and the settings now look in {cache.parent}. "
            f"Move or copy them there; or to start afresh, delete {bench.warehouse.catalog}."
        )


def run(bench: Bench, datasets: Sequence[str], *, on_workers: bool = False) -> Builder:
    """Bad input and a model that cannot be had stop this before anything is written."""
    _require_its_past(bench)
    if bench.warehouse.bucket:
        with bench.warehouse.writing():
            pass  # this fetches what other machines have built
    prepare(bench, datasets)
    builder, project = Builder(bench), bench.project
    with builder.writing():
        write_lock(project, datasets)
        for name in project.refreshing:
            History(bench.warehouse, name).count_a_refresh()
        project.refreshing = ()
        # Planned again, because another run may have come between. Rehearsals are not repeated.
        if runs := runs_for(make_plan(bench, datasets), project, datasets):
            if on_workers:
                from veracity_assets.graph.orchestration.dispatch import execute
            else:
                from veracity_assets.graph.orchestration.runner import execute
            execute(builder, runs)
    return builder
