"""Arguments that several commands take, and the project and results that they lead to."""

import math
import re
from pathlib import Path
from typing import Annotated

import typer

from veracity_assets.cli.job import Opened
from veracity_assets.cli.output import note
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.graph import tasks
from veracity_assets.engine.planner import first_stale
from veracity_assets.engine.reports.published import Published
from veracity_assets.engine.views import queryable
from veracity_assets.errors import VeracityError, suggest
from veracity_assets.project.project import Project, nearest_root
from veracity_assets.store.history import History, find_snapshot, tags
from veracity_assets.store.snapshots import MANIFEST
from veracity_assets.store.warehouse import Warehouse


def _a_number(value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise typer.BadParameter("that is not a number.")
    return value


ProjectFolder = Annotated[
    Path | None,
    typer.Option(
        "--project", metavar="DIR", help="The project. By default, the nearest one upwards."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone on stdout.")]
MaxCalls = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="Make at most N calls to judges.")
]
MaxCost = Annotated[
    float | None,
    typer.Option(
        min=0, metavar="USD", callback=_a_number, help="Spend at most this many US dollars."
    ),
]
Judges = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A judge in veracity.toml; repeat it for a panel."),
]
Reviewer = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        envvar="VERACITY_REVIEWER",
        help="The name to record. By default, your login name.",
    ),
]
Reference = Annotated[
    str,
    typer.Argument(
        help="A snapshot's folder, id or tag; DATASET for its latest; DATASET~1 for the previous."
    ),
]
Everything = Annotated[
    bool,
    typer.Option("--all", help="Show everything, including off-topic evidence."),
]
DatasetName = Annotated[str, typer.Argument(help="A dataset in veracity.toml.")]
DatasetNames = Annotated[
    list[str] | None, typer.Argument(help="The datasets to include. By default, all.")
]


def snapshot_of(reference: str, folder: Path | None) -> Path:
    """A snapshot's folder needs no project."""
    if _is_a_folder(reference, folder):
        return Path(reference).expanduser()
    project = Project.load(folder)
    named = re.fullmatch(r"(.*?)(?:~(\d{1,9}))?", reference, re.S)
    if named and named[1] in project.settings.datasets:
        return Published(queryable(project)).folder(named[1], int(named[2] or 0))
    if found := find_snapshot(warehouse := Warehouse.of(project), reference):
        return found
    raise VeracityError(
        f"'{reference}' is not a folder, a dataset, a tag, or the start of just one snapshot's id. "
        + suggest(reference, [*project.settings.datasets, *tags(warehouse)])
    )


def dataset_of(reference: str, folder: Path | None) -> tuple[Project, str] | None:
    """The dataset that a reference names, or else the one for which its snapshot is newest."""
    if _is_a_folder(reference, folder):
        return None
    project = Project.load(folder)
    if (named := reference.partition("~")[0]) in project.settings.datasets:
        return project, named
    wanted, warehouse = snapshot_of(reference, folder).name, Warehouse.of(project)
    taken = {name: History(warehouse, name).snapshot_ids for name in project.settings.datasets}
    ages = {name: ids.index(wanted) for name, ids in taken.items() if wanted in ids}
    return (project, min(ages, key=ages.__getitem__)) if ages else None


def _is_a_folder(reference: str, project: Path | None) -> bool:
    given = Path(reference).expanduser()
    return (given / MANIFEST).exists() or given.name != reference or not (project or nearest_root())


def open_results(
    folder: Path | None, dataset: str, as_json: bool = False, job: str | None = None
) -> Opened:
    """What was last published, with a warning if the project has been edited since."""
    project = Project.load(folder)
    if (actual := project.dataset(dataset).job) != (job or actual):
        raise VeracityError(f"That is for `{job}` datasets, and '{dataset}' is a `{actual}` one.")
    published = Published(queryable(project))
    published.folder(dataset)
    if stale := staleness(project, dataset):
        note(stale)
    return Opened(project, published, dataset, as_json, stale)


def staleness(project: Project, dataset: str) -> str | None:
    try:
        stale = first_stale(ExecutionContext.of(project), tasks(project, [dataset]))
    except VeracityError as error:
        return f"These are the last run's results; its inputs cannot be read now. {error}"
    if stale:
        return f"These results are stale ({stale[1]}). `veracity run {dataset}` updates them."
    return None
