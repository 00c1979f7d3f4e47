"""`rescore`, `diff`, `reproduce` and `tag`."""

from collections import Counter
from typing import Annotated

import typer

from veracity_assets.cli.differences import as_markdown, flipped, print_difference, print_grades
from veracity_assets.cli.gating import enforce, unless_stale
from veracity_assets.cli.job import commands_of
from veracity_assets.cli.options import (
    AsJson,
    DatasetName,
    ProjectFolder,
    Reference,
    dataset_of,
    open_results,
    snapshot_of,
    staleness,
)
from veracity_assets.cli.output import (
    MISMATCH,
    SHOWN,
    counted,
    figure,
    print_json,
    say,
    say_rest,
)
from veracity_assets.engine.reports import gates
from veracity_assets.engine.reports.changes import Change, read_dial
from veracity_assets.engine.reports.grading import against_labels
from veracity_assets.engine.reports.published import Published
from veracity_assets.engine.views import queryable
from veracity_assets.errors import VeracityError
from veracity_assets.project.jobs import find_job
from veracity_assets.project.project import Project
from veracity_assets.store.history import add_tag, find_snapshot, tags
from veracity_assets.store.snapshots import Json, SnapshotFolder
from veracity_assets.store.warehouse import Warehouse

SCORES = {"macro_f1": "macro-F1", "balanced_accuracy": "Balanced accuracy"}


def rescore(
    dataset: DatasetName,
    settings: Annotated[
        list[str],
        typer.Option(
            "--set", metavar="DIAL=VALUE", help="A dial and the value to try; may be repeated."
        ),
    ],
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Preview the results under other dial values. Calls no model and saves nothing."""
    values, opened = dict(map(read_dial, settings)), open_results(project, dataset)
    report = (job := opened.job).rescore(opened.published, dataset, values)
    if as_json:
        print_json(report)
        return
    for name, value in report["dials"].items():
        say(str(Change("dial", name, str(value["before"]), str(value["after"]))))
    commands_of(job).print_moves(report)
    print_grades(report)
    for key, title in SCORES.items():
        if (before := report.get(f"{key}_before")) is not None:
            say(f"{title}: {figure(before)} \u2192 {figure(report[f'{key}_after'])}")


def diff(
    before: Reference,
    after: Reference,
    max_flips: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Exit 1 if more than N verdicts changed.")
    ] = None,
    max_regressions: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="Exit 1 if more than N labelled rows stopped being right."
        ),
    ] = None,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print Markdown, for a pull request.")
    ] = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show the verdicts that changed between two snapshots, and why."""
    if markdown and as_json:
        raise VeracityError("Give --markdown or --json, not both.")
    folders = snapshot_of(before, project), snapshot_of(after, project)
    job = find_job(SnapshotFolder(folders[0]).job)
    old, new = map(job.open_snapshot, folders)
    owner = dataset_of(after, project) or dataset_of(before, project)
    report = job.difference(old, new)
    if "labelled" not in report:
        labels = _published(*owner) if owner else None
        report |= against_labels(job.answers(old, labels), job.answers(new, labels))
    report["causes"] = dict(Counter(x for row in flipped(report) for x in row["causes"]))

    outcomes = []
    if owner and max_regressions is None:
        max_regressions = owner[0].dataset(owner[1]).gates.max_regressions
    if max_regressions is not None:
        stale = staleness(*owner) if owner and owner[1] == after else None
        outcomes += unless_stale([gates.of_regressions(report, max_regressions)], stale)
    if max_flips is not None:
        outcomes.append(_of_flips(report, job.compared, max_flips))

    if as_json:
        print_json(report | {"gates": [outcome._asdict() for outcome in outcomes]})
    elif markdown:
        print(as_markdown(report, commands_of(job), outcomes))
    else:
        print_difference(report, commands_of(job))
    enforce(outcomes, in_words=not (as_json or markdown))


def _published(project: Project, dataset: str) -> tuple[Published, str] | None:
    """None if its tables are gone. Its snapshots can still be compared."""
    try:
        (published := Published(queryable(project))).folder(dataset)
    except VeracityError:
        return None
    return published, dataset


def _of_flips(report: Json, noun: str, limit: int) -> gates.Outcome:
    if not report[f"{noun}s"]:
        return gates.Outcome("max_flips", False, None, f"These snapshots have no {noun} in common.")
    detail = f"{counted(report['flips'], 'verdict')} changed, and --max-flips is {limit}."
    return gates.Outcome("max_flips", report["flips"] <= limit, report["flips"], detail)


def reproduce(snapshot: Reference, project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """Recompute every number in a snapshot from its folder alone. Exit 1 on a mismatch."""
    opened = SnapshotFolder(snapshot_of(snapshot, project))
    job = find_job(opened.job)
    noun, mismatches = job.entry, job.reproduce(job.open_snapshot(opened.folder))
    if as_json:
        report = {"snapshot_id": opened.id, f"{noun}s": len(opened.index), "ok": not mismatches}
        print_json(report | {"mismatches": [mismatch._asdict() for mismatch in mismatches]})
    elif mismatches:
        say(f"Snapshot {opened.id} does not reproduce.", "bold red")
        for row_id, problem in mismatches[:SHOWN]:
            say(f"  {noun} {row_id}: {problem}" if row_id else f"  {problem}")
        say_rest(mismatches)
    else:
        say(f"Snapshot {opened.id} reproduces: {counted(len(opened.index), noun)}.", "green")
    if mismatches:
        raise typer.Exit(MISMATCH)


def tag(
    snapshot: Reference,
    name: Annotated[
        str, typer.Argument(help="The tag. It is accepted wherever a snapshot's id is.")
    ],
    move: Annotated[
        bool, typer.Option("--move", help="Move the tag here if another snapshot has it.")
    ] = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Give a snapshot a name."""
    loaded, wanted = Project.load(project), SnapshotFolder(snapshot_of(snapshot, project)).id
    if not find_snapshot(warehouse := Warehouse.of(loaded), wanted):
        raise VeracityError(f"{snapshot} is not one of this project's snapshots.")
    if (taken := tags(warehouse).get(name, wanted)) != wanted and not move:
        raise VeracityError(f"'{name}' is the tag of {taken}. Choose another, or add --move.")
    add_tag(warehouse, name, wanted, loaded.settings.datasets)
    if as_json:
        print_json({"tag": name, "snapshot_id": wanted})
    else:
        say(f"Snapshot {wanted} is now also '{name}'.")
