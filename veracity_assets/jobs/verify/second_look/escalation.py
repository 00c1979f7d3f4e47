"""Escalation: a claim that draws a flag at `standard` is run once more, at `full`."""

from dataclasses import replace

import polars as pl

from veracity_assets.jobs.verify.columns import CLAIM_ID
from veracity_assets.jobs.verify.dials import GatheringDials
from veracity_assets.jobs.verify.gathering.frozen import GATE_DIALS, GATE_LADDER
from veracity_assets.jobs.verify.roles import Procedure
from veracity_assets.jobs.verify.scoring.bands import INCOMPLETE, VERDICTS
from veracity_assets.jobs.verify.scoring.evidence import Evidence
from veracity_assets.jobs.verify.trust.case import Case
from veracity_assets.jobs.verify.trust.cases import Signals, build_cases
from veracity_assets.jobs.verify.trust.flags import raise_flags, raised
from veracity_assets.store.schema import DATASET, FLOAT, SHARE, TEXT, TEXTS, Column, Table

GATE_FLAGS = Table(
    "gate_flags",
    "One row per claim that was flagged and checked again, with its first result for audit.",
    key=("claim_id",),
    public=True,
    columns=(
        DATASET,
        CLAIM_ID,
        Column(
            "flags", TEXTS, "The flags of the first result, computed with Veracity's fixed dials."
        ),
        Column(
            "first_verdict",
            TEXT,
            "The first verdict, computed with the same dials.",
            among=VERDICTS,
        ),
        Column("first_p", FLOAT, "The first result's `p`.", True, SHARE),
        Column("first_items", TEXTS, "The items that were retrieved the first time."),
    ),
)


def escalates(procedure: Procedure, dials: GatheringDials) -> bool:
    return dials.escalate and procedure.depth == "standard" and procedure.examiner is not None


def gate_cases(evidence: Evidence, signals: Signals) -> list[Case]:
    leaves = evidence.leaf_scores(GATE_DIALS)
    verdicts = evidence.verdicts(leaves, GATE_DIALS)
    return build_cases(evidence, leaves, verdicts, signals, GATE_LADDER, GATE_DIALS)


def flag_gate(evidence: Evidence, signals: Signals) -> pl.DataFrame:
    cases = gate_cases(evidence, signals)
    flags = raise_flags(cases)
    pools = dict(evidence.clusters.group_by("claim_id").agg(pl.col("item_id").unique()).iter_rows())
    return GATE_FLAGS.frame(
        {"claim_id": case.id, "flags": raised(flags[case.id]), "first_verdict": case.verdict}
        | {"first_p": case.p, "first_items": sorted(pools.get(case.id, ()))}
        for case in cases
        if case.verdict != INCOMPLETE and raised(flags[case.id])
    )


def at_full_depth(procedure: Procedure) -> Procedure:
    return replace(procedure, depth="full")


def only_escalated(rows: pl.DataFrame, gate_flags: pl.DataFrame) -> pl.DataFrame:
    return rows.join(gate_flags, on="claim_id", how="semi", maintain_order="left")


def on_record(gate_flags: pl.DataFrame, *passes: pl.DataFrame) -> pl.DataFrame:
    """An escalated claim's rows from the last of `passes`, and other claims' from the rest."""
    *earlier, escalated = passes
    kept = pl.concat(earlier).join(gate_flags, on="claim_id", how="anti", maintain_order="left")
    return pl.concat([kept, escalated])
