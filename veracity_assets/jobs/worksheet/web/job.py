"""The `worksheet` job's part of the server."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from fastapi import APIRouter, Request, Response

from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.worksheet.facts import ELSEWHERE, HERE
from veracity_assets.jobs.worksheet.web import api
from veracity_assets.store.snapshots import Json
from veracity_assets.web.job import JobPages
from veracity_assets.web.pages.links import StaticLinks
from veracity_assets.web.pages.marks import Mark, marked
from veracity_assets.web.pages.rendering import Pager, View
from veracity_assets.web.pages.responses import page
from veracity_assets.web.results import Results
from veracity_assets.web.state import Dataset

router = APIRouter()


class WorksheetPages(JobPages):
    routers = (router, api.router)

    def index(self, results: Results, query: Mapping[str, str], pager: Pager) -> View:
        report = results.kept(api.sheets)
        sheets = report["worksheets"]
        values = {"rows": sheets[pager.shown], "pager": pager.of(len(sheets))}
        return View("worksheet/index", values | {"checklist": report["checklist"]})

    def size(self, results: Results) -> int:
        return len(results.kept(api.sheets)["worksheets"])

    def static_views(self, results: Results) -> Mapping[str, Callable[[], View]]:
        ids = [sheet["piece_id"] for sheet in results.kept(api.sheets)["worksheets"]]
        return {StaticLinks.stem_of(x): partial(_piece_view, results, x) for x in ids}


@router.get("/datasets/{dataset}/pieces/{piece_id:text}")
def piece(request: Request, results: Dataset, piece_id: str) -> Response:
    return page(request, _piece_view(results, piece_id), results)


def _piece_view(results: Results, piece_id: str) -> View:
    sheet = api.sheet(results, piece_id)
    pieces = results.published.table("pieces", results.name, piece_id=sheet["piece_id"])
    piece = pieces.row(0, named=True)
    values = {
        "sheet": sheet,
        "checklist": results.kept(api.sheets)["checklist"],
        "stretches": list(marked(piece["text"] or "", _marks(sheet["rows"]))),
        "is_coded": piece["is_coded"],
    }
    return View("worksheet/piece", values)


def _marks(rows: list[Json]) -> Iterator[Mark]:
    for row in rows:
        code, at = row["claim_code"], row["position"]
        span = Span(row["start_char"], row["end_char"])
        yield Mark(span, f"claim {row['disclosure']}", f"claim-{at}", code)
        if row["note_placement"] in (HERE, ELSEWHERE) and row["note_placement_start"] is not None:
            span = Span(row["note_placement_start"], row["note_placement_end"])
            yield Mark(span, "note", f"note-{at}", code)
