"""The verdicts that changed between two snapshots, and why."""

from collections.abc import Sequence
from typing import Any

from veracity_assets.engine.reports.changes import Change, overview
from veracity_assets.jobs.verify.corrections.applying import corrected
from veracity_assets.jobs.verify.corrections.standing import CORRECTIONS
from veracity_assets.jobs.verify.dials import ClusteringDials, ScoringDials
from veracity_assets.jobs.verify.reports.causes import causes_of, setting_changes
from veracity_assets.jobs.verify.reports.movement import against_labels, changed_in_trust, moved
from veracity_assets.jobs.verify.snapshots.folder import Manifest, Snapshot
from veracity_assets.jobs.verify.snapshots.records import (
    ClaimRecord,
    evidence_of,
    part_of,
    verdicts_of,
)

ARITHMETIC = {*ScoringDials.model_fields, *ClusteringDials.model_fields}


def difference(before: Snapshot, after: Snapshot) -> dict[str, Any]:
    """Only the claims that both have are compared."""
    shared = sorted(before.index.keys() & after.index.keys())
    old, new = ({key: snapshot.claim(key) for key in shared} for snapshot in (before, after))
    changes = setting_changes(before.manifest, after.manifest)
    verdicts = verdicts_of(old.values()), verdicts_of(new.values())
    claims = moved(*verdicts).to_dicts()
    ids = [claim["claim_id"] for claim in claims]
    dials = [change for change in changes if change.kind == "dial" and change.name in ARITHMETIC]
    affected = _affected_by(
        [new[claim_id] for claim_id in ids], before.manifest, after.manifest, dials
    )
    for claim_id, claim in zip(ids, claims, strict=True):
        of_dials = [str(dial) for dial in dials if claim_id in affected[dial.name]]
        causes = causes_of(old[claim_id], new[claim_id], changes, of_dials)
        claim["causes"] = causes or [str(change) for change in dials or changes]
    return overview(before.id, after.id, changes, before.index.keys(), after.index.keys()) | {
        "claims": len(shared),
        "flips": sum(claim["flipped"] for claim in claims),
        "changed": changed_in_trust(*verdicts),
        **against_labels(*verdicts),
        "moved": claims,
    }


def _affected_by(
    records: Sequence[ClaimRecord], before: Manifest, after: Manifest, dials: Sequence[Change]
) -> dict[str, set[str]]:
    """For each changed dial, the claims whose result changes when only that dial is reverted."""
    evidence = corrected(evidence_of(records, after.judges), part_of(records, CORRECTIONS))
    affected = {}
    for dial in dials:
        back = {dial.name: getattr(before.rubric.dials, dial.name)}
        verdicts, _ = evidence.score(after.rubric.dials.model_copy(update=back))
        affected[dial.name] = set(moved(verdicts, verdicts_of(records))["claim_id"])
    return affected
