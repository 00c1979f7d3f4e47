"""Counting the calls that may be needed, depending on answers that are not cached yet."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from veracity_assets.jobs.verify.claims.decomposition import DECOMPOSE
from veracity_assets.jobs.verify.claims.extraction import CLAIMS_PER_PASSAGE
from veracity_assets.jobs.verify.claims.triage import ASK_TRIAGE
from veracity_assets.jobs.verify.claims.written_tree import MOST_LEAVES
from veracity_assets.jobs.verify.dials import GatheringDials
from veracity_assets.jobs.verify.gathering.aliases import ASK_ALIASES
from veracity_assets.jobs.verify.gathering.baseline import BASELINE
from veracity_assets.jobs.verify.gathering.direction import ASK_DIRECTION
from veracity_assets.jobs.verify.gathering.directness import ASK_DIRECTNESS
from veracity_assets.jobs.verify.gathering.polarity import POLARITY
from veracity_assets.jobs.verify.gathering.quality import ASK_QUALITY
from veracity_assets.jobs.verify.gathering.queries import BOTH_SIDES, ONE_SIDE
from veracity_assets.jobs.verify.gathering.results import first_pass_size
from veracity_assets.jobs.verify.gathering.roots import ASK_ROOTS
from veracity_assets.jobs.verify.roles import Procedure, Writer
from veracity_assets.jobs.verify.scoring.bands import INCOMPLETE
from veracity_assets.jobs.verify.second_look.advisor import ADVISE
from veracity_assets.jobs.verify.second_look.escalation import escalates
from veracity_assets.jobs.verify.second_look.examination import CONTEXT, WORDING
from veracity_assets.models.calls import Counts
from veracity_assets.models.judge import Panel


@dataclass(frozen=True)
class Outlook:
    """What is assumed of the answers to come."""

    claims_per_passage: float
    leaves_per_claim: float
    direct_share: float
    second_pass_share: float
    polarity_share: float | None
    flagged_share: float
    uncertain_share: float


MOST = Outlook(CLAIMS_PER_PASSAGE, MOST_LEAVES, 1, 1, 1, 1, 1)
LIKELY = Outlook(8, 1.5, 0.5, 0.75, None, 0.15, 0.4)


@dataclass(frozen=True)
class OpenCalls:
    claims: pl.DataFrame
    leaves: pl.DataFrame
    searches: pl.DataFrame
    quality: pl.DataFrame
    directness: pl.DataFrame
    direction: pl.DataFrame
    roots: pl.DataFrame
    verdicts: pl.DataFrame
    gate_flags: pl.DataFrame
    panel: Panel
    writer: Writer
    procedure: Procedure
    dials: GatheringDials

    def count(self, *, most: bool) -> Counts:
        """Every missing answer, and every answer about what a missing one may bring."""
        outlook = MOST if most else LIKELY
        dials, failed = self.dials, pl.col("status") == "failed"
        passages = int(self.claims["extraction_failed"].sum())
        treeless = int(self.leaves["failed"].sum())
        new_claims = passages * outlook.claims_per_passage
        trees = treeless - passages + new_claims
        # A claim without a tree stands as one leaf, whose searches count as failed already.
        new_leaves = trees * outlook.leaves_per_claim - treeless
        first, second, third = (
            float(self.searches.filter(failed, retrieval_pass=number).height)
            for number in (1, 2, 3)
        )
        first, second = first + new_leaves, second + new_leaves
        undecided = self.verdicts.filter(verdict=INCOMPLETE)
        flagged = outlook.flagged_share * escalates(self.procedure, dials)
        ungated = undecided.join(self.gate_flags, on="claim_id", how="anti")
        third += flagged * (self.leaves.join(ungated, on="claim_id").height + new_leaves)
        second *= outlook.second_pass_share * bool(dials.second_pass_items)
        pool = first_pass_size(dials) if self.writer.judge else dials.results_per_query
        items = first * min(pool, dials.max_pool_size) + second * dials.second_pass_items
        items += third * dials.max_pool_size

        counts: Counts = defaultdict(float)
        polarity = dials.polarity_sample and (outlook.polarity_share or dials.polarity_sample)
        for name, judge in self.panel.judges.items():
            unsorted = self.directness.filter(failed, judge=name).height
            waiting = self.direction.filter(failed, judge=name).height - unsorted
            directions = max(0, waiting) + (unsorted + items) * outlook.direct_share
            if most:
                directions *= judge.most_calls(ASK_DIRECTION, [{}])
            counts[name, ASK_DIRECTNESS] = unsorted + items
            counts[name, ASK_DIRECTION] = directions
            counts[name, POLARITY] = directions * polarity
        for name in self.panel.taking(ASK_QUALITY):
            rated = self.quality.filter(judge=name)
            counts[name, ASK_QUALITY] = rated["stated_quality"].null_count() + items
        for name in self.panel.taking(BASELINE):
            counts[name, BASELINE] = new_claims
        if writer := self.writer.judge:
            rootless = self.roots.filter("failed")
            pools = rootless.select("claim_id", "leaf_id").n_unique() if rootless.height else 0
            counts[writer.name, DECOMPOSE] = trees
            counts[writer.name, BOTH_SIDES] = first * bool(dials.queries_per_side)
            counts[writer.name, ONE_SIDE] = second * bool(dials.queries_per_side)
            counts[writer.name, ASK_ROOTS] = rootless.height + items
            counts[writer.name, ASK_ALIASES] = 2 * pools + first + second + third
        claims = undecided.height + new_claims
        if examiner := self.procedure.examiner:
            escalated = undecided.height - ungated.height
            deep = claims if self.procedure.is_deep else escalated + flagged * (claims - escalated)
            counts[examiner.name, BOTH_SIDES] += third
            counts[examiner.name, ASK_TRIAGE] = claims if self.procedure.triage else deep
            counts[examiner.name, WORDING] = counts[examiner.name, CONTEXT] = deep
        if advisor := self.procedure.advisor:
            counts[advisor.name, ADVISE] = claims * outlook.uncertain_share
        return counts
