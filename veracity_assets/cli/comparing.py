"""`rescore`, `diff`, `reproduce` and `tag`."""

from typing import Annotated

import typer

from veracity_assets.cli.job import commands_of
from veracity_assets.cli.options import (
    AsJson,
    DatasetName,
    ProjectFolder,
    Reference,
    open_results,
    snapshot_of,
)
from veracity_assets.cli.output import (
    MISMATCH,
    SHOWN,
    counted,
    figure,
    note,
    print_json,
    say,
    say_rest,
)
from veracity_assets.engine.reports.changes import Change, read_dial
from veracity_assets.errors import VeracityError
from veracity_assets.project.jobs import find_job
from veracity_assets.project.project import Project
from veracity_assets.store.history import add_tag, find_snapshot, tags
from veracity_assets.store.snapshots import SnapshotFolder
from veracity_assets.store.warehouse import Warehouse

SCORES = {"macro_f1": "macro-F1", "balanced_accuracy": "Balanced accuracy"}


def rescore(
    dataset: DatasetName,
    settings: Annotated[
        list[str], typer.Option("--set", metavar="DIAL=VALUE", help="May be given several times.")
    ],
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show what would change under other dials. Calls no model and writes nothing."""
    values, opened = dict(map(read_dial, settings)), open_results(project, dataset)
    report = (job := opened.job).rescore(opened.published, dataset, values)
    if as_json:
        print_json(report)
        return
    for name, value in report["dials"].items():
        say(str(Change("dial", name, str(value["before"]), str(value["after"]))))
    commands_of(job).print_moves(report)
    for key, title in SCORES.items():
        if (before := report.get(f"{key}_before")) is not None:
            say(f"{title}: {figure(before)} \u2192 {figure(report[f'{key}_after'])}")


def diff(
    before: Reference,
    after: Reference,
    max_flips: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Exit 1 if more verdicts changed.")
    ] = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show the verdicts that moved between two snapshots, and what moved them."""
    old, new = snapshot_of(before, project), snapshot_of(after, project)
    job = find_job(SnapshotFolder(old).job)
    noun, report = job.compared, job.difference(job.open_snapshot(old), job.open_snapshot(new))
    if as_json:
        print_json(report)
    else:
        say(f"{report['before']} \u2192 {report['after']}", "bold")
        for change in report["changes"]:
            say(str(Change(**change)))
        for event in ("added", "removed"):
            if report[event]:
                say(f"{counted(len(report[event]), noun)} {event}")
        commands_of(job).print_moves(report)
    if max_flips is not None and (report["flips"] > max_flips or not report[f"{noun}s"]):
        flips = f"{counted(report['flips'], 'verdict')} changed, and --max-flips is {max_flips}."
        note(flips if report[f"{noun}s"] else f"These snapshots have no {noun} in common.")
        raise typer.Exit(MISMATCH)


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
    name: Annotated[str, typer.Argument(help="It then works wherever a snapshot's id does.")],
    move: Annotated[bool, typer.Option("--move", help="Take it from another snapshot.")] = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Name a snapshot, such as a dataset's latest."""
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
