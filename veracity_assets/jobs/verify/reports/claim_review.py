"""Verdicts as schema.org ClaimReview."""

from datetime import datetime

from veracity_assets.project.serving import ServeSettings
from veracity_assets.store.snapshots import Json
from veracity_assets.web.pages.links import ServerLinks

SCALE = {"false": 1, "mostly_false": 2, "mixed": 3, "mostly_true": 4, "true": 5}
"""The other five ratings have no numeric value."""


def claim_review(verdict: Json, dataset: str, at: datetime, settings: ServeSettings) -> Json | None:
    """None for a claim without a rating. The confidence is always shown with the action."""
    if not (rating := verdict.get("rating")):
        return None
    sure = "" if verdict["confidence"] is None else f"Confidence {verdict['confidence']:.2f}. "
    scale = {"ratingValue": SCALE.get(rating), "worstRating": 1, "bestRating": 5}
    review = {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "identifier": verdict["claim_id"],
        "claimReviewed": verdict["claim"],
        "datePublished": at.date().isoformat(),
        "itemReviewed": {"@type": "Claim", "text": verdict["claim"]},
        "reviewRating": {
            "@type": "Rating",
            "alternateName": _words(rating),
            **(scale if rating in SCALE else {}),
            "ratingExplanation": f"{sure}{_words(verdict['action'])}. {verdict['action_reason']}",
        },
    }
    if settings.publisher:
        site = {"url": settings.url} if settings.url else {}
        review["author"] = {"@type": "Organization", "name": settings.publisher} | site
    if settings.url:
        path = ServerLinks({}).row(dataset, "claims", verdict["claim_id"])
        review["url"] = settings.url.rstrip("/") + path
    return review


def _words(name: str) -> str:
    return name.replace("_", " ").capitalize()
