"""A view, answered in the visitor's language."""

from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from veracity_assets.web import reviews
from veracity_assets.web.pages.language import LANGUAGES, preferred
from veracity_assets.web.pages.links import ServerLinks
from veracity_assets.web.pages.rendering import View, render
from veracity_assets.web.results import Results
from veracity_assets.web.state import state_of

LANGUAGE_COOKIE = "veracity_lang"
A_YEAR_S = 365 * 24 * 3600


def page(
    request: Request, view: View, results: Results | None = None, status: int = 200
) -> Response:
    """`?lang=` is remembered, and comes before the browser's own choice."""
    state, query = state_of(request), dict(request.query_params)
    asked = query.pop("lang", None)
    usual = preferred(request.headers.get("accept-language", ""))
    code = next(x for x in (asked, request.cookies.get(LANGUAGE_COOKIE), usual) if x in LANGUAGES)
    html = render(
        view,
        code or usual,
        links=ServerLinks(query),
        results=results,
        person=getattr(request.state, "person", None),
        has_tokens=state.people.have_tokens,
        publisher=state.settings.publisher,
        run=results and state.runs.state(results.name),
        confirmed=reviews.just_recorded(request, results),
        max_bytes=state.settings.max_request_bytes,
        excerpts=True,
    )
    response = HTMLResponse(html, status)
    if asked and asked == code:
        response.set_cookie(LANGUAGE_COOKIE, asked, max_age=A_YEAR_S)
    return response


def error_page(request: Request, status: int, detail: str) -> Response:
    """Without a token, any page is the one that asks for it, and leads back there."""
    if status == 401:
        here = request.scope["raw_path"].decode("latin-1") + f"?{request.url.query}".rstrip("?")
        values = {"back": here if request.method == "GET" else "/", "is_wrong": False}
        response = page(request, View("sign_in", values), status=401)
        response.headers["WWW-Authenticate"] = "Bearer"
        return response
    return page(request, View("error", {"status": status, "detail": detail}), status=status)
