"""Keeping other sites out: the Host and Origin that are accepted, and what a page may load."""

import ipaddress
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from starlette.concurrency import run_in_threadpool

from veracity_assets.project.serving import ServeSettings
from veracity_assets.web.pages.responses import error_page

POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'"
)
HEADERS = {
    "Content-Security-Policy": f"{POLICY}; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def public_names(settings: ServeSettings) -> set[str]:
    """The names by which others reach the server."""
    return {name.casefold() for name in (*settings.hosts, _host(settings.url or "")) if name}


class Guard:
    """A name can be pointed at this machine by anyone who owns it, and an address cannot."""

    def __init__(self, settings: ServeSettings, bound_to: str) -> None:
        self._names = public_names(settings) | {bound_to.casefold()}
        self._is_open = not is_loopback(bound_to)
        self._limit = settings.max_request_bytes
        url = urlsplit(settings.url or "")
        self._public_origin = f"{url.scheme}://{url.netloc}".casefold()

    async def __call__(
        self, request: Request, answer: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        response = self._refusal(request) or await answer(request)
        if response.status_code == 413:
            detail = f"The limit is {self._limit:,} bytes."
            if request.url.path.startswith("/api/"):
                response = JSONResponse({"detail": detail}, 413)
            else:
                response = await run_in_threadpool(error_page, request, 413, detail)
        response.headers.update(HEADERS)
        # Back shows a stored page without asking again, even after signing out.
        is_static = request.url.path.startswith("/static/")
        response.headers.setdefault("Cache-Control", "no-cache" if is_static else "no-store")
        return response

    def _refusal(self, request: Request) -> Response | None:
        authority = request.headers.get("host", "").casefold()
        host = "" if set(authority) & set("@/?#") else _host(f"//{authority}")
        if not (is_loopback(host) or host in self._names or (self._is_open and _address(host))):
            return JSONResponse({"detail": "That Host is not among `hosts` under [serve]."}, 400)
        allowed = (None, self._public_origin, f"http://{authority}", f"https://{authority}")
        is_a_foreign_write = request.method not in ("GET", "HEAD") and (
            request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        )
        if request.headers.get("origin") not in allowed or is_a_foreign_write:
            return JSONResponse({"detail": "A request from another site is refused."}, 403)
        return None


def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
