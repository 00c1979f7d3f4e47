"""A SearXNG instance, which searches the open web."""

from functools import partial
from typing import Any

from veracity_assets.models.remote.failures import Fatal, Transient
from veracity_assets.models.remote.service import Service
from veracity_assets.search.web.hit import MOST_PAGES, Hit, keywords, plain


def search(service: Service, query: str, limit: int) -> list[Hit]:
    """Each hit's text is the engine's snippet."""
    words = " ".join(keywords(query))
    hits: dict[str, Hit] = {}
    for number in range(1, MOST_PAGES + 1) if words else ():
        results = service.patiently(partial(_page, service, words, number))
        new = [result for result in results if result["url"] not in hits]
        for result in new:
            title, snippet = (plain(result.get(part) or "") for part in ("title", "content"))
            hits[result["url"]] = Hit(
                doc_id=result["url"], url=result["url"], title=title, text=snippet
            )
        if len(hits) >= limit or not new:
            break
    return list(hits.values())[:limit]


def _page(service: Service, words: str, number: int) -> Any:
    try:
        answer = service.send("/search", query={"q": words, "format": "json", "pageno": number})
    except Fatal as failure:
        if failure.status == 403:
            raise Fatal("HTTP 403. Add `json` to `search.formats` in its settings.yml.") from None
        raise
    # Some engine is nearly always down, so past the first page an empty one is just the end.
    if number == 1 and not answer["results"] and (silent := answer.get("unresponsive_engines")):
        raise Transient(f"it found nothing, and these engines did not answer: {silent}.")
    return answer["results"]
