"""All that the arithmetic needs, wherever it was read from."""

from dataclasses import dataclass

import polars as pl

from veracity_assets.project.dials import Dials
from veracity_assets.verify.scoring.leaves import score_leaves
from veracity_assets.verify.scoring.verdicts import score_claims


@dataclass(frozen=True)
class Evidence:
    claims: pl.DataFrame
    nodes: pl.DataFrame
    searches: pl.DataFrame
    judgments: pl.DataFrame
    clusters: pl.DataFrame
    judges: list[str]

    def score(self, dials: Dials) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Verdicts and leaf scores under these dials."""
        clusters = self.clusters.with_columns(cluster_id=f"{dials.cluster_roots}_cluster_id")
        found = (self.searches, self.judgments, clusters)
        leaves = score_leaves(*found, self.judges, dials)
        return score_claims(self.claims, self.nodes, *found, leaves, self.judges, dials), leaves
