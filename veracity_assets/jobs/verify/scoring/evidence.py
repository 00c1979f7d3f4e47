"""The inputs of scoring, whether read from tables or from a snapshot."""

from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from veracity_assets.jobs.verify.dials import Dials, ScoringDials
from veracity_assets.jobs.verify.scoring.bands import NOT_CHECKABLE
from veracity_assets.jobs.verify.scoring.decisive import decisive_clusters
from veracity_assets.jobs.verify.scoring.fold import fold
from veracity_assets.jobs.verify.scoring.leaves import score_leaves
from veracity_assets.project.settings import CONSENSUS

COMPUTED = ("verdict", "p", "decisive_cluster", "p_without", "verdict_without")


@dataclass(frozen=True)
class Evidence:
    claims: pl.DataFrame
    nodes: pl.DataFrame
    searches: pl.DataFrame
    judgments: pl.DataFrame
    clusters: pl.DataFrame
    judges: list[str]

    def score(self, dials: Dials) -> tuple[pl.DataFrame, pl.DataFrame]:
        """`claims` with the `COMPUTED` columns added, and the leaf scores."""
        evidence = self.grouped(dials)
        leaves = evidence.leaf_scores(dials)
        return evidence.with_decisive(evidence.verdicts(leaves, dials), dials), leaves

    def where(self, is_wanted: pl.Expr) -> "Evidence":
        """The evidence of the claims that match a filter on `claim_id`."""
        frames = self.claims, self.nodes, self.searches, self.judgments, self.clusters
        claims, nodes, searches, judgments, clusters = (x.filter(is_wanted) for x in frames)
        return Evidence(claims, nodes, searches, judgments, clusters, self.judges)

    def grouped(self, dials: Dials) -> Self:
        """Set `cluster_id` to the clustering that the `cluster_roots` dial selects."""
        in_force = self.clusters.with_columns(cluster_id=f"{dials.cluster_roots}_cluster_id")
        return replace(self, clusters=in_force)

    def leaf_scores(self, dials: ScoringDials) -> pl.DataFrame:
        return score_leaves(self.searches, self.judgments, self.clusters, self.judges, dials)

    def verdicts(self, leaf_scores: pl.DataFrame, dials: ScoringDials) -> pl.DataFrame:
        """`claims` with `p` and `verdict` added."""
        folded = fold(self.nodes, leaf_scores.filter(judge=CONSENSUS), dials)
        return self.claims.join(
            folded, on="claim_id", how="left", maintain_order="left"
        ).with_columns(pl.col("verdict").fill_null(NOT_CHECKABLE))

    def with_decisive(self, verdicts: pl.DataFrame, dials: ScoringDials) -> pl.DataFrame:
        found = self.nodes, self.searches, self.judgments, self.clusters
        decisive = decisive_clusters(*found, verdicts, self.judges, dials)
        return verdicts.join(decisive, on="claim_id", how="left")
