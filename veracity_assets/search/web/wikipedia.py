"""Wikipedia, or any MediaWiki with the TextExtracts extension."""

import re
from typing import Any

from veracity_assets.models.remote.failures import Failure, Transient, said
from veracity_assets.models.remote.service import Service
from veracity_assets.search.terms import STOP_WORDS
from veracity_assets.search.web.hit import MOST_PAGES, Hit, keywords

PASSING_ERRORS = re.compile(r"ratelimited|maxlag|readonly|internal_api_error|.*(busy|backend)")
LONGEST_QUERY = 300
HEADING = re.compile(r"^=+ *(.+?) *=+$", re.M)


def search(service: Service, query: str, limit: int) -> list[Hit]:
    """Pages with all of the words; failing that, with any."""
    words = [word for word in keywords(query) if word not in STOP_WORDS]
    found = _search(service, " ".join(words), limit) if words else []
    return found or (_search(service, " OR ".join(words), limit) if words[1:] else [])


def read(service: Service, hit: Hit) -> Hit:
    """`published` is the date of the last edit. The API gives one whole text a request."""
    wanted = {"prop": "extracts|info|revisions", "inprop": "url", "rvprop": "timestamp"}
    (page,) = _query(service, wanted | {"pageids": hit.doc_id, "explaintext": 1})["query"]["pages"]
    if page.get("missing"):
        return hit.model_copy(update={"left_out": "the page is gone."})
    edited = [revision["timestamp"][:10] for revision in page.get("revisions", ())]
    return Hit.model_validate(
        dict(hit)
        | {"text": HEADING.sub(r"# \1", page["extract"]), "url": page.get("fullurl", hit.url)}
        | {"published": next(iter(edited), None)}
    )


def _search(service: Service, words: str, limit: int) -> list[Hit]:
    asked = {"list": "search", "srsearch": words[:LONGEST_QUERY], "srlimit": min(limit, 50)}
    hits: list[Hit] = []
    for _ in range(MOST_PAGES):
        answer = _query(service, asked)
        hits += [
            Hit(
                doc_id=str(result["pageid"]),
                url="",
                title=result["title"],
                source_type="encyclopedia",
            )
            for result in answer["query"]["search"]
        ]
        if len(hits) >= limit or "continue" not in answer:
            break
        asked |= answer["continue"]
    return hits[:limit]


def _query(service: Service, parameters: dict[str, Any]) -> Any:
    def attempt() -> Any:
        common = {"action": "query", "format": "json", "formatversion": 2}
        answer = service.send("", query=common | parameters)
        if "error" in answer:  # inside a 200
            is_passing = PASSING_ERRORS.match(str(answer["error"].get("code")))
            raise (Transient if is_passing else Failure)(said(answer))
        return answer

    return service.patiently(attempt)
