"""Checking a snapshot from its folder alone: its hashes, and every number recomputed."""

from collections.abc import Iterator
from itertools import product

from veracity_assets.jobs.verify.claims.triage import TRIAGE
from veracity_assets.jobs.verify.conclusion import Findings
from veracity_assets.jobs.verify.corrections.standing import CORRECTIONS
from veracity_assets.jobs.verify.gathering.provenance import PROVENANCE
from veracity_assets.jobs.verify.second_look.advisor import ADVICE
from veracity_assets.jobs.verify.second_look.examination import EXAMINATIONS
from veracity_assets.jobs.verify.snapshots.folder import Manifest, Snapshot
from veracity_assets.jobs.verify.snapshots.records import (
    BY_HASH,
    WORDED,
    ClaimRecord,
    claim_numbers,
    evidence_of,
    part_of,
)
from veracity_assets.jobs.verify.snapshots.vanished import VANISHED
from veracity_assets.jobs.verify.trust.cases import Signals
from veracity_assets.jobs.verify.verdicts import SCORING_VERSION
from veracity_assets.store.snapshots import Json, Mismatch, differences


def reproduce(snapshot: Snapshot) -> list[Mismatch]:
    snapshot.require_scoring(SCORING_VERSION)
    entries, found = snapshot.audit()
    intact = [ClaimRecord(*entry) for entry in entries.values()]
    numbers = recomputed(intact, snapshot.manifest)
    return found + [
        Mismatch(record.claim_id, problem)
        for record in intact
        for problem in (
            *_altered_texts(record),
            *differences("numbers", record.numbers, numbers[record.claim_id]),
        )
    ]


def recomputed(records: list[ClaimRecord], manifest: Manifest) -> dict[str, Json]:
    dials = manifest.rubric.dials
    evidence = evidence_of(records, manifest.judges).grouped(dials)
    triage, provenance, vanished, examinations, advice, corrections = (
        part_of(records, table)
        for table in (TRIAGE, PROVENANCE, VANISHED, EXAMINATIONS, ADVICE, CORRECTIONS)
    )
    signals = Signals(triage, provenance, vanished, examinations, manifest.voters)
    findings = Findings(evidence, signals, advice, corrections, manifest.ladder)
    leaves = findings.leaf_scores(dials)
    return claim_numbers(*findings.conclude(leaves, dials), leaves, evidence.searches)


def _altered_texts(record: ClaimRecord) -> Iterator[str]:
    for part in WORDED:
        for row, name in product(record.inputs.get(part, ()), BY_HASH):
            if not record.has_the_words_of([row], [name]):
                yield f"the {name} of {row.get('item_id') or f'its {part}'} was altered or removed"
