"""The `worksheet` job, as the engine sees it."""

from types import MappingProxyType
from typing import TYPE_CHECKING

import polars as pl

from veracity_assets.engine.job import Job
from veracity_assets.engine.reports.published import Published
from veracity_assets.jobs.worksheet import steps as last
from veracity_assets.jobs.worksheet.assets import ASSETS
from veracity_assets.jobs.worksheet.checklist import rules_of
from veracity_assets.jobs.worksheet.reports import comparison, evaluation, summary
from veracity_assets.jobs.worksheet.scoring import WORKSHEET_ROWS
from veracity_assets.jobs.worksheet.settings import WorksheetSettings
from veracity_assets.jobs.worksheet.snapshots import WorksheetSnapshot
from veracity_assets.project.project import Project
from veracity_assets.store.snapshots import Json

if TYPE_CHECKING:
    from veracity_assets.cli.job import JobCommands
    from veracity_assets.web.job import JobPages


class Worksheet(Job):
    name = "worksheet"
    settings = WorksheetSettings
    last_steps = (last.worksheet_rows, last.gold_rows, last.worksheet_snapshots)
    assets = ASSETS
    results = WORKSHEET_ROWS
    entry = "piece"
    open_calls = MappingProxyType({last.worksheet_rows: last.OPEN_CALLS})
    dials_key = "rules"

    open_snapshot = staticmethod(WorksheetSnapshot)
    summarize = staticmethod(summary.summarize)
    difference = staticmethod(comparison.difference)
    rescore = staticmethod(comparison.rescore)
    evaluate = staticmethod(evaluation.evaluate)

    def check(self, project: Project, dataset: str) -> None:
        rules_of(project, dataset)

    def is_complete(self, summary: Json) -> bool:
        return not summary["unanswered"]

    def rows(self, project: Project, published: Published, dataset: str) -> pl.DataFrame:
        """With a row for each piece that has none."""
        sheets, rows = (published.table(x, dataset) for x in ("worksheets", "worksheet_rows"))
        return sheets.join(rows, on="piece_id", how="left").sort("piece_id", "position")

    def commands(self) -> "JobCommands":
        from veracity_assets.jobs.worksheet.cli.job import WorksheetCommands

        return WorksheetCommands(self)

    def pages(self) -> "JobPages":
        from veracity_assets.jobs.worksheet.web.job import WorksheetPages

        return WorksheetPages()


JOB = Worksheet()
