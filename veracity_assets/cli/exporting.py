"""`export`."""

from pathlib import Path
from typing import Annotated, Literal

import polars as pl
import typer

from veracity_assets.cli.options import AsJson, ProjectFolder, results_of, snapshot_of
from veracity_assets.cli.output import counted, note, print_json, say
from veracity_assets.errors import VeracityError
from veracity_assets.project.project import Project
from veracity_assets.report.exports import tables
from veracity_assets.report.exports.audit import write_audit
from veracity_assets.report.exports.checksums import is_untouched, write_checksums
from veracity_assets.report.exports.claim_review import claim_review
from veracity_assets.report.worksheets.sheets import worksheets
from veracity_assets.store.files import aside, remove
from veracity_assets.store.snapshots import SnapshotFolder, as_bytes

Format = Literal["csv", "xlsx", "jsonl", "claimreview", "site", "audit"]
FOLDERS = ("site", "audit")
WRITERS = {"csv": tables.as_csv, "xlsx": tables.as_xlsx, "jsonl": tables.as_jsonl}


def export(
    dataset: Annotated[str, typer.Argument(help="A dataset; or for an audit, any snapshot.")],
    form: Annotated[
        Format,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="A table, schema.org markup, static pages, or a folder for an auditor.",
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="By default DATASET.csv, DATASET-site...")
    ] = None,
    excerpts: Annotated[
        bool, typer.Option(help="With the sources' words. Without them, they are only cited.")
    ] = True,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that export.")] = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Write results out, for someone without Veracity."""
    if (
        form != "audit"
        and not excerpts
        and Project.load(project).dataset(dataset).job == "worksheet"
    ):
        raise VeracityError(
            "A worksheet is made of its piece's words, so it takes no --no-excerpts."
        )
    if form in FOLDERS:
        path = (out or Path(f"{Path(dataset).name}-{form}")).expanduser().resolve()
        if path.exists() and not (path.is_dir() and not any(path.iterdir())):
            _require_leave(path, overwrite and is_untouched(path))
        with aside(path) as draft:
            _write_folder(form, dataset, project, draft, excerpts)
            write_checksums(draft)
            remove(path)
    else:
        content, path = _content(form, dataset, project), (out or Path()).expanduser()
        if path.is_dir():
            path /= f"{dataset}.{'claimreview.json' if form == 'claimreview' else form}"
        if path.exists():
            _require_leave(path, overwrite)
        with aside(path) as draft:
            draft.write_bytes(content)
    if as_json:
        print_json({"format": form, "path": path.absolute()})
    else:
        say(f"Wrote {path}.")


def _write_folder(form: str, name: str, folder: Path | None, draft: Path, excerpts: bool) -> None:
    if form == "audit":
        write_audit(SnapshotFolder(snapshot_of(name, folder)), draft, excerpts=excerpts)
        return
    from veracity_assets.web.pages.static_site import write_site

    project = Project.load(folder)
    published = results_of(folder, name, project.dataset(name).job)
    write_site(project, published, name, draft, excerpts=excerpts)


def _content(form: str, dataset: str, folder: Path | None) -> bytes:
    project = Project.load(folder)
    job = "verify" if form == "claimreview" else project.dataset(dataset).job
    published = results_of(folder, dataset, job)
    if (form, job) == ("xlsx", "worksheet"):
        from veracity_assets.report.worksheets.workbook import workbook

        return workbook(worksheets(published, dataset))
    rows = tables.result_rows(published, dataset, job)
    if job == "verify" and not project.settings.serve.publish_submissions:
        sent = published.table("submissions", dataset)["id"]
        rows = rows.remove(pl.col("claim_id").is_in(set(sent)))
        if len(sent):
            note(
                f"Left out, since `publish_submissions` is off: {counted(len(sent), 'submission')}."
            )
    if form in WRITERS:
        return WRITERS[form](rows)

    settings, at = (
        project.settings.serve,
        published.table("snapshots", dataset, age=0)["created_at"],
    )
    reviews = [claim_review(row, dataset, at[0], settings) for row in rows.iter_rows(named=True)]
    if unrated := reviews.count(None):
        note(f"Left out, being incomplete: {counted(unrated, 'claim')}.")
    if not (settings.publisher and settings.url):
        note("Search engines want an author and a URL. Give `publisher` and `url` under [serve].")
    return as_bytes([*filter(None, reviews)], indent=1)


def _require_leave(path: Path, is_given: bool) -> None:
    if not is_given:
        raise VeracityError(
            f"{path} already exists, and may hold someone's work. "
            "Choose another with --out. --overwrite replaces an export that nobody added to."
        )
