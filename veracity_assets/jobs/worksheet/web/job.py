"""The `worksheet` job's part of the server."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import quote

import polars as pl
from fastapi import APIRouter, Request, Response

from veracity_assets.errors import NotFound
from veracity_assets.jobs.worksheet.checklist import checklist_of
from veracity_assets.jobs.worksheet.facts import VALUES
from veracity_assets.jobs.worksheet.reports.sheets import reviews_without_rows
from veracity_assets.jobs.worksheet.web import api, marks
from veracity_assets.jobs.worksheet.web.files import MEDIA_TYPES, PageFiles
from veracity_assets.jobs.worksheet.web.queue import RowQueue, seen
from veracity_assets.web.job import JobPages
from veracity_assets.web.pages.links import StaticLinks
from veracity_assets.web.pages.marks import marked
from veracity_assets.web.pages.rendering import Pager, View
from veracity_assets.web.pages.responses import page
from veracity_assets.web.results import Results
from veracity_assets.web.search import searched_rows
from veracity_assets.web.state import Dataset

router = APIRouter()


class WorksheetPages(JobPages):
    routers, queue = (router, api.router), RowQueue()
    entries_are_independent = True

    def index(self, results: Results, query: Mapping[str, str], pager: Pager) -> View:
        report = results.kept(api.sheets)
        sheets = report["worksheets"]
        values = {"rows": sheets[pager.shown], "pager": pager.of(len(sheets))}
        return View("worksheet/index", values | {"checklist": report["checklist"]})

    def searched(self, results: Results) -> pl.DataFrame:
        names = dict.fromkeys(("piece_id", "piece_ref"), pl.String)
        pieces = pl.DataFrame(results.kept(api.sheets)["worksheets"], names)
        title = pl.coalesce("piece_ref", "piece_id")
        return searched_rows(pieces, id="piece_id", text=title, section=pl.lit("pieces"))

    def size(self, results: Results) -> int:
        return len(results.kept(api.sheets)["worksheets"])

    def static_views(self, results: Results) -> Mapping[str, Callable[[], View]]:
        ids = [sheet["piece_id"] for sheet in results.kept(api.sheets)["worksheets"]]
        return {
            StaticLinks.stem_of(x): partial(_piece_view, results, x, is_static=True) for x in ids
        }


@router.get("/datasets/{dataset}/pieces/{piece_id:text}")
def piece(request: Request, results: Dataset, piece_id: str) -> Response:
    return page(request, _piece_view(results, piece_id), results)


@router.get("/datasets/{dataset}/files/{name}/{piece_id:text}")
def piece_file(results: Dataset, name: str, piece_id: str) -> Response:
    files = PageFiles(results, piece_id)
    if name not in files.makers:
        raise NotFound(f"The piece has no such file. {files.why_no_pages or ''}".strip())
    saved_as = quote(f"{PurePosixPath(piece_id).stem}-{name}", safe="")
    saving = {"Content-Disposition": f"attachment; filename*=UTF-8''{saved_as}"}
    kind = name.rpartition(".")[2]
    return Response(files.makers[name](), 200, None if kind == "png" else saving, MEDIA_TYPES[kind])


def _piece_view(results: Results, piece_id: str, *, is_static: bool = False) -> View:
    files = PageFiles(results, piece_id, is_static=is_static)
    sheet, piece = files.sheet, files.piece
    in_text = list(marks.in_text(sheet["rows"]))
    pages = marks.on_pages(sheet["rows"], files.sizes) if files.sizes else []
    anchors = [x["anchor"] for page in pages for x in page["marks"]]
    if pages:
        in_text = [mark._replace(anchor=None) for mark in in_text]
    stretches = list(marked(piece["text"] or "", in_text))
    kinds = checklist_of(results.project, results.name).kinds
    values = {
        "sheet": sheet,
        "checklist": results.kept(api.sheets)["checklist"],
        "stretches": stretches,
        "is_coded": piece["is_coded"],
        "pages": list(zip(files.images, pages, strict=True)),
        "why_no_pages": files.why_no_pages,
        "anchors": {*anchors, *(mark.anchor for x in stretches for mark in x.opens)},
        "signs": marks.SIGNS,
        "note_sign": marks.NOTE_SIGN,
        "other_reviews": reviews_without_rows(sheet),
        "choices": {"claim_kind": tuple(kinds)} | VALUES,
        "seen": seen(results, sheet["piece_id"]),
    }
    return View("worksheet/piece", values, files.makers)
