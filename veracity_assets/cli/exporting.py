"""`export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from veracity_assets.cli.options import AsJson, ProjectFolder, results_of, snapshot_of
from veracity_assets.cli.output import print_json, say
from veracity_assets.errors import VeracityError
from veracity_assets.report.audit import is_only_an_audit, write_audit
from veracity_assets.report.worksheets.sheets import worksheets
from veracity_assets.store.files import aside, remove
from veracity_assets.store.snapshots import SnapshotFolder


def export(
    dataset: Annotated[str, typer.Argument(help="A dataset; or for an audit, any snapshot.")],
    form: Annotated[
        Literal["xlsx", "audit"],
        typer.Option("--format", help="Worksheets as a workbook, or a folder for an auditor."),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="By default DATASET.xlsx or DATASET-audit.")
    ] = None,
    excerpts: Annotated[
        bool, typer.Option(help="With the sources' words. Without them, they are only cited.")
    ] = True,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that export.")] = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Write results out, for someone without Veracity."""
    if form == "audit":
        snapshot = SnapshotFolder(snapshot_of(dataset, project))
        path = (out or Path(f"{Path(dataset).name}-audit")).expanduser().resolve()
        if path.exists() and not (path.is_dir() and not any(path.iterdir())):
            _require_leave(path, overwrite and is_only_an_audit(path))
        with aside(path) as draft:
            write_audit(snapshot, draft, excerpts=excerpts)
            remove(path)
    else:
        from veracity_assets.report.worksheets.workbook import workbook

        if not excerpts:
            raise VeracityError(
                "A worksheet is made of its piece's words, so it takes no --no-excerpts."
            )
        report = worksheets(results_of(project, dataset, "worksheet"), dataset)
        path = (out or Path()).expanduser()
        path = path / f"{dataset}.{form}" if path.is_dir() else path
        if path.exists():
            _require_leave(path, overwrite)
        with aside(path) as draft:
            draft.write_bytes(workbook(report))
    if as_json:
        print_json({"format": form, "path": path.absolute()})
    else:
        say(f"Wrote {path}.")


def _require_leave(path: Path, is_given: bool) -> None:
    if not is_given:
        raise VeracityError(
            f"{path} already exists, and may hold someone's work. "
            "Choose another with --out. --overwrite replaces an export that nobody added to."
        )
