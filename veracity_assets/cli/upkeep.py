"""`lock`, `purge` and `gc`."""

import getpass
import sys
from datetime import timedelta
from typing import Annotated

import typer

from veracity_assets.cli.options import AsJson, ProjectFolder, Reviewer
from veracity_assets.cli.output import counted, note, print_json, print_table, say
from veracity_assets.engine.garbage import collect_garbage
from veracity_assets.errors import VeracityError
from veracity_assets.models.locking import write_lock
from veracity_assets.project.lock import LOCK_FILE, Lock
from veracity_assets.project.project import Project, find_root

COPIES_SHOWN = 10


def lock(
    upgrade: Annotated[
        bool,
        typer.Option(
            "--upgrade",
            help="Replace the pinned choices with the newest. `plan --upgrade` previews the cost.",
        ),
    ] = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Pin the prompts, rubrics, models and dtype in veracity.lock. A run does this too."""
    before, loaded = Lock.read(find_root(project)), Project.load(project, upgraded=upgrade)
    write_lock(loaded, loaded.settings.datasets)
    changes = [(name, *both) for name, both in before.changes_to(loaded.lock).items()]
    if as_json:
        listed = [dict(zip(("name", "before", "after"), row, strict=True)) for row in changes]
        print_json({"lock": loaded.lock.model_dump(), "changes": listed})
    elif changes:
        print_table(("name", "before", "after"), ((x or "" for x in row) for row in changes))
        say(f"\nWrote {LOCK_FILE}. `veracity plan` shows what the next run will cost.")
    else:
        say(f"{LOCK_FILE} stays as it is.")


def purge(
    collection: Annotated[str, typer.Argument(help="A collection's name.")],
    doc_id: Annotated[str, typer.Argument(help="The document's id in that collection.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation.")] = False,
    reviewer: Reviewer = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Remove a document's text from all stored data, and keep it out of later runs."""
    from veracity_assets.engine.takedown import purging

    loaded = Project.load(project)
    if not yes:
        note(
            f"This removes the text of '{doc_id}' from every table, answer and snapshot, for good."
        )
        note("Purge it? [y/N]")
        if sys.stdin.readline().strip().casefold() not in ("y", "yes"):
            raise VeracityError("Nothing was purged. --yes purges without asking.")
    report = purging.purge(loaded, collection, doc_id, reviewer or getpass.getuser())
    if as_json:
        print_json(report)
    else:
        where = ", ".join(counted(report[f"{x}s"], x) for x in ("table", "snapshot", "answer"))
        say(f"Purged '{doc_id}' from {where}. Your own copy of it was not touched.")
        if loaded.settings.cluster.is_shared:
            say("Other machines and workers purge their copies when they next open them.")
        say("`veracity run` gives verdicts without it.")
    for folder in report["damaged"]:
        note(f"{folder} has a damaged file. Where that held the document's words, it was emptied.")
    if copies := report["also_in"]:
        more = ", ..." * (len(copies) > COPIES_SHOWN)
        note(f"Some of its words stay, as those of: {', '.join(copies[:COPIES_SHOWN])}{more}")


def gc(
    grace_minutes: Annotated[
        int,
        typer.Option(
            min=0, max=10**7, help="Keep files that were replaced less than this many minutes ago."
        ),
    ] = 60,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would be deleted, and delete nothing.")
    ] = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Delete table files that are no longer in use. Keeps snapshots and cached answers."""
    sizes = collect_garbage(
        Project.load(project), timedelta(minutes=grace_minutes), dry_run=dry_run
    )
    if as_json:
        print_json({"files": list(sizes), "bytes": sum(sizes.values()), "dry_run": dry_run})
    else:
        did = "Would delete" if dry_run else "Deleted"
        say(f"{did} {counted(len(sizes), 'file')}, {sum(sizes.values()) / 1e6:,.1f} MB.")
