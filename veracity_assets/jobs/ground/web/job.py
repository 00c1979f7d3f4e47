"""The `ground` job's part of the server."""

from collections.abc import Mapping

import polars as pl

from veracity_assets.jobs.ground.serving import served_text
from veracity_assets.jobs.ground.web import api, listing, pages
from veracity_assets.jobs.ground.web.intake import TextIntake
from veracity_assets.jobs.ground.web.markdown import rendered
from veracity_assets.jobs.ground.web.queue import UnitQueue
from veracity_assets.web.job import JobPages
from veracity_assets.web.pages.rendering import Pager, View
from veracity_assets.web.results import Results
from veracity_assets.web.search import searched_rows


class GroundPages(JobPages):
    routers, queue, intake = (pages.router, api.router), UnitQueue(), TextIntake()
    changes_are_private = True  # a unit that moved was withheld before, or is now
    entries_are_independent = True

    def index(self, results: Results, query: Mapping[str, str], pager: Pager) -> View:
        texts = listing.matching(results.kept(listing.served_texts), q := query.get("q", ""))
        rows = [x | {"html": rendered(x["units"])} for x in texts[pager.shown].to_dicts()]
        return View("ground/index", {"rows": rows, "pager": pager.of(len(texts)), "q": q})

    def searched(self, results: Results) -> pl.DataFrame:
        texts = results.kept(listing.served_texts)
        served = pl.Series([*map(served_text, texts["units"].to_list())], dtype=pl.String)
        return searched_rows(texts.with_columns(text=served), id="text_id", text="text")

    def size(self, results: Results) -> int:
        return len(results.kept(listing.served_texts))
