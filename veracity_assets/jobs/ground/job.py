"""The `ground` job, as the engine sees it."""

from types import MappingProxyType
from typing import TYPE_CHECKING

import polars as pl

from veracity_assets.engine.job import Job
from veracity_assets.engine.reports.published import Published
from veracity_assets.jobs.ground import steps as last
from veracity_assets.jobs.ground import withdrawal
from veracity_assets.jobs.ground.assets import ASSETS
from veracity_assets.jobs.ground.reports import comparison, evaluation, summary
from veracity_assets.jobs.ground.serving import SERVED_UNITS, renumbered
from veracity_assets.jobs.ground.settings import GroundSettings, SupportHeader
from veracity_assets.jobs.ground.snapshots import GroundSnapshot
from veracity_assets.jobs.ground.thresholds import thresholds_of
from veracity_assets.project.project import Project

if TYPE_CHECKING:
    from veracity_assets.cli.job import JobCommands
    from veracity_assets.web.job import JobPages


class Ground(Job):
    name = "ground"
    settings = GroundSettings
    last_steps = (last.served_units, last.ground_snapshots)
    assets = ASSETS
    results = SERVED_UNITS
    entry, compared = "text", "unit"
    prompt_headers = MappingProxyType({"support": SupportHeader})
    open_calls = MappingProxyType({last.text_units: last.OPEN_CALLS})
    dials_key = "thresholds"
    own_words = MappingProxyType({"units": "text"})
    withdrawal_tables = withdrawal.READ_TABLES
    reviews_call_models = True  # corrected evidence has to be judged

    withdraw = staticmethod(withdrawal.withdraw)
    open_snapshot = staticmethod(GroundSnapshot)
    summarize = staticmethod(summary.summarize)
    difference = staticmethod(comparison.difference)
    rescore = staticmethod(comparison.rescore)
    evaluate = staticmethod(evaluation.evaluate)

    def check(self, project: Project, dataset: str) -> None:
        thresholds_of(project, dataset)

    def rows(self, project: Project, published: Published, dataset: str) -> pl.DataFrame:
        return renumbered(super().rows(project, published, dataset))

    def commands(self) -> "JobCommands":
        from veracity_assets.jobs.ground.cli.job import GroundCommands

        return GroundCommands(self)

    def pages(self) -> "JobPages":
        from veracity_assets.jobs.ground.web.job import GroundPages

        return GroundPages()


JOB = Ground()
