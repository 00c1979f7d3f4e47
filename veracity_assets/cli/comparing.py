"""`rescore`, `diff` and `reproduce`."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.text import Text

from veracity_assets.cli import units
from veracity_assets.cli.options import AsJson, DatasetName, ProjectFolder, job_of, results_of
from veracity_assets.cli.output import (
    MISMATCH,
    SHOWN,
    counted,
    figure,
    note,
    print_json,
    printable,
    say,
    say_rest,
    stdout,
    verdict_text,
)
from veracity_assets.errors import VeracityError
from veracity_assets.graph.publishing import queryable
from veracity_assets.ground.snapshots import GroundSnapshot
from veracity_assets.project.project import Project, nearest_root
from veracity_assets.report import difference, reproduction, rescoring
from veracity_assets.report.causes import Change
from veracity_assets.report.grounding import comparison
from veracity_assets.report.grounding.recorded import RecordedUnits
from veracity_assets.report.published import Published
from veracity_assets.store.snapshots import MANIFEST, SnapshotFolder
from veracity_assets.verify.snapshots.folder import Snapshot

CAUSES_SHOWN = 4
Reference = Annotated[
    str,
    typer.Argument(help="A snapshot: its folder, its id, DATASET for the latest, or DATASET~1."),
]


def rescore(
    dataset: DatasetName,
    settings: Annotated[
        list[str], typer.Option("--set", metavar="DIAL=VALUE", help="May be given several times.")
    ],
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show what would change under other dials. Calls no model and writes nothing."""
    values = dict(map(_dial, settings))
    if is_ground := job_of(project, dataset) == "ground":
        recorded = RecordedUnits(results_of(project, dataset, "ground"), dataset)
        report = comparison.rescore(recorded, dataset, values)
    else:
        report = rescoring.rescore(results_of(project, dataset), dataset, values)
    if as_json:
        print_json(report)
        return
    for name, value in report["dials"].items():
        say(str(Change("dial", name, str(value["before"]), str(value["after"]))))
    (units.print_moves if is_ground else _print_moves)(report)
    key, title = (
        ("balanced_accuracy", "Balanced accuracy") if is_ground else ("macro_f1", "macro-F1")
    )
    if report[f"{key}_before"] is not None:
        say(f"{title}: {figure(report[f'{key}_before'])} \u2192 {figure(report[f'{key}_after'])}")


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
    old, new = _snapshot(before, project), _snapshot(after, project)
    if is_ground := SnapshotFolder(old).job == "ground":
        noun, report = "unit", comparison.difference(GroundSnapshot(old), GroundSnapshot(new))
    else:
        noun, report = "claim", difference.difference(Snapshot(old), Snapshot(new))
    if as_json:
        print_json(report)
    else:
        say(f"{report['before']} \u2192 {report['after']}", "bold")
        for change in report["changes"]:
            say(str(Change(**change)))
        for event in ("added", "removed"):
            if report[event]:
                say(f"{counted(len(report[event]), noun)} {event}")
        (units.print_moves if is_ground else _print_moves)(report)
    if max_flips is not None and (report["flips"] > max_flips or not report[f"{noun}s"]):
        flips = f"{counted(report['flips'], 'verdict')} changed, and --max-flips is {max_flips}."
        note(flips if report[f"{noun}s"] else f"These snapshots have no {noun} in common.")
        raise typer.Exit(MISMATCH)


def reproduce(snapshot: Reference, project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """Recompute every number in a snapshot from its folder alone. Exit 1 on a mismatch."""
    opened = SnapshotFolder(_snapshot(snapshot, project))
    if opened.job == "ground":
        noun, mismatches = "text", GroundSnapshot(opened.folder).reproduce()
    else:
        noun, mismatches = "claim", reproduction.reproduce(Snapshot(opened.folder))
    if as_json:
        report = {"snapshot_id": opened.id, f"{noun}s": len(opened.index), "ok": not mismatches}
        print_json(report | {"mismatches": [mismatch._asdict() for mismatch in mismatches]})
    elif mismatches:
        say(f"Snapshot {opened.id} does not reproduce.", "bold red")
        for one in mismatches[:SHOWN]:
            say(f"  {noun} {one.claim_id}: {one.problem}" if one.claim_id else f"  {one.problem}")
        say_rest(mismatches)
    else:
        say(f"Snapshot {opened.id} reproduces: {counted(len(opened.index), noun)}.", "green")
    if mismatches:
        raise typer.Exit(MISMATCH)


def _snapshot(reference: str, project: Path | None) -> Path:
    """A folder needs no project."""
    folder = Path(reference).expanduser()
    if (folder / MANIFEST).exists() or folder.name != reference or not (project or nearest_root()):
        return folder
    return Published(queryable(Project.load(project))).snapshot(reference)


def _dial(setting: str) -> tuple[str, object]:
    """The value is read as in TOML, and a bare word as text."""
    name, equals, value = (part.strip() for part in setting.partition("="))
    if not equals:
        raise VeracityError(f"--set takes DIAL=VALUE, such as scale=3, not '{setting}'.")
    try:
        return name, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return name, value


def _print_moves(report: dict[str, Any]) -> None:
    flips = [claim for claim in report["moved"] if claim["flipped"]]
    for claim in flips[:SHOWN]:
        say(f"\n{claim['claim_id']}  {claim['claim']}", "bold")
        old, new = (
            verdict_text(claim[f"verdict_{t}"], claim[f"p_{t}"]) for t in ("before", "after")
        )
        stdout.print(Text.assemble("  ", old, "  \u2192  ", new))
        for cause in claim.get("causes", [])[:CAUSES_SHOWN]:
            stdout.print(f"  {printable(cause)}", style="dim")
    say_rest(flips)
    others = len(report["moved"]) - len(flips)
    compared = counted(report["claims"], "claim")
    say(f"\nOf {compared}, {len(flips):,} changed verdict and {others:,} moved within theirs.")
    if changed := [f"{name} for {count:,}" for name, count in report["changed"].items() if count]:
        say(f"Also changed: {', '.join(changed)}.")
