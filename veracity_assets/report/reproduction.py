"""Checking a snapshot from its folder alone: its hashes, and every number recomputed."""

from collections.abc import Iterator

from veracity_assets.store.snapshots import Mismatch, differences
from veracity_assets.verify.claims.triage import TRIAGE
from veracity_assets.verify.gathering.provenance import PROVENANCE
from veracity_assets.verify.second_look.advisor import ADVICE
from veracity_assets.verify.second_look.examination import EXAMINATIONS
from veracity_assets.verify.snapshots.folder import Snapshot
from veracity_assets.verify.snapshots.manifest import Manifest
from veracity_assets.verify.snapshots.records import (
    BY_HASH,
    ClaimRecord,
    Json,
    claim_numbers,
    evidence_of,
    part_of,
    text_hash,
)
from veracity_assets.verify.snapshots.vanished import VANISHED
from veracity_assets.verify.trust.assessment import assess
from veracity_assets.verify.trust.cases import Signals, build_cases
from veracity_assets.verify.verdicts import SCORING_VERSION

WITHOUT_TRUST = "1"
"""The version of the arithmetic that stopped at p and the verdict."""


def reproduce(snapshot: Snapshot) -> list[Mismatch]:
    snapshot.require("verify", (WITHOUT_TRUST, SCORING_VERSION))
    entries, found = snapshot.audit()
    intact = [ClaimRecord(*entry) for entry in entries.values()]
    numbers = _recomputed(intact, snapshot.manifest)
    return found + [
        Mismatch(record.claim_id, problem)
        for record in intact
        for problem in (
            *_altered_texts(record),
            *differences("numbers", record.numbers, numbers[record.claim_id]),
        )
    ]


def _recomputed(records: list[ClaimRecord], manifest: Manifest) -> dict[str, Json]:
    dials = manifest.rubric.dials
    evidence = evidence_of(records, manifest.judges).grouped(dials)
    leaves = evidence.leaf_scores(dials)
    verdicts = evidence.with_decisive(evidence.verdicts(leaves, dials), dials)
    triage, provenance, vanished, examinations, advice = (
        part_of(records, table) for table in (TRIAGE, PROVENANCE, VANISHED, EXAMINATIONS, ADVICE)
    )
    signals = Signals(triage, provenance, vanished, examinations, manifest.voters)
    cases = build_cases(evidence, leaves, verdicts, signals, manifest.ladder, dials)
    trust, flags, votes = assess(cases, advice, dials)
    verdicts = verdicts.join(trust, on="claim_id", how="left")
    numbers = claim_numbers(verdicts, flags, votes, leaves, evidence.searches)
    for own in numbers.values() if manifest.scoring_version == WITHOUT_TRUST else ():
        del own["trust"]
    return numbers


def _altered_texts(record: ClaimRecord) -> Iterator[str]:
    for row in [*record.inputs["items"], *record.inputs["judgments"]]:
        for name in BY_HASH:
            if row.get(name) and text_hash(str(record.texts.get(row[name]))) != row[name]:
                yield f"the {name} of {row['item_id']} was altered or removed"
