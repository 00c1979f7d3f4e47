"""A dataset's own page by its job, a piece's worksheet, and the difference between snapshots."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from veracity_assets.documents.sentences import Span
from veracity_assets.errors import NotFound
from veracity_assets.jobs.ground.serving import served_text
from veracity_assets.jobs.verify.web import listing
from veracity_assets.jobs.verify.web.views import claims_view
from veracity_assets.jobs.worksheet.facts import ELSEWHERE, HERE
from veracity_assets.store.snapshots import Json
from veracity_assets.store.tags import tags
from veracity_assets.store.warehouse import Warehouse
from veracity_assets.web import reading
from veracity_assets.web.pages.marks import Mark, marked
from veracity_assets.web.pages.paging import Pager
from veracity_assets.web.pages.rendering import View
from veracity_assets.web.results import PublishedResults, Results


def home_view(edition: PublishedResults) -> View:
    def size(one: Results) -> object:
        if one.job == "verify":
            return one.kept(listing.verdict_counts)
        return len(
            one.kept(_texts) if one.job == "ground" else one.kept(reading.sheets)["worksheets"]
        )

    return View("home", {"datasets": [(one, size(one)) for one in edition.datasets.values()]})


def dataset_view(results: Results, wanted: listing.Selection, pager: Pager) -> View:
    if results.job == "verify":
        return claims_view(results, wanted, pager)
    if results.job == "ground":
        texts = results.kept(_texts)
        rows = [x | {"text": served_text(x["units"])} for x in texts[pager.shown].to_dicts()]
        return View("texts", {"rows": rows, "pager": pager.of(len(texts))})
    report = results.kept(reading.sheets)
    sheets, values = report["worksheets"], {"checklist": report["checklist"]}
    return View("pieces", values | {"rows": sheets[pager.shown], "pager": pager.of(len(sheets))})


def piece_view(results: Results, piece_id: str) -> View:
    sheet = reading.sheet(results, piece_id)
    piece = results.published.table("pieces", results.name, piece_id=piece_id).row(0, named=True)
    values = {
        "sheet": sheet,
        "checklist": results.kept(reading.sheets)["checklist"],
        "stretches": list(marked(piece["text"] or "", _marks(sheet["rows"]))),
        "is_coded": piece["is_coded"],
    }
    return View("piece", values)


def changes_view(results: Results, before: str, after: str, pager: Pager) -> View:
    """Each is the id or the tag of one of this dataset's snapshots. By default, the last two."""
    history, named = results.history, tags(Warehouse.of(results.project))
    ids = history["snapshot_id"].to_list()
    chosen = [named.get(x, x) for x in (before or ids[min(1, len(ids) - 1)], after or ids[0])]
    if not set(chosen) <= set(ids):
        raise NotFound(f"'{results.name}' has had no such snapshot.")
    report = results.kept(_difference, *chosen) if chosen[0] != chosen[1] else None
    moved = report["moved"] if report else []
    values = {
        "history": [
            row | {"tags": [tag for tag in named if named[tag] == row["snapshot_id"]]}
            for row in history.iter_rows(named=True)
        ],
        "chosen": dict(zip(("before", "after"), chosen, strict=True)),
        "report": report,
    }
    return View("changes", values | {"rows": moved[pager.shown], "pager": pager.of(len(moved))})


def _texts(results: Results) -> pl.DataFrame:
    units = pl.struct("text", "verification_path", "withheld_before", "withheld_after")
    return results.kept(reading.served).group_by("text_id", maintain_order=True).agg(units=units)


def _marks(rows: list[Json]) -> Iterator[Mark]:
    for row in rows:
        code, at = row["claim_code"], row["position"]
        span = Span(row["start_char"], row["end_char"])
        yield Mark(span, f"claim {row['disclosure']}", f"claim-{at}", code)
        if row["note_placement"] in (HERE, ELSEWHERE) and row["note_placement_start"] is not None:
            span = Span(row["note_placement_start"], row["note_placement_end"])
            yield Mark(span, "note", f"note-{at}", code)


def _difference(results: Results, *ids: str) -> Json:
    paths, reports = (
        dict(results.history["snapshot_id", "path"].rows()),
        results.project.job(results.name),
    )
    report = reports.difference(*(reports.open_snapshot(Path(paths[one])) for one in ids))
    return listing.only_listed(results, report) if results.job == "verify" else report
