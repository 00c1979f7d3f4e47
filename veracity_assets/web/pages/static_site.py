"""A dataset's pages as files: what a reader sees, less what needs a server."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from veracity_assets.engine.reports.published import Published
from veracity_assets.jobs.verify.web import listing
from veracity_assets.jobs.verify.web import views as claim_views
from veracity_assets.progress import progress
from veracity_assets.project.project import Project
from veracity_assets.web import reading
from veracity_assets.web.pages import views
from veracity_assets.web.pages.language import LANGUAGES
from veracity_assets.web.pages.links import StaticLinks
from veracity_assets.web.pages.paging import Pager
from veracity_assets.web.pages.rendering import STATIC, View, render
from veracity_assets.web.results import Results

ROWS_A_PAGE = 1000


def write_site(
    project: Project, published: Published, dataset: str, folder: Path, *, excerpts: bool
) -> None:
    results = Results(project, published, dataset)
    around: dict[str, object] = {"results": results, "publisher": project.settings.serve.publisher}
    nobody = dict.fromkeys(("person", "has_tokens", "run"))
    shutil.copytree(STATIC, folder)
    with progress("Writing pages", len(_ids(results)) + 2) as advance:
        for stem, view in _views(results):
            for code in LANGUAGES:
                links = StaticLinks(code, stem)
                html = render(view, code, links=links, excerpts=excerpts, **around, **nobody)
                (folder / links.file(stem)).write_text(html, "utf-8")
            advance(1)


def _views(results: Results) -> Iterator[tuple[str, View]]:
    def listed(number: int) -> View:
        return views.dataset_view(results, listing.Selection(), Pager(number, ROWS_A_PAGE))

    yield "index", (first := listed(1))
    yield from ((f"page-{n}", listed(n)) for n in range(2, first.values["pager"].last + 1))
    if results.job == "verify":
        yield "calibration", claim_views.calibration_view(results)
    view = claim_views.claim_view if results.job == "verify" else views.piece_view
    yield from ((StaticLinks.stem_of(name), view(results, name)) for name in _ids(results))


def _ids(results: Results) -> list[str]:
    """Of what has a page of its own."""
    if results.job == "worksheet":
        return [sheet["piece_id"] for sheet in results.kept(reading.sheets)["worksheets"]]
    return results.kept(listing.claims)["claim_id"].to_list() if results.job == "verify" else []
