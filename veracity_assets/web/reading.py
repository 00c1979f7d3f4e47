"""What the pages and the API both read of a dataset, and any reader may see."""

import polars as pl

from veracity_assets.errors import NotFound
from veracity_assets.jobs.ground.review_log import Decision
from veracity_assets.jobs.ground.serving import renumbered, serve
from veracity_assets.jobs.verify.reports.explanation import explain
from veracity_assets.jobs.verify.reports.rescoring import rescore_claim
from veracity_assets.jobs.verify.snapshots.folder import Snapshot
from veracity_assets.jobs.verify.snapshots.records import ClaimRecord
from veracity_assets.jobs.worksheet.reports.sheets import worksheets
from veracity_assets.store.logs import reviews_of
from veracity_assets.store.snapshots import Json
from veracity_assets.web.people import Person
from veracity_assets.web.results import Results


def snapshot(results: Results) -> Snapshot:
    return Snapshot(results.require("verify").folder)


def record(results: Results, claim_id: str) -> ClaimRecord:
    if not (own := results.kept(snapshot)).has(claim_id := claim_id.strip()):
        raise NotFound(f"'{results.name}' has no claim with that id.")
    return own.claim(claim_id)


def require_visible(results: Results, person: Person, claim_id: str) -> None:
    """Someone else's submission looks as if it did not exist."""
    if not results.is_for(person, claim_id.strip()):
        raise NotFound(f"'{results.name}' has no claim with that id.")


def explained(results: Results, claim_id: str, strictness: float | None = None) -> Json:
    """As published, or as it would be at another strictness."""
    own, manifest = record(results, claim_id), results.kept(snapshot).manifest
    if strictness is None:
        return explain(manifest, own)
    return rescore_claim(manifest, own, strictness)


def served(results: Results) -> pl.DataFrame:
    """All of a `ground` dataset that every reader is shown."""
    rows = results.require("ground").published.table("served_units", results.name)
    return renumbered(rows.remove(pl.col("text_id").is_in(list(results.private))))


def served_to_its_sender(results: Results, text_id: str) -> pl.DataFrame:
    reviews_of(results.project, results.name, Decision)  # with a damaged log nothing is served
    return renumbered(serve(results.published.table("text_units", results.name, text_id=text_id)))


def sheets(results: Results) -> Json:
    return worksheets(results.require("worksheet").published, results.name)


def sheet(results: Results, piece_id: str) -> Json:
    for one in results.kept(sheets)["worksheets"]:
        if one["piece_id"] == piece_id:
            return dict(one)
    raise NotFound(f"'{results.name}' has no such piece.")
