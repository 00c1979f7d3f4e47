"""schema.org ClaimReview files, Data Commons feeds and Google Fact Check results, as claims."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from veracity_assets.documents.rows import Row, as_text

RATING, SHARE = "review_rating", "review_share"
"""Each holds a list, with an entry for each review of the claim."""

Json = dict[str, Any]


def with_reviews_unpacked(rows: Iterable[Row]) -> Iterator[Row]:
    """A row for each claim that is reviewed, however often. Any other row stays as it is."""
    claims: dict[str | None, Row] = {}
    for row in rows:
        reviews = list(_reviews(row.cells))
        is_other_markup = "@type" in row.cells and not row.cells.keys() & {"claim", "text"}
        if not reviews and not is_other_markup:
            yield row
        for review in reviews:
            name = review["id"] or " ".join((review["claim"] or "").split())
            claim = claims.setdefault(
                name, Row(row.path, row.place, review | {RATING: [], SHARE: []})
            )
            for key in (RATING, SHARE):
                claim.cells[key].append(review[key])
    yield from claims.values()


def _reviews(value: Any) -> Iterator[Json]:
    """At any depth, since feeds and `@graph` wrap them in many ways."""
    waiting = [value]
    for entry in waiting:
        nested = _object(entry) if isinstance(entry, dict) else {}
        if nested.get("claimreviewed") and nested.keys() & {"@type", "reviewrating"}:
            yield _of_schema(nested)
        elif nested.get("text") and isinstance(nested.get("claimreview"), list):
            yield from (_of_google(nested, _object(x)) for x in nested["claimreview"] or [{}])
        elif not nested.keys() & {"claim", "text"}:
            waiting += entry if isinstance(entry, list) else nested.values()


def _of_schema(review: Json) -> Json:
    rating, claim = _object(review.get("reviewrating")), _object(review.get("itemreviewed"))
    return {
        "id": as_text(review.get("identifier")),
        "claim": _words(review["claimreviewed"]),
        "claimant": _words(claim.get("author")),
        "claim_date": claim.get("datepublished"),
        "review_publisher": _words(review.get("author")),
        "review_date": review.get("datepublished"),
        "review_url": review.get("url"),
        RATING: _words(rating.get("alternatename") or rating.get("name")),
        SHARE: _share(rating),
    }


def _of_google(claim: Json, review: Json) -> Json:
    return {
        "id": None,
        "claim": _words(claim["text"]),
        "claimant": claim.get("claimant"),
        "claim_date": claim.get("claimdate"),
        "review_publisher": _words(review.get("publisher")),
        "review_date": review.get("reviewdate"),
        "review_url": review.get("url"),
        RATING: _words(review.get("textualrating")),
        SHARE: None,
    }


def _share(rating: Json) -> float | None:
    """From 0 for the worst rating to 1 for the best. Publishers write -1 for none."""
    with suppress(KeyError, TypeError, ValueError, OverflowError, ZeroDivisionError):
        value, best = float(rating["ratingvalue"]), float(rating["bestrating"])
        worst = float(rating.get("worstrating", 1))
        if min(value, best, worst) >= 0 and 0 <= (share := (value - worst) / (best - worst)) <= 1:
            return share
    return None


def _object(value: Any) -> Json:
    """JSON-LD lets any value be a list of them."""
    first = value[0] if isinstance(value, list) and value else value
    if not isinstance(first, dict):
        return {}
    return {key.casefold(): inner for key, inner in first.items()}


def _words(value: Any) -> str | None:
    if named := _object(value):
        return as_text(named.get("name") or named.get("@value") or named.get("site"))
    return as_text(value[0] if isinstance(value, list) and value else value or None)
