"""`review`."""

import getpass
from typing import Annotated

import typer

from veracity_assets.cli.building import note_unanswered
from veracity_assets.cli.options import AsJson, DatasetName, ProjectFolder, results_of
from veracity_assets.cli.output import SHOWN, WORK_MISSING, counted, note, print_json, say, say_rest
from veracity_assets.cli.units import print_unit
from veracity_assets.errors import VeracityError
from veracity_assets.graph import reviewing
from veracity_assets.project.project import Project
from veracity_assets.report.grounding import review as reviews
from veracity_assets.report.published import Published
from veracity_assets.store.snapshots import Json


def review(
    dataset: DatasetName,
    unit: Annotated[str | None, typer.Argument(help="A unit's id. Without one, the queue.")] = None,
    approve: Annotated[str | None, typer.Option(metavar="REASON", help="Let it pass.")] = None,
    reject: Annotated[str | None, typer.Option(metavar="REASON", help="Make it fail.")] = None,
    evidence: Annotated[
        list[str] | None,
        typer.Option(
            metavar="QUOTE", help="Score it on these words of its source; may be repeated."
        ),
    ] = None,
    theme: Annotated[str | None, typer.Option(help="Correct its theme.")] = None,
    reviewer: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", envvar="VERACITY_REVIEWER", help="By default, your login name."
        ),
    ] = None,
    failed: Annotated[bool, typer.Option("--failed", help="List the failed units too.")] = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """List the units that wait for a person, or record a decision on one and apply it."""
    if approve is not None and reject is not None:
        raise VeracityError("Give --approve or --reject, not both.")
    actions = {
        "evidence": evidence and {},
        "theme": None if theme is None else {"theme": theme},
        "approve": None if approve is None else {"reason": approve},
        "reject": None if reject is None else {"reason": reject},
    }
    stated = {action: own for action, own in actions.items() if isinstance(own, dict)}
    published = results_of(project, dataset, "ground")
    if not unit:
        if stated:
            raise VeracityError(
                f"Name the unit: veracity review {dataset} UNIT --{min(stated)} ..."
            )
        waiting = reviews.queue(published, dataset, ["review", "fail"] if failed else ["review"])
        (print_json if as_json else _print_queue)(waiting)
        return
    if not stated:
        show(published, dataset, unit, as_json)
        return

    who = {"reviewer": reviewer or getpass.getuser()}
    decisions = [
        reviews.decide(published, dataset, unit, own | who | {"action": action}, evidence or ())
        for action, own in stated.items()
    ]
    if not (builder := reviewing.record(Project.load(project), dataset, decisions)):
        note(f"Recorded, but not yet in effect: `veracity run {dataset}` applies it.")
        raise typer.Exit(WORK_MISSING)
    show(Published(builder.bench.warehouse), dataset, unit, as_json)
    note_unanswered(builder.tally.unanswered)
    if builder.tally.unanswered:
        raise typer.Exit(WORK_MISSING)


def show(published: Published, dataset: str, wanted: str, as_json: bool) -> None:
    units = reviews.explain(published, dataset, wanted)
    if as_json:
        print_json({"dataset": dataset, "text_id": units[0]["text_id"], "units": units})
        return
    for unit in units:
        print_unit(unit, in_full=True)


def _print_queue(units: list[Json]) -> None:
    for unit in units[:SHOWN]:
        print_unit(unit)
    say_rest(units)
    if units:
        say(f"{counted(len(units), 'unit')} waiting. Add its id, and --approve or --reject REASON.")
    else:
        say("Nothing waits for review.")
