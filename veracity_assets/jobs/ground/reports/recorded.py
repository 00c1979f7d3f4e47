"""A published `ground` dataset's findings, to be scored again under any thresholds."""

from veracity_assets.engine.reports.published import Published
from veracity_assets.jobs.ground.scoring import Findings
from veracity_assets.jobs.ground.snapshots import OF_FINDINGS, GroundSnapshot
from veracity_assets.store.catalog import view_of


class RecordedUnits:
    def __init__(self, published: Published, dataset: str) -> None:
        self.snapshot = GroundSnapshot(published.folder(dataset))
        self.thresholds = self.snapshot.manifest.thresholds
        self.units = published.table("text_units", dataset)
        self.findings = Findings(*(published.table(view_of(x), dataset) for x in OF_FINDINGS))
