"""A claim from its snapshot, as the pages and the API both read it."""

from veracity_assets.errors import NotFound
from veracity_assets.jobs.verify.reports.comparison import rescore_claim
from veracity_assets.jobs.verify.reports.explanation import explain
from veracity_assets.jobs.verify.snapshots.folder import Snapshot
from veracity_assets.jobs.verify.snapshots.records import ClaimRecord
from veracity_assets.store.snapshots import Json
from veracity_assets.web.people import Person
from veracity_assets.web.results import Results


def snapshot(results: Results) -> Snapshot:
    return Snapshot(results.require("verify").folder)


def record(results: Results, claim_id: str) -> ClaimRecord:
    if not (opened := results.kept(snapshot)).has(claim_id := claim_id.strip()):
        raise NotFound(f"'{results.name}' has no claim with that id.")
    return opened.claim(claim_id)


def require_visible(results: Results, person: Person, claim_id: str) -> None:
    """Someone else's submission looks as if it did not exist."""
    if not results.is_for(person, claim_id.strip()):
        raise NotFound(f"'{results.name}' has no claim with that id.")


def explained(results: Results, claim_id: str, strictness: float | None = None) -> Json:
    """As published, or as it would be at another strictness."""
    claim, manifest = record(results, claim_id), results.kept(snapshot).manifest
    if strictness is None:
        return explain(manifest, claim)
    return rescore_claim(manifest, claim, strictness)
