"""`review`: decisions on a `ground` dataset's units, and corrections of a `verify` one's claims."""

import getpass
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import typer

from veracity_assets.cli import claims, corrections, units
from veracity_assets.cli.building import note_unanswered
from veracity_assets.cli.options import (
    AsJson,
    DatasetName,
    ProjectFolder,
    Reviewer,
    job_of,
    results_of,
)
from veracity_assets.cli.output import WORK_MISSING, note, print_json
from veracity_assets.errors import Conflict, VeracityError
from veracity_assets.graph import deciding
from veracity_assets.graph.builder import Builder
from veracity_assets.graph.unattended import catch_up
from veracity_assets.graph.views import queryable
from veracity_assets.project.project import Project
from veracity_assets.report.grounding import review as of_units
from veracity_assets.report.published import Published
from veracity_assets.report.verdicts import review as of_claims
from veracity_assets.store.logs import Review, read_log, reviews_of
from veracity_assets.store.snapshots import Json
from veracity_assets.store.warehouse import Warehouse
from veracity_assets.verify.corrections.log import DIRECTIONS, NUMBERS, Correction

OF_A_JUDGMENT = {"item", "leaf", "judge", *NUMBERS}
FIELDS = {"exclude": "item_id", "item": "item_id", "leaf": "leaf_id"}


def _text(metavar: str, about: str) -> Any:
    return typer.Option(metavar=metavar, help=about)


Number = Annotated[float | None, typer.Option(min=0, max=1, metavar="X", help="Of that --item.")]


def review(
    dataset: DatasetName,
    subject: Annotated[
        str | None,
        typer.Argument(metavar="[ID]", help="A unit's or a claim's. Without, the queue."),
    ] = None,
    approve: Annotated[str | None, _text("REASON", "Let a unit pass.")] = None,
    reject: Annotated[str | None, _text("REASON", "Make a unit fail.")] = None,
    evidence: Annotated[
        list[str] | None,
        _text("QUOTE", "Score a unit on these words of its source; may be repeated."),
    ] = None,
    theme: Annotated[str | None, _text("TEXT", "Correct a unit's theme.")] = None,
    failed: Annotated[bool, typer.Option("--failed", help="List the failed units too.")] = False,
    verdict: Annotated[str | None, _text("WORD", "Set a claim's verdict.")] = None,
    exclude: Annotated[
        str | None, _text("ITEM_ID", "Leave this out of a claim's evidence.")
    ] = None,
    item: Annotated[str | None, _text("ITEM_ID", "Change the judgment of this item.")] = None,
    direction: Annotated[
        Literal["for", "against", "neither"] | None, typer.Option(help="Of that --item.")
    ] = None,
    strength: Number = None,
    directness: Number = None,
    quality: Number = None,
    leaf: Annotated[str | None, _text("LEAF_ID", "Where that --item is under several.")] = None,
    judge: Annotated[str | None, _text("NAME", "Whose judgment. By default, everyone's.")] = None,
    undo: Annotated[
        bool, typer.Option("--undo", help="Take back a claim's corrections, or an --item's.")
    ] = False,
    reason: Annotated[str | None, _text("TEXT", "Why. Every correction takes one.")] = None,
    overrule: Annotated[
        bool, typer.Option("--overrule", help="Replace another reviewer's decision.")
    ] = False,
    reviewer: Reviewer = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """List what waits for a person, or record a decision and apply it."""
    for_units = _given(approve=approve, reject=reject, evidence=evidence or None, theme=theme)
    for_claims = _given(
        verdict=verdict, exclude=exclude, item=item, undo=undo or None, reason=reason
    )
    for_claims |= _given(direction=direction, strength=strength, directness=directness)
    for_claims |= _given(quality=quality, leaf=leaf, judge=judge)
    if (job := job_of(project, dataset)) == "worksheet":
        raise VeracityError(
            f"Pieces take no decisions. `veracity worksheet {dataset}` shows their rows."
        )
    is_ground = job == "ground"
    published = results_of(project, dataset, "ground" if is_ground else "verify")
    stated, foreign = (for_units, for_claims) if is_ground else (for_claims, for_units)
    noun = "unit" if is_ground else "claim"
    if foreign:
        raise VeracityError(f"--{min(foreign)} is not for the {noun}s that '{dataset}' has.")
    loaded = Project.load(project)
    if not subject:
        if stated:
            raise VeracityError(
                f"Name the {noun}: veracity review {dataset} ID --{min(stated)} ..."
            )
        if is_ground:
            rows = of_units.waiting(
                published, dataset, ["review", "fail"] if failed else ["review"]
            )
            waiting = of_units.in_full(published, dataset, rows)
        else:
            log = read_log(loaded.review_log(dataset), Correction)
            waiting = of_claims.waiting(published, dataset, log).to_dicts()
        (print_json if as_json else (units if is_ground else corrections).print_queue)(waiting)
        return

    builder = None
    if stated:
        who = {"reviewer": reviewer or getpass.getuser(), "overrules": overrule}
        lines = (_decisions if is_ground else _corrections)(
            loaded, published, dataset, subject, stated, who
        )
        builder = _record(loaded, dataset, lines, only_withdraws=stated.keys() == {"reject"})
        published = Published(queryable(loaded))
    if is_ground:
        units.show(published, dataset, subject, as_json)
    elif not undo or subject in published.latest(dataset).index:
        claims.show(published, dataset, subject, as_json)
    if builder and builder.tally.unanswered:
        note_unanswered(builder.tally.unanswered)
        raise typer.Exit(WORK_MISSING)


def _record(
    project: Project, dataset: str, lines: Sequence[Review], *, only_withdraws: bool
) -> Builder | None:
    """Record them, and make the run that applies them. A rejection needs no run to take effect."""
    try:
        deciding.record(project, dataset, lines)
    except Conflict as conflict:
        raise VeracityError(f"{conflict}\nTo replace it, add --overrule.") from None
    must_wait = only_withdraws and Warehouse.of(project).is_being_written()
    if builder := None if must_wait else catch_up(project, dataset):
        return builder
    if not only_withdraws:
        note(f"Recorded, but not yet in effect: `veracity run {dataset}` applies it.")
        raise typer.Exit(WORK_MISSING)
    note(f"It is no longer served. `veracity run {dataset}` records that in a snapshot.")
    return None


def _given(**options: object) -> Json:
    return {name: value for name, value in options.items() if value is not None}


def _decisions(
    project: Project, published: Published, dataset: str, unit: str, stated: Json, who: Json
) -> Sequence[Review]:
    if {"approve", "reject"} <= stated.keys():
        raise VeracityError("Give --approve or --reject, not both.")
    fields = {"evidence": {}, "theme": {"theme": stated.get("theme")}}
    fields |= {ruling: {"reason": stated.get(ruling)} for ruling in ("approve", "reject")}
    quotations = stated.get("evidence", ())
    return [
        of_units.decide(published, dataset, unit, own | who | {"action": action}, quotations)
        for action, own in fields.items()
        if action in stated
    ]


def _corrections(
    project: Project, published: Published, dataset: str, claim_id: str, stated: Json, who: Json
) -> Sequence[Review]:
    action = next((name for name in ("undo", "verdict", "exclude") if name in stated), "judgment")
    allowed = {"reason", action} | {"undo": {"item"}, "judgment": OF_A_JUDGMENT}.get(action, set())
    if stray := stated.keys() - allowed:
        raise VeracityError(
            f"--{min(stray)} does not go with --{action}. Make one correction at a time."
        )
    if action == "judgment" and not ("item" in stated and stated.keys() & set(NUMBERS)):
        raise VeracityError(
            f"Give --verdict, --exclude, --undo, or --item with --{' or --'.join(NUMBERS)}."
        )
    if "reason" not in stated:
        raise VeracityError("A correction needs its --reason.")
    fields = {FIELDS.get(name, name): value for name, value in stated.items() if name != "undo"}
    fields |= who | {"action": action, "direction": DIRECTIONS.get(stated.get("direction", ""))}
    log = reviews_of(project, dataset, Correction)
    return [of_claims.propose(published, dataset, claim_id, fields, log)]
