"""The pages of a claim, of one of its sources, and of the method."""

from urllib.parse import urlencode

from veracity_assets.errors import NotFound
from veracity_assets.hashing import digest
from veracity_assets.jobs.verify.corrections.log import SETTABLE, binding
from veracity_assets.jobs.verify.reports import claim_history
from veracity_assets.jobs.verify.reports.claim_review import claim_review
from veracity_assets.jobs.verify.reports.claimants import Attribution, attributions
from veracity_assets.jobs.verify.reports.explanation import decisive_item
from veracity_assets.jobs.verify.reports.masses import masses
from veracity_assets.jobs.verify.reports.rating_notes import rating_note
from veracity_assets.jobs.verify.trust.confidence import BOUND_BY
from veracity_assets.jobs.verify.web import reading, sources
from veracity_assets.jobs.verify.web.odds import odds_charts
from veracity_assets.store.snapshots import Json
from veracity_assets.web.pages.links import ServerLinks, StaticLinks
from veracity_assets.web.pages.rendering import View
from veracity_assets.web.results import Results


def claim_view(
    results: Results,
    claim_id: str,
    strictness: float | None = None,
    shown: str = "",
    *,
    is_static: bool = False,
) -> View:
    """`shown` is the `version` of the page whose slider asks for this `strictness`."""
    claim, settings = reading.explained(results, claim_id), results.project.settings.serve
    claim_id, dials = claim["claim_id"], claim["rubric"]["dials"]
    sources.describe(results, [*sources.items_of(*claim["leaves"])], with_text=is_static)
    for number, leaf in enumerate(claim["leaves"], 1):
        _lay_out(leaf, number, dials["prior"])
    version = digest([claim["rubric"], reading.record(results, claim_id).numbers])[:12]
    history = claim_history.claim_history(results.kept(_publications), claim_id)
    attribution = results.kept(_attributions).get(claim_id, Attribution())
    links = StaticLinks("en") if is_static else ServerLinks({})
    path = links.row(results.name, "claims", claim_id)
    lineage = urlencode({"view": "lineage", "lineageScope": "upstream"})
    values = {
        "claim": claim,
        "attribution": attribution,
        "history": history,
        "decisive": decisive_item(claim),
        "rating_note": rating_note,
        "version": version,
        "is_outdated": shown not in ("", version),
        "is_rescored": strictness is not None,
        "strictness": dials["strictness"] if strictness is None else strictness,
        "rescored": claim
        if strictness is None
        else reading.explained(results, claim_id, strictness),
        "manifest": results.kept(reading.snapshot).manifest,
        "lineage": f"{settings.dagster_url.rstrip('/')}/assets/verdicts?{lineage}",
        "markup": claim_review(claim, attribution, history, path, settings),
        "bound_by": BOUND_BY.get(claim["ceiling"]),
        "seen": binding(claim["claim"]),
        "settable": SETTABLE,
    }
    return View("verify/claim", values)


def source_view(results: Results, claim_id: str, leaf_id: str, item_id: str) -> View:
    """Only a document in some claim's pool can be read this way."""
    claim = reading.explained(results, claim_id)
    leaf = next((leaf for leaf in claim["leaves"] if leaf["leaf_id"] == leaf_id), None)
    items = [item for item in sources.items_of(leaf) if item["item_id"] == item_id] if leaf else []
    sources.describe(results, items, with_text=True)
    if not items or (item := items[0])["is_purged"]:
        raise NotFound("That source is not on record.")
    stretches = sources.in_its_document(item)
    return View(
        "verify/source", {"claim": claim, "leaf": leaf, "item": item, "stretches": stretches}
    )


def method_view(results: Results) -> View:
    manifest = results.kept(reading.snapshot).manifest
    tiers: dict[int, list[str]] = {}
    for source_type, tier in sorted(manifest.ladder.tier.items(), key=lambda pair: pair[1]):
        tiers.setdefault(tier, []).append(source_type)
    dials = manifest.rubric.dials.in_effect()
    return View("verify/method", {"manifest": manifest, "dials": dials, "tiers": tiers})


def _lay_out(leaf: Json, number: int, prior: float) -> None:
    leaf["charts"] = odds_charts(leaf, prior)
    leaf["masses"] = {x["judge"]: masses(x) for x in leaf["by_judge"] if x["mass"] is not None}
    leaf["sources"] = list(sources.items_of(leaf))
    for place, item in enumerate(leaf["sources"], 1):
        item["anchor"] = f"item-{number}-{place}"
        item["context"] = [] if item["is_off_topic"] else sources.in_context(item)


def _publications(results: Results) -> claim_history.Publications:
    return claim_history.publications(results.history)


def _attributions(results: Results) -> dict[str, Attribution]:
    return attributions(results.published, results.name)
