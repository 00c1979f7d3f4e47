"""What `ground` adds to the command line."""

from dataclasses import dataclass
from functools import partial
from types import MappingProxyType
from typing import Annotated

import typer

from veracity_assets.cli.evaluating import print_fit
from veracity_assets.cli.job import JobCommands, Opened
from veracity_assets.cli.output import counted, figure, note
from veracity_assets.cli.reviewing import record, text_option
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.ground.cli import units
from veracity_assets.jobs.ground.cli.commands import ground, served
from veracity_assets.jobs.ground.reports import tuning
from veracity_assets.jobs.ground.reports.evaluation import RecordedUnits
from veracity_assets.jobs.ground.reports.review import decide, in_full, waiting
from veracity_assets.jobs.ground.thresholds import add_threshold_set
from veracity_assets.store.snapshots import Json


@dataclass
class ReviewOptions:
    approve: Annotated[str | None, text_option("REASON", "Let a unit pass.")] = None
    reject: Annotated[str | None, text_option("REASON", "Make a unit fail.")] = None
    evidence: Annotated[
        list[str] | None,
        text_option(
            "QUOTE", "Rescore a unit against this quotation from its source; may be repeated."
        ),
    ] = None
    theme: Annotated[str | None, text_option("TEXT", "Correct a unit's theme.")] = None
    failed: Annotated[bool, typer.Option("--failed", help="List the failed units too.")] = False


class GroundCommands(JobCommands):
    commands = MappingProxyType({"ground": ground, "served": served})
    review_options = ReviewOptions

    print_summary = staticmethod(units.print_summary)
    print_moves = staticmethod(units.print_moves)
    described = staticmethod(units.described)
    print_evaluation = staticmethod(units.print_evaluation)
    explain = staticmethod(units.show)

    def review(self, opened: Opened, row_id: str | None, stated: Json, who: Json) -> None:
        published, dataset, failed = opened.published, opened.dataset, stated.pop("failed", False)
        if not row_id:
            rows = waiting(published, dataset, ["review", "fail"] if failed else ["review"])
            opened.print(in_full(published, dataset, rows), units.print_queue)
            return
        if {"approve", "reject"} <= stated.keys():
            raise VeracityError("Give --approve or --reject, not both.")
        fields = {"evidence": {}, "theme": {"theme": stated.get("theme")}}
        fields |= {ruling: {"reason": stated.get(ruling)} for ruling in ("approve", "reject")}
        quotations, show = stated.get("evidence", ()), partial(units.show, row_id=row_id)
        lines = [
            decide(
                published, dataset, row_id, fields[action] | who | {"action": action}, quotations
            )
            for action in fields
            if action in stated
        ]
        if lines:
            record(opened, lines, show, only_withdraws=stated.keys() == {"reject"})
        else:
            show(opened)

    def tune(self, opened: Opened, target_error: float | None) -> None:
        project, dataset = opened.project, opened.dataset
        tuned = tuning.tune(recorded := RecordedUnits(opened.published, dataset), target_error)
        rows = counted(tuned.n, "labelled row")
        accuracy = tuned.cross_validated["balanced_accuracy"]
        fitted_on = (
            f"{rows} of the dataset '{dataset}', "
            f"judged by {', '.join(recorded.snapshot.manifest.judges)}; "
            f"snapshot {recorded.snapshot.id}; cross-validated balanced accuracy {figure(accuracy)}"
        )
        name, path = add_threshold_set(project, dataset, tuned.dials, fitted_on)
        saved = {"threshold_set": name, "path": path, "fitted_on": fitted_on}
        usage = f'Added it to {path}. To use it, give a dataset threshold_set = "{name}".'
        changed = print_fit(opened, rows, tuned, dict(recorded.thresholds.dials), saved, usage)
        precision = tuned.cross_validated["precision"]
        if target_error is not None and precision is not None and 1 - precision > target_error:
            note(f"On rows that a fit did not see, {1 - precision:.0%} of passes were unfaithful.")
        if overriding := sorted(changed.keys() & project.dataset(dataset).dials.keys()):
            note(f"The dataset's own `dials` would override the set's: {', '.join(overriding)}.")
