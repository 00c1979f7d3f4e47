"""A claim's sources as its pages show them: who published each, and its excerpt in its text."""

import re
from collections.abc import Iterator

from veracity_assets.documents.addresses import site_of
from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.verify.reports.sides import is_disputed, printings
from veracity_assets.store.snapshots import TOMBSTONES, Json
from veracity_assets.web.pages.marks import Mark, Stretch, marked, quoted_in
from veracity_assets.web.results import Results

CONTEXT_CHARS = 600
"""On each side of an excerpt, in a static site."""


def items_of(*leaves: Json) -> Iterator[Json]:
    return (item for leaf in leaves for cluster in leaf["clusters"] for item in cluster["items"])


def describe(results: Results, items: list[Json], *, with_text: bool) -> None:
    """Adds to each item what the corpus says of its document, and of its near-copies."""
    documents = _documents(results, items, with_text)
    for item in items:
        is_purged = item["excerpt"] in TOMBSTONES
        document = {} if is_purged else documents.get(item["item_id"], {})
        judged_as = item["provenance"]["status"]
        quotes = [] if is_purged else [x for x in item["judgments"] if x["quote"]]
        item |= {
            "is_purged": is_purged,
            "is_excluded": any(x["status"] == "excluded" for x in item["judgments"]),
            "is_disputed": is_disputed(item),
            "name": item["doc_id"] if is_purged else item["title"] or item["doc_id"],
            "publisher": document.get("publisher") or site_of(item["url"]),
            "author": document.get("author"),
            "text": document.get("text"),
            "judged_as": judged_as,
            "status": document.get("status", judged_as),
            "copies": [_copy(name, documents.get(name, {})) for name in printings(item)[1:]],
            "stretches": list(marked(item["excerpt"], _quotes(item, item["excerpt"]))),
            "quoted_elsewhere": [x for x in quotes if not quoted_in(item["excerpt"], x["quote"])],
        }


def in_its_document(item: Json) -> list[Stretch]:
    """The whole text, or only the excerpt if the document has left the corpus."""
    text = item["text"] or item["excerpt"]
    return _marked_in(item, text, _start(item, text))


def in_context(item: Json) -> list[Stretch]:
    """The excerpt with the words around it. Empty if there are none, or it cannot be found."""
    text = item["text"] or ""
    if (start := _start(item, text)) < 0 or text.strip() == item["excerpt"].strip():
        return []
    before, after = text[:start], text[start + len(item["excerpt"]) :]
    if len(before) > CONTEXT_CHARS:
        before = re.sub(r"^\S{0,40}\s", "", before[-CONTEXT_CHARS:])
        before = f"\u2026 {before}"
    if len(after) > CONTEXT_CHARS:
        after = re.sub(r"\s\S{0,40}$", "", after[:CONTEXT_CHARS]) + " \u2026"
    return _marked_in(item, before + item["excerpt"] + after, len(before), anchor=None)


def _start(item: Json, text: str) -> int:
    """Another dataset's run may have read the document anew, and moved the excerpt."""
    start: int = item["start_char"]
    return start if text.startswith(item["excerpt"], start) else text.find(item["excerpt"])


def _marked_in(item: Json, text: str, start: int, anchor: str | None = "passage") -> list[Stretch]:
    excerpt = Mark(Span(start, start + len(item["excerpt"])), "excerpt", anchor)
    return list(marked(text, [excerpt, *_quotes(item, text)] if start >= 0 else ()))


def _quotes(item: Json, text: str) -> list[Mark]:
    quotes = {judgment["quote"] for judgment in item["judgments"] if judgment["quote"]}
    return [Mark(span) for quote in quotes for span in quoted_in(text, quote)]


def _copy(item_id: str, document: Json) -> Json:
    outlet = document.get("publisher") or site_of(document.get("url")) or item_id
    return {"outlet": outlet, "url": document.get("url"), "published": document.get("published")}


def _documents(results: Results, items: list[Json], with_text: bool) -> dict[str, Json]:
    """By item id."""
    if not (ids := sorted({x for item in items for x in (item["doc_id"], *item["outlets"])})):
        return {}
    published = results.published.undamaged(*{f"collections.{x['collection']}" for x in items})
    query = f"""
        FROM (FROM corpus UNION ALL BY NAME FROM web_pages WHERE dataset = ?)
        SELECT collection || '/' || doc_id AS item_id, publisher, author, url, published, status
            {", text" if with_text else ""}
        WHERE doc_id IN ({", ".join("?" * len(ids))})
    """
    return published.query(query, results.name, *ids).rows_by_key(
        "item_id", named=True, unique=True
    )
