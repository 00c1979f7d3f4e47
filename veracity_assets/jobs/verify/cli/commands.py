"""`check`, `explain` and `ask`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from veracity_assets.cli.building import note_rejected, note_unanswered
from veracity_assets.cli.job import Opened
from veracity_assets.cli.options import (
    AsJson,
    DatasetName,
    Everything,
    Judges,
    MaxCalls,
    MaxCost,
    ProjectFolder,
    open_results,
)
from veracity_assets.cli.output import WORK_MISSING, dollars, note, print_json, say
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify import follow_up, one_claim
from veracity_assets.jobs.verify.cli.explanation import print_explanation, print_overview
from veracity_assets.jobs.verify.reports import explanation
from veracity_assets.jobs.verify.snapshots.folder import latest_snapshot
from veracity_assets.models.budget import Limits
from veracity_assets.project.project import Project, nearest_root
from veracity_assets.project.settings import Collection
from veracity_assets.project.validation import validate

ClaimId = Annotated[str, typer.Argument(metavar="ID", help="The claim's id.")]


def check(
    claim: Annotated[str | None, typer.Argument(help="The claim, in quotes.")] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="ARTICLE", help="Check every claim in this article.")
    ] = None,
    corpus: Annotated[
        Path | None,
        typer.Option(help="A folder, file or glob of documents. By default, the project's."),
    ] = None,
    source_type: Annotated[
        str, typer.Option(help="The type of documents that do not state one.")
    ] = "unknown",
    rubric: Annotated[str, typer.Option(help="The rubric to score with.")] = "single_source",
    depth: Annotated[
        str, typer.Option(help="How thorough to be: quick, standard, full or forensic.")
    ] = "standard",
    judge: Judges = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    everything: Everything = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Check one claim, or an article's claims, against documents. No project is needed."""
    if (claim is None) == (file is None):
        raise VeracityError('Give either a "CLAIM" or --file ARTICLE.')
    documents = None
    if corpus:
        stated = {"path": str(corpus.expanduser().absolute()), "source_type": source_type}
        documents = validate(Collection, stated, "check")
    root = project or nearest_root()
    checked = one_claim.check(
        file.expanduser().absolute() if file else claim or "",
        Project.for_one_check(root) if root else None,
        documents,
        {"rubric": rubric, "depth": depth, "judges": judge or ["local"]},
        Limits(max_calls, max_cost),
    )
    explained = [explanation.explain(checked.manifest, record) for record in checked.records]
    if as_json:
        about = {"rejected_inputs": checked.rejected, "cost_usd": checked.tally.cost_usd}
        print_json(({"claims": explained} if file else explained[0]) | about)
    else:
        for claim_report in explained:
            print_explanation(claim_report, everything)
            say("")
        if file:
            print_overview(explained)
        if checked.tally.cost_usd:
            say(f"Cost: {dollars(checked.tally.cost_usd)}.", "dim")
        note_rejected(checked.rejected)
    note_unanswered(checked.tally.unanswered)
    if checked.tally.unanswered:
        raise typer.Exit(WORK_MISSING)


def show(opened: Opened, row_id: str, everything: bool = False) -> None:
    snapshot = latest_snapshot(opened.published, opened.dataset)
    explained = explanation.explain_published(snapshot, opened.dataset, row_id)
    opened.print(explained, partial(print_explanation, everything=everything))


def ask(
    dataset: DatasetName,
    claim_id: ClaimId,
    question: Annotated[str, typer.Argument(help="The question, in quotes.")],
    judge: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The judge that answers. By default the advisor, if there is one."
        ),
    ] = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question about a claim, citing only its stored evidence."""
    opened = open_results(project, dataset, job="verify")
    record = explanation.record_of(latest_snapshot(opened.published, dataset), dataset, claim_id)
    report, tally = follow_up.ask(opened.project, dataset, record, question, judge)
    if as_json:
        print_json(report)
    elif report["answer"] is not None:
        say(f"{report['answer']}\n")
        for item in report["items"]:
            known = filter(None, (item[name] for name in ("title", "item_id", "url")))
            say(f"[{item['number']}] {', '.join(known)}", "dim")
    for cause in tally.unanswered:
        note(f"There is no answer. {cause}")
    if tally.unanswered:
        raise typer.Exit(WORK_MISSING)
