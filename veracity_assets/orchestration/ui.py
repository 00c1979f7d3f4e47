"""Dagster's UI and daemon, on the same home that `veracity run` records its runs in."""

import os
import signal
import socket
import subprocess
import sys
from typing import NoReturn

from veracity_assets.engine.context import ExecutionContext
from veracity_assets.errors import VeracityError
from veracity_assets.orchestration.home import dagster_home
from veracity_assets.progress import stderr
from veracity_assets.project.project import Project
from veracity_assets.project.shipped import SHIPPED

HOST = "127.0.0.1"


def serve(project: Project, port: int) -> NoReturn:
    """Become `dagster dev`, so that Ctrl-C and signals reach it directly."""
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise VeracityError(f"Port {port}: {cause}. Choose another with --port.") from None
    home, page = dagster_home(project), opening_page(project)
    stderr.print(f"Dagster's UI is starting at http://{HOST}:{port}{page} (Ctrl-C stops it).")
    workspace = str(SHIPPED / "starter" / "workspace.yaml")
    options = [f"--workspace={workspace}", f"--host={HOST}", f"--port={port}"]
    os.environ.update(DAGSTER_HOME=str(home), VERACITY_PROJECT=str(project.root))
    os.chdir(home)  # elsewhere, Dagster warns of any dagster.yaml that it finds
    python = [sys.executable, "-W", "ignore:Function `dev_command`"]  # advice for other projects
    command = [*python, "-m", "dagster", "dev", "--log-level=warning", *options]
    if sys.platform == "win32":  # where `exec` would give the prompt back while Dagster runs
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


def opening_page(project: Project) -> str:
    """The group of assets that leads to the first dataset's results."""
    results = project.job(project.select(None)[0]).results
    graph = ExecutionContext.of(project).assets
    asset = next(asset for step, asset in graph.of_step.items() if results in step.tables)
    return f"/locations/veracity/asset-groups/{asset.group}"
