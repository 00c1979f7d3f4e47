"""`init` and `doctor`, and the servers: `ui`, `serve` and `worker`."""

import shlex
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from veracity_assets.cli.options import AsJson, ProjectFolder, Reviewer
from veracity_assets.cli.output import MISMATCH, print_json, printable, say, stdout
from veracity_assets.errors import VeracityError
from veracity_assets.project.project import SETTINGS_FILE, Project
from veracity_assets.project.scaffold import create_project


def init(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="Where to create it. By default, the current folder."),
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Include the fictional demo.")] = False,
    project: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Create a project."""
    folder = (folder or project or Path()).expanduser()
    create_project(folder, demo=demo)
    first = (
        "Next" if demo else "Put documents in data/documents and claims in data/claims.csv. Then"
    )
    quoted = (subprocess.list2cmdline if sys.platform == "win32" else shlex.join)([str(folder)])
    say(f"Made a project in {folder}. {first}:\n\n  cd {quoted}\n  veracity run")


def doctor(project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """Test each judge and collection, and look for damaged files. Exit 1 if any fails."""
    from veracity_assets.engine.diagnosis import diagnose

    findings = []
    for finding in diagnose(Project.load(project)):
        findings.append(finding)
        if not as_json:
            mark = Text("ok    ", "green") if finding.ok else Text("FAILED", "bold red")
            stdout.print(mark, f"{finding.name}: {printable(finding.detail)}", soft_wrap=True)
    is_well = all(finding.ok for finding in findings)
    if as_json:
        print_json({"ok": is_well, "checks": [vars(finding) for finding in findings]})
    if not is_well:
        raise typer.Exit(MISMATCH)


def ui(
    port: Annotated[
        int, typer.Option(min=1, max=65535, help="The port to listen on, at 127.0.0.1.")
    ] = 3000,
    project: ProjectFolder = None,
) -> None:
    """Serve Dagster's UI on this project's assets and runs."""
    from veracity_assets.orchestration.ui import serve

    serve(Project.load(project), port)


def serve(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8000,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="The address to listen on. Any but loopback requires access tokens.",
        ),
    ] = "127.0.0.1",
    reviewer: Reviewer = None,
    project: ProjectFolder = None,
) -> None:
    """Serve the web pages and the API, for readers and reviewers."""
    from veracity_assets.web.app import serve

    serve(Project.load(project), host, port, reviewer)


def worker(
    name: Annotated[
        str | None, typer.Option(help="The worker's name. By default, its process id.")
    ] = None,
    project: ProjectFolder = None,
) -> None:
    """Start a cluster worker, which executes queued runs one at a time."""
    if not (loaded := Project.load(project)).settings.cluster.redis_url_env:
        raise VeracityError(f"{loaded.root / SETTINGS_FILE}: [cluster] has no `redis_url_env`.")
    from veracity_assets.orchestration.workers import work

    work(loaded, name)
