"""`explain`, `eval` and `tune`."""

from typing import Annotated, Any

import typer

from veracity_assets.cli.gating import enforce, read_thresholds, unless_stale
from veracity_assets.cli.job import Opened, commands_of
from veracity_assets.cli.options import AsJson, DatasetName, Everything, ProjectFolder, open_results
from veracity_assets.cli.output import counted, note, print_gain, print_json, print_table, say
from veracity_assets.engine.reports.gates import of_figures
from veracity_assets.project.gates import Gates
from veracity_assets.store.snapshots import Json


def explain(
    dataset: DatasetName,
    claim_id: Annotated[
        str,
        typer.Argument(metavar="ID", help="The id of a claim, text, piece, question or person."),
    ],
    everything: Everything = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show the evidence and reasoning behind one result."""
    opened = open_results(project, dataset, as_json)
    commands_of(opened.job).explain(opened, claim_id, everything)


def evaluate(
    dataset: DatasetName,
    fail_under: Annotated[
        list[str] | None,
        typer.Option(metavar="FIGURE=N", help="Exit 1 if the metric is below N; may be repeated."),
    ] = None,
    fail_over: Annotated[
        list[str] | None,
        typer.Option(metavar="FIGURE=N", help="Exit 1 if the metric is above N; may be repeated."),
    ] = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Measure a dataset's results against its labels, gold table or logged outcomes."""
    floors = read_thresholds("--fail-under", fail_under)
    ceilings = read_thresholds("--fail-over", fail_over)
    opened = open_results(project, dataset)
    job, usual = opened.job, opened.project.dataset(dataset).gates
    gates = Gates(fail_under=usual.fail_under | floors, fail_over=usual.fail_over | ceilings)
    report = job.evaluate(opened.published, dataset)
    outcomes = unless_stale(list(of_figures(job, report, gates)), opened.stale)
    report["gates"] = [outcome._asdict() for outcome in outcomes]
    (print_json if as_json else commands_of(job).print_evaluation)(report)
    for name in (name for name in gates.fail_under if name in job.lower_is_better):
        note(f"A lower {name} is better. To set its limit, use --fail-over or `fail_over`.")
    if report.get("trained_on"):
        note(
            f"A judge was trained on {report['trained_on']:,} of these {job.entry}s, so these "
            "figures flatter it. The `training` cut gives the rest apart."
        )
    if missing := report.get("incomplete") or report.get("unanswered"):
        note(f"{counted(missing, job.entry)} had an answer missing, and count as wrong.")
    enforce(outcomes, in_words=not as_json)


def tune(
    dataset: DatasetName,
    target_error: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            metavar="RATE",
            help="The error rate to allow among results that are marked safe, or that pass.",
        ),
    ] = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Fit a rubric or grounding thresholds to labels, with cross-validation. Calls no model."""
    opened = open_results(project, dataset, as_json)
    commands_of(opened.job).tune(opened, target_error)


def print_fit(opened: Opened, rows: str, tuned: Any, before: Json, saved: Json, usage: str) -> Json:
    """Print a fit, and return the dials in which it differs from today's, which are `before`.

    `tuned` has the `dials`, and the figures `before` and `cross_validated`. `saved` says where
    the dials were written, as `usage` does in words.
    """
    changed = {name: value for name, value in tuned.dials if value != before[name]}
    if opened.as_json:
        print_json({"dataset": opened.dataset} | saved | vars(tuned) | {"dials": changed})
        return changed
    say(f"Fitted on {rows}.\n")
    print_gain(tuned.before, tuned.cross_validated, "cross-validated")
    say("")
    if changed:
        print_table(("dial", "before", "after"), ((n, before[n], changed[n]) for n in changed))
    else:
        say("No dial was worth changing.")
    say(f"\n{usage}")
    return changed
