"""`ground` and `served`."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer

from veracity_assets.cli.options import (
    AsJson,
    DatasetName,
    Judges,
    MaxCalls,
    MaxCost,
    ProjectFolder,
    open_results,
)
from veracity_assets.cli.output import MISMATCH, WORK_MISSING, note, print_json, say
from veracity_assets.documents.collection import plugin_readers
from veracity_assets.documents.document import VOID, Document
from veracity_assets.documents.file_formats import file_readers, read_file, with_plugins
from veracity_assets.documents.places import place_of
from veracity_assets.documents.sentences import Span
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.ground import in_memory
from veracity_assets.jobs.ground.cli.units import print_unit
from veracity_assets.jobs.ground.review_log import Decision
from veracity_assets.jobs.ground.serving import Detail, for_readers, renumbered, served_text
from veracity_assets.jobs.ground.settings import Serving
from veracity_assets.models.budget import Limits
from veracity_assets.project.project import Project, nearest_root
from veracity_assets.project.settings import PrivacySettings
from veracity_assets.store.logs import reviews_of


def ground(
    text: Annotated[
        str, typer.Argument(help="The generated text, in quotes; - reads it from stdin.")
    ],
    source: Annotated[
        list[Path],
        typer.Option(
            metavar="FILE", help="The source that the text was written from; may be repeated."
        ),
    ],
    question: Annotated[
        str | None, typer.Option(help="The question that the text answers.")
    ] = None,
    serve: Annotated[
        Serving,
        typer.Option(help="`pruned` serves the parts that pass; `whole` serves all or nothing."),
    ] = "pruned",
    kind: Annotated[
        str, typer.Option(help="The kind of text: sentence, claim, thesis or summary.")
    ] = "sentence",
    threshold_set: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A set of thresholds in rubric/grounding.toml."),
    ] = None,
    judge: Judges = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Check one text against its source. No project is needed. Exit 1 unless all of it passes."""
    loaded = Project.for_one_check(root) if (root := project or nearest_root()) else None
    never_send = loaded.never_send if loaded else PrivacySettings().never_send
    readers = with_plugins(file_readers(never_send), plugin_readers(loaded) if loaded else {})
    documents = {path: read_file(path.expanduser(), readers) for path in source}
    for path in (path for path in source if documents[path].status in VOID):
        raise VeracityError(f"{path} is {documents[path].status}, so it supports nothing.")
    text, chunks = sys.stdin.read() if text == "-" else text, [documents[x].text for x in source]
    (result,) = in_memory.ground(
        [{"text": text, "source": chunks, "question": question, "kind": kind}],
        loaded,
        {"judges": judge or ["local"], "threshold_set": threshold_set, "serve": serve},
        Limits(max_calls, max_cost),
    )
    report = asdict(result)
    for passage in (passage for unit in report["units"] for passage in unit["evidence"]):
        passage |= _place_in([documents[path] for path in source], passage)
    for path, document in documents.items():
        for part, cause in document.unread:
            note(f"Not read: {path}, {part}: {cause}.")
    if as_json:
        print_json(report)
    else:
        for unit in report["units"]:
            print_unit(unit)
        served = sum(unit.served for unit in result.units)
        say(f"{served:,} of {len(result.units):,} may be served.")
    for cause in result.unanswered:
        note(f"A call went unanswered. {cause}")
    if result.verdict != "pass":
        raise typer.Exit(WORK_MISSING if result.unanswered else MISMATCH)


def _place_in(documents: Sequence[Document], passage: Mapping[str, Any]) -> dict[str, Any]:
    """The source is the documents' texts, with a blank line between each."""
    start, end = passage["start_char"], passage["end_char"]
    for document in documents:
        if start < (size := len(document.text) + 2):
            return place_of(document.as_row()["line_boxes"], Span(start, end))
        start, end = start - size, end - size
    return {}


def served(
    dataset: DatasetName,
    detail: Annotated[
        Detail,
        typer.Option("--verification-detail", help="How much detail --json gives for each unit."),
    ] = "basic",
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Print only the text of a `ground` dataset that may be shown to readers."""
    opened = open_results(project, dataset, job="ground")
    table = opened.published.table("served_units", dataset)
    reviews_of(opened.project, dataset, Decision)  # with a damaged log nothing is served
    units = [for_readers(unit, detail) for unit in renumbered(table).to_dicts()]
    if as_json:
        print_json(units)
        return
    for text_id, text_units in groupby(units, key=lambda unit: unit["text_id"]):
        say(text_id, "bold")
        say(served_text([*text_units]).strip() + "\n")
