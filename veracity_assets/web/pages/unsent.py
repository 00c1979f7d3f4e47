"""A form that was refused, shown again with what was typed."""

from collections.abc import Mapping

from fastapi import Request, Response

from veracity_assets.store.snapshots import Json
from veracity_assets.web.pages.rendering import View
from veracity_assets.web.pages.responses import page
from veracity_assets.web.reviews import DecisionStands
from veracity_assets.web.state import state_of

KEPT_AFTER = (401, 403, 404, 409, 422, 429, 503)


async def fields_of(request: Request, prefix: str = "") -> dict[str, str]:
    """The posted form's fields whose names have this prefix, without it."""
    form = await request.form(max_part_size=state_of(request).settings.max_request_bytes)
    return {
        name.removeprefix(prefix): value
        for name, value in form.items()
        if name.startswith(prefix) and isinstance(value, str)
    }


async def refused_fields(request: Request, status: int) -> dict[str, str]:
    """Empty unless a form of a dataset's page was refused, and may be sent again."""
    is_ours = request.method == "POST" and "dataset" in request.path_params
    is_a_form = request.headers.get("content-type", "").startswith("application/x-www-form")
    return await fields_of(request) if is_ours and is_a_form and status in KEPT_AFTER else {}


def refusal_page(
    request: Request, status: int, detail: str, fields: Mapping[str, str], error: Exception
) -> Response:
    back = request.scope["raw_path"].decode("latin-1")
    if status == 401:
        values: Json = {"back": back, "is_wrong": False, "fields": fields}
        response = page(request, View("sign_in", values), status=status)
        response.headers["WWW-Authenticate"] = "Bearer"
        return response
    values = {"back": back, "detail": detail, "fields": fields}
    if isinstance(error, DecisionStands):
        # Sent again, it replaces the decision that this page shows, and no later one.
        values |= {"stands": error.entry, "fields": {**fields, "seen_until": error.seen_until}}
    return page(request, View("unsent", values), status=status)
