"""Normalising URLs and DOIs, so that different spellings of one compare equal."""

import re
from collections.abc import Collection
from urllib.parse import parse_qsl, urlencode, urlsplit

DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>?#]*\w")
TRACKING = re.compile(r"utm_.*|fbclid|gclid|mc_[ce]id|ref|amp")
ARCHIVED = re.compile(r"https?://(?:web\.)?archive\.org/web/\w+/(?:https?:/+)?(.+)", re.I)


def unarchived(url: str | None) -> str | None:
    """A copy in the Wayback Machine counts as the page that it is a copy of."""
    return f"https://{copy[1]}" if (copy := ARCHIVED.fullmatch(url or "")) else url


def site_of(url: str | None) -> str:
    """The site that published a page."""
    return host(unarchived(url))


def address(written: str | None) -> str | None:
    """The normalised DOI or page URL, or None if the text is neither."""
    if doi := DOI.search(written or ""):
        return f"doi:{doi[0].casefold()}"
    try:
        url = urlsplit(unarchived(written) or "")
    except ValueError:
        return None
    path = url.path.rstrip("/").removesuffix("/amp")
    query = urlencode(sorted(x for x in parse_qsl(url.query) if not TRACKING.fullmatch(x[0])))
    if not url.hostname or not (path or query):
        return None  # a site's front page names no one document
    return re.sub(r"^(www|m|amp)\.", "", url.hostname) + path + (f"?{query}" if query else "")


def page_of(doc_id: str) -> str:
    """The id of a web snippet or of a wiki's revision, without its fragment: that of its page."""
    return doc_id.partition("#")[0] if "://" in doc_id else re.sub(r"#revision-\d+$", "", doc_id)


def host(url: str | None) -> str:
    try:
        name = urlsplit(url if url and "//" in url else f"//{url or ''}").hostname or ""
    except ValueError:
        return ""
    return name.removeprefix("www.").strip(".")


def domain_of(url: str | None, domains: Collection[str]) -> str | None:
    """The most specific of `domains` that the URL belongs to."""
    parts = host(url).split(".")
    return next((d for at in range(len(parts)) if (d := ".".join(parts[at:])) in domains), None)
