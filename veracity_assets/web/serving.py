"""Starting the server."""

import signal
import socket
import sys

import uvicorn

from veracity_assets.errors import VeracityError
from veracity_assets.progress import stderr
from veracity_assets.project.project import Project
from veracity_assets.web.app import create_app
from veracity_assets.web.runs import Worker


def serve(project: Project, host: str, port: int, owner: str | None) -> None:
    app, is_v6 = create_app(project, host, worker := Worker(project.root), owner), ":" in host
    try:
        family = socket.AF_INET6 if is_v6 else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise VeracityError(
            f"{host}, port {port}: {cause}. Try another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for name in app.state.veracity.latest.current().datasets:
        # The last server may have stopped with some of these still queued.
        if project.review_log(name).exists() or project.submission_log(name).exists():
            app.state.veracity.runs.ask_for(name)
    stderr.print(f"Serving http://{f'[{host}]' if is_v6 else host}:{port}. Ctrl-C stops it.")
    signal.signal(
        signal.SIGTERM, lambda *_: sys.exit()
    )  # uvicorn passes it on, once it has stopped
    try:
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
    finally:
        worker.stop()
