"""`export`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from veracity_assets.cli.job import Opened, commands_of
from veracity_assets.cli.options import AsJson, ProjectFolder, open_results, snapshot_of
from veracity_assets.cli.output import print_json, say
from veracity_assets.engine.reports import exports
from veracity_assets.errors import VeracityError, suggest
from veracity_assets.project.jobs import all_jobs
from veracity_assets.project.project import Project
from veracity_assets.store.files import atomic_write, remove
from veracity_assets.store.snapshots import SnapshotFolder

FOLDERS = ("site", "audit")
WRITERS = {"csv": exports.as_csv, "xlsx": exports.as_xlsx, "jsonl": exports.as_jsonl}


def export(
    dataset: Annotated[str, typer.Argument(help="A dataset. For the audit format, any snapshot.")],
    form: Annotated[
        str,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="csv, xlsx, jsonl, site, audit, or a job's format, such as claimreview.",
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH", help="Where to write. By default DATASET.csv, DATASET-site and so on."
        ),
    ] = None,
    excerpts: Annotated[
        bool, typer.Option(help="Whether to quote the sources, or only cite them.")
    ] = True,
    with_failures: Annotated[
        bool,
        typer.Option(
            "--with-failures",
            help="In a table of generated text, include the text that is not served.",
        ),
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an existing export.")
    ] = False,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Export results, for someone who does not have Veracity."""
    form = form.casefold()
    known = {*FOLDERS, *WRITERS, *(x for job in all_jobs() for x in commands_of(job).exports)}
    if form not in known:
        raise VeracityError(f"--format: there is no format '{form}'. {suggest(form, known)}")
    if with_failures and form not in WRITERS:
        raise VeracityError(f"--with-failures is for the formats {', '.join(WRITERS)}.")
    if form != "audit" and not excerpts:
        job = Project.load(project).job(dataset)
        if not commands_of(job).exports_without_excerpts:
            raise VeracityError(
                f"A {job.name} quotes its {job.entry}, so it takes no --no-excerpts."
            )
    if form in FOLDERS:
        path = (out or Path(f"{Path(dataset).name}-{form}")).expanduser().resolve()
        if path.exists() and not (path.is_dir() and not any(path.iterdir())):
            _require_leave(path, overwrite and exports.is_untouched(path))
        with atomic_write(path) as draft:
            _write_folder(form, dataset, project, draft, excerpts)
            exports.write_checksums(draft)
            remove(path)
    else:
        opened = replace(open_results(project, dataset), excerpts=excerpts)
        suffix, content = _content(form, opened, with_failures)
        path = (out or Path()).expanduser()
        if path.is_dir():
            path /= f"{dataset}.{suffix}"
        if path.exists():
            _require_leave(path, overwrite)
        with atomic_write(path) as draft:
            draft.write_bytes(content)
    if as_json:
        print_json({"format": form, "path": path.absolute()})
    else:
        say(f"Wrote {path}.")


def _write_folder(form: str, name: str, folder: Path | None, draft: Path, excerpts: bool) -> None:
    if form == "audit":
        exports.write_audit(SnapshotFolder(snapshot_of(name, folder)), draft, excerpts=excerpts)
        return
    from veracity_assets.web.pages.static_site import write_site

    opened = open_results(folder, name)
    write_site(opened.project, opened.published, name, draft, excerpts=excerpts)


def _content(form: str, opened: Opened, with_failures: bool) -> tuple[str, bytes]:
    """With the suffix of its file."""
    job = opened.job
    if form in (of_job := commands_of(job).exports):
        suffix, write = of_job[form]
        return suffix, write(opened)
    if form not in WRITERS:
        raise job.lacks(f"export --format {form}")
    rows = job.rows_with_failures if with_failures else job.rows
    return form, WRITERS[form](rows(opened.project, opened.published, opened.dataset))


def _require_leave(path: Path, is_given: bool) -> None:
    if not is_given:
        raise VeracityError(
            f"{path} already exists, and may hold someone's work. "
            "Choose another with --out. --overwrite replaces an export that nobody added to."
        )
