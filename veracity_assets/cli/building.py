"""`plan` and `run`."""

from collections import Counter
from typing import Annotated, Any

import typer

from veracity_assets.cli.job import commands_of
from veracity_assets.cli.options import AsJson, DatasetNames, MaxCalls, MaxCost, ProjectFolder
from veracity_assets.cli.output import (
    WORK_MISSING,
    counted,
    dollars,
    note,
    print_json,
    print_table,
    say,
)
from veracity_assets.engine import departures
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.planner import make_plan
from veracity_assets.engine.reports.published import Published
from veracity_assets.models.budget import Limits
from veracity_assets.models.locking import completed
from veracity_assets.orchestration import running
from veracity_assets.project.jobs import all_jobs, find_job
from veracity_assets.project.lock import Lock
from veracity_assets.project.project import Project
from veracity_assets.store.pending_batches import PendingBatches
from veracity_assets.store.warehouse import Warehouse

REJECTED_SHOWN = 10


Refresh = Annotated[
    bool,
    typer.Option(
        "--refresh", help='Repeat the search for every claim, even under refresh = "new_claims".'
    ),
]


def plan(
    datasets: DatasetNames = None,
    refresh: Refresh = False,
    upgrade: Annotated[
        bool, typer.Option("--upgrade", help="Show the plan as it would be after `lock --upgrade`.")
    ] = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show what is out of date, why, and what a run will cost. Builds no tables."""
    loaded = Project.load(project, upgraded=upgrade)
    names, execution = _select(loaded, datasets, refresh), ExecutionContext.of(loaded)
    made = make_plan(execution, names)
    if upgrade:
        changes = Lock.read(loaded.root).changes_to(completed(loaded, loaded.settings.datasets))
        said = f"The upgrade would change: {', '.join(changes)}."
        note(said if changes else "There is nothing to upgrade.")
    stale = [
        (x.asset.name, x.partition.key, why) for x, why in made.by_asset(execution.assets).items()
    ]
    columns = ("asset", "partition", "reason")
    certain, most = len(made.calls.certain), made.calls.most
    cost, unpriced = made.calls.cost_usd(loaded), made.calls.unpriced(loaded)
    submitted = len(made.calls.submitted(execution.cache))
    if as_json:
        print_json(
            {
                "stale": [dict(zip(columns, row, strict=True)) for row in stale],
                "model_calls": certain,
                "model_calls_max": most,
                "model_calls_submitted": submitted,
                "cost_usd": cost,
                "unpriced_judges": unpriced,
            }
        )
    elif not stale:
        say("Everything is up to date.")
    else:
        print_table(columns, stale)
        more = f", and at most {most:,}" * (most > certain)
        say(f"\n{counted(len(stale), 'stale partition')}. Model calls: {certain:,}{more}.")
        if submitted:
            say(f"Already submitted in batches, and left out of the cost: {submitted:,}.")
        if cost:
            say(f"Likely cost: about {dollars(cost)}. `run --max-cost` sets a hard limit.")
        if unpriced:
            say(f"No cost is estimated for judges without prices: {', '.join(unpriced)}.")


def run(
    datasets: DatasetNames = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    refresh: Refresh = False,
    cache_only: Annotated[
        bool,
        typer.Option(
            "--cache-only", help="Use only cached answers. Needs no API key, server or model."
        ),
    ] = False,
    here: Annotated[
        bool, typer.Option("--here", help="Run on this machine, not on a cluster's workers.")
    ] = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Build everything that is out of date."""
    loaded = Project.load(project)
    names = _select(loaded, datasets, refresh)
    # Only the machine that submits a batch has it on record.
    judges = (loaded.settings.judges[x] for name in names for x in loaded.dataset(name).all_judges)
    here = here or any(judge.uses_batches for judge in judges)
    if (warehouse := Warehouse.of(loaded)).records != loaded.records:
        warehouse.move_records(loaded.records)
        note(f"The answers and snapshots were moved to {loaded.records}.")
    limits = Limits(max_calls, max_cost, cache_only)
    # One process can keep to a cap, and several cannot.
    on_workers = bool(loaded.settings.cluster.redis_url_env) and not here and limits == Limits()
    builder = running.run(ExecutionContext.of(loaded, limits), names, on_workers=on_workers)
    published, assets = Published(builder.context.warehouse), builder.context.assets
    collections = {x for name in names for x in loaded.dataset(name).collections}
    report: dict[str, Any] = {
        "built": list(dict.fromkeys(assets.of_step[task.step].name for task in builder.built)),
        "model_calls": builder.tally.model_calls,
        "cached_calls": builder.tally.cached_calls,
        "cost_usd": builder.tally.cost_usd,
        "by_call": {call: spent._asdict() for call, spent in builder.tally.spent.items()},
        "unanswered": dict(builder.tally.unanswered),
        "pending_batches": [
            {"judge": x.judge, "call": x.call, "id": x.remote_id, "requests": len(x.requests)}
            for x in PendingBatches(builder.context.cache).all()
            if not x.is_collected
        ],
        "rejected_inputs": published.rejected_inputs(collections).to_dicts(),
        "departed": builder.departed,
        "datasets": {
            x: {"job": loaded.job(x).name} | loaded.job(x).summarize(published, x) for x in names
        },
    }
    of_others = {loaded.dataset(name).claims for name in names}
    shown = {name: x for name, x in report["datasets"].items() if name not in of_others}
    if as_json:
        print_json(report)
    else:
        _print_run(report | {"datasets": shown})
    for name, summary in shown.items():
        if advice := commands_of(loaded.job(name)).advice(name, summary):
            note(advice)
    for name, departed in builder.departed.items():
        for line in departures.in_words(name, departed):
            note(line)
    for problem in published.listing["damaged"].values():
        note(problem)
    note_unanswered(builder.tally.unanswered)
    is_complete = all(loaded.job(x).is_complete(report["datasets"][x]) for x in names)
    if builder.tally.unanswered or not is_complete:
        raise typer.Exit(WORK_MISSING)


def _select(project: Project, datasets: list[str] | None, refresh: bool) -> list[str]:
    names = project.select(datasets)
    for job in all_jobs() if refresh else ():
        of_job = [name for name in names if project.job(name) is job]
        project.refreshing = [*project.refreshing, *job.to_refresh(project, of_job)]
    return names


def note_unanswered(unanswered: Counter[str]) -> None:
    for cause, count in unanswered.most_common(REJECTED_SHOWN):
        note(f"{counted(count, 'call')} went unanswered. {cause}")
    if unanswered:
        note("The next run asks for what is missing, and for nothing else.")


def note_rejected(rejected: list[dict[str, Any]]) -> None:
    for row in rejected[:REJECTED_SHOWN]:
        note(f"Left out of '{row['collection']}': {row['input']}: {row['cause']}.")
    if len(rejected) > REJECTED_SHOWN:
        note(f"And {len(rejected) - REJECTED_SHOWN:,} more; the view `rejected_inputs` lists them.")


def _print_run(report: dict[str, Any]) -> None:
    if report["built"]:
        built = counted(len(report["built"]), "asset")
        calls = counted(report["model_calls"], "model call")
        say(f"Built {built}: {calls}, {report['cached_calls']:,} cached.")
        if report["cost_usd"]:
            parts = (f"{call} {dollars(x['usd'])}" for call, x in report["by_call"].items())
            say(f"Cost: {dollars(report['cost_usd'])} ({', '.join(parts)}).")
    else:
        say("Everything is up to date.")
    for name, summary in report["datasets"].items():
        commands_of(find_job(summary["job"])).print_summary(name, summary)
    if pending := report["pending_batches"]:
        say(f"Batches that a later run will collect: {len(pending):,}.")
    note_rejected(report["rejected_inputs"])
