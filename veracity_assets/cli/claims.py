"""`check` and `explain`."""

from pathlib import Path
from typing import Annotated

import typer

from veracity_assets.cli.building import note_rejected, note_unanswered
from veracity_assets.cli.explanation import print_explanation
from veracity_assets.cli.options import AsJson, DatasetName, ProjectFolder, results_of
from veracity_assets.cli.output import WORK_MISSING, print_json
from veracity_assets.graph.one_claim import check_claim
from veracity_assets.project.project import Project, nearest_root
from veracity_assets.project.settings import Collection
from veracity_assets.project.validation import validate
from veracity_assets.report import explanation

Everything = Annotated[bool, typer.Option("--all", help="Also show the items that were off topic.")]


def check(
    claim: Annotated[str, typer.Argument(help="The claim, in quotes.")],
    corpus: Annotated[
        Path | None,
        typer.Option(help="A folder, file or glob of documents. By default, the project's."),
    ] = None,
    source_type: Annotated[str, typer.Option(help="For documents that state none.")] = "unknown",
    rubric: Annotated[str, typer.Option(help="The rubric to score with.")] = "single_source",
    everything: Everything = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Check one claim against some documents. No project is needed."""
    documents = None
    if corpus:
        stated = {"path": str(corpus.expanduser().absolute()), "source_type": source_type}
        documents = validate(Collection, stated, "check")
    root = project or nearest_root()
    checked = check_claim(claim, Project.load(root) if root else None, documents, rubric)
    explained = explanation.explain(checked.manifest, checked.record)
    if as_json:
        print_json(explained | {"rejected_inputs": checked.rejected})
    else:
        print_explanation(explained, everything)
        note_rejected(checked.rejected)
    note_unanswered(checked.tally.unanswered)
    if explained["verdict"] == "incomplete":
        raise typer.Exit(WORK_MISSING)


def explain(
    dataset: DatasetName,
    claim_id: Annotated[str, typer.Argument(metavar="ID", help="The claim's id.")],
    everything: Everything = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show one claim's tree, its evidence by cluster, and each item's push."""
    snapshot = results_of(project, dataset).latest(dataset)
    explained = explanation.explain_published(snapshot, dataset, claim_id)
    if as_json:
        print_json(explained)
    else:
        print_explanation(explained, everything)
