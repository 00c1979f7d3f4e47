"""A published dataset's raw answers and signals, to be scored again under any dials."""

from dataclasses import replace
from functools import cache, cached_property

import polars as pl

from veracity_assets.engine.reports.published import Published
from veracity_assets.jobs.verify.conclusion import Findings
from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.jobs.verify.gathering.judgments import build_judgments, raw_answers
from veracity_assets.jobs.verify.gathering.results import PASSES
from veracity_assets.jobs.verify.scoring.evidence import Evidence
from veracity_assets.jobs.verify.second_look.escalation import on_record
from veracity_assets.jobs.verify.snapshots.folder import latest_snapshot
from veracity_assets.jobs.verify.trust.cases import Signals


class Recorded:
    def __init__(self, published: Published, dataset: str) -> None:
        snapshot = latest_snapshot(published, dataset)
        self.manifest, self.snapshot_id = snapshot.manifest, snapshot.id
        self.table = cache(lambda view: published.table(view, dataset))

    @cached_property
    def answers(self) -> pl.DataFrame:
        calls = (
            self._on_record(*(f"{name}_{call}" for name in PASSES))
            for call in ("quality", "directness", "direction")
        )
        quality, directness, direction = calls
        found = self.table("retrieval_results"), self._signals.provenance
        return raw_answers(*found, quality, directness, direction, self.manifest.ladder)

    def evidence(self, dials: Dials) -> Evidence:
        judgments = build_judgments(self.answers, dials)
        return replace(self._evidence, judgments=judgments).grouped(dials)

    def verdicts(self, dials: Dials) -> pl.DataFrame:
        """Each claim's id, text, label, p and verdict, as computed."""
        evidence = self.evidence(dials)
        return evidence.verdicts(evidence.leaf_scores(dials), dials)

    def assessed(self, dials: Dials) -> pl.DataFrame:
        """Like `verdicts`, with editors' corrections applied and the trust columns added."""
        others = self._signals, self.table("advice"), self.table("corrections")
        findings = Findings(self.evidence(dials), *others, self.manifest.ladder)
        return findings.conclude(findings.leaf_scores(dials), dials, decisive=False).claims

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(
            claims=self.table("verdicts").select("claim_id", "claim", "label").sort("claim_id"),
            nodes=self.table("stages.tree_nodes"),
            searches=self.table("stages.searches"),
            judgments=self.table("judgments"),
            clusters=self.table("clusters"),
            judges=sorted(self.manifest.judges),
        )

    @cached_property
    def _signals(self) -> Signals:
        return Signals(
            triage=self._on_record("triage", "escalated_triage"),
            provenance=self.table("provenance"),
            vanished=self.table("stages.vanished"),
            examinations=self.table("examinations"),
            voters=self.manifest.voters,
        )

    def _on_record(self, *stages: str) -> pl.DataFrame:
        tables = (self.table(f"stages.{name}") for name in stages)
        return on_record(self.table("gate_flags"), *tables)
