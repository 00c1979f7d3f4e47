"""The server: its routes, its guards, how it answers what goes wrong, and starting it."""

import mimetypes
import signal
import socket
import sys
from collections.abc import Callable, Mapping
from importlib.metadata import version

import duckdb
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from veracity_assets.errors import NotFound, VeracityError
from veracity_assets.progress import stderr
from veracity_assets.project.jobs import all_jobs
from veracity_assets.project.project import Project
from veracity_assets.web.api import routes as api
from veracity_assets.web.guard import Guard, is_loopback, public_names
from veracity_assets.web.job import pages_of
from veracity_assets.web.pages import review_log, reviewing, signing_in, submitting, unsent
from veracity_assets.web.pages import routes as pages
from veracity_assets.web.pages.rendering import STATIC
from veracity_assets.web.pages.responses import error_page
from veracity_assets.web.people import People, RateLimit
from veracity_assets.web.results import LatestResults
from veracity_assets.web.runs import Runs, RunState, Worker
from veracity_assets.web.state import AppState

STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
"""Windows' registry may give others, which a browser would then refuse."""


def create_app(
    project: Project, host: str, work: Callable[[str], RunState], owner: str | None = None
) -> FastAPI:
    """`work` makes a dataset's run. `owner` is who reviews, where there are no tokens."""
    settings, people = project.settings.serve, People(project.settings.serve, owner)
    if not people.have_tokens and not all(map(is_loopback, [host, *public_names(settings)])):
        name = min(name for name in [host, *public_names(settings)] if not is_loopback(name))
        raise VeracityError(
            f"Others could reach the server at {name}, so it takes tokens. In veracity.toml, name "
            'each person under [serve.readers] or [serve.reviewers]: editor = "EDITOR_TOKEN".'
        )
    project.select(settings.submit_to)
    app = FastAPI(
        title="Veracity",
        version=version("veracity-assets"),
        description=api.__doc__ or "",
        openapi_url=f"{api.PREFIX}/openapi.json",
        docs_url=None,  # these load their scripts from another host
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    limit = RateLimit(settings.submissions_per_minute)
    latest = LatestResults(project)
    runs = Runs(work, lambda dataset: latest.current().results(dataset))
    app.state.veracity = AppState(settings, latest, people, limit, runs)
    jobs = [*map(pages_of, all_jobs())]
    app.include_router(api.whole_api(jobs))
    app.include_router(review_log.router, include_in_schema=False)
    of_jobs = (job.routers[0] for job in jobs)
    app.include_router(submitting.router, include_in_schema=False)
    for router in (pages.router, reviewing.router, signing_in.router, *of_jobs):
        app.include_router(router, include_in_schema=False)
    for suffix, media_type in STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=settings.max_request_bytes)
    app.middleware("http")(Guard(settings, host))
    for kind in (HTTPException, RequestValidationError, VeracityError, duckdb.IOException):
        app.add_exception_handler(kind, _on_error)
    return app


async def _on_error(request: Request, error: Exception) -> Response:
    headers: Mapping[str, str] | None = None
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        status, detail = 422, f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
        if isinstance(problem.get("input"), bytes):
            detail = "Send JSON, with `Content-Type: application/json`."
    elif isinstance(error, NotFound):
        status, detail = 404, str(error)
    else:
        stderr.print(f"Error: {error}")  # it may name files
        status, detail = 503, "The results cannot be read just now. The server's log says why."
    detail = detail.encode(errors="replace").decode()
    if request.url.path.startswith(f"{api.PREFIX}/"):
        return JSONResponse({"detail": detail}, status, headers)
    if fields := await unsent.refused_fields(request, status):
        return await run_in_threadpool(unsent.refusal_page, request, status, detail, fields, error)
    return await run_in_threadpool(error_page, request, status, detail)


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
    # Uvicorn passes the signal on, once it has stopped.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
    finally:
        worker.stop()
