"""A team's function as a source to search."""

from itertools import islice
from pathlib import Path

from veracity_assets.documents.metadata import from_function
from veracity_assets.hashing import text_digest
from veracity_assets.models.remote.failures import Failure
from veracity_assets.project.plugins import Plugin
from veracity_assets.search.web.hit import Hit


def search(plugin: Plugin, query: str, limit: int) -> list[Hit]:
    function, hits = plugin.load(), []
    try:
        for given in islice(function(query, limit), limit):
            doc_id, document = from_function(given, Path(plugin.name))
            stated = {name: value for name, value in vars(document).items() if value is not None}
            named = doc_id or document.url or text_digest(document.text)[:12]
            hits.append(Hit.model_validate({"url": "", "doc_id": named} | stated))
    except Exception as error:  # a team's function may fail in any way
        raise Failure(f"{plugin.name}: {error!r:.300}") from None
    return hits
