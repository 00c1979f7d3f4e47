"""A search result, and the page behind it."""

import html
import re
from datetime import date

from pydantic import BaseModel

MARKUP = re.compile(r"</?[A-Za-z][^<>]*>")
MOST_PAGES = 10
"""Of results that are asked for in one search."""


class Hit(BaseModel, defer_build=True):
    doc_id: str
    url: str
    title: str | None = None
    text: str | None = None
    """None until the page has been fetched."""
    published: date | None = None
    author: str | None = None
    doi: str | None = None
    source_type: str = "unknown"
    status: str = "current"
    left_out: str | None = None
    """Why the page cannot be had, where asking again would not help."""


def plain(marked_up: str) -> str:
    return " ".join(html.unescape(MARKUP.sub("", marked_up.replace("</h4>", ": "))).split())


def keywords(query: str) -> list[str]:
    """Words alone, in lower case, so that nothing in a claim is read as a search operator."""
    return re.findall(r"\w+(?:[.']\w+)*", query.casefold())
