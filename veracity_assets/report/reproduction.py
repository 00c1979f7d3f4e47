"""Checking a snapshot from its folder alone: its hashes, and every number recomputed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from veracity_assets.errors import VeracityError
from veracity_assets.verify.claims.triage import TRIAGE
from veracity_assets.verify.gathering.provenance import PROVENANCE
from veracity_assets.verify.second_look.advisor import ADVICE
from veracity_assets.verify.second_look.examination import EXAMINATIONS
from veracity_assets.verify.snapshots.folder import Snapshot, snapshot_id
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

TOLERANCE = 1e-9
WITHOUT_TRUST = "1"
"""The version of the arithmetic that stopped at p and the verdict."""


@dataclass(frozen=True)
class Mismatch:
    claim_id: str | None
    """None where it is the snapshot as a whole."""
    problem: str


def reproduce(snapshot: Snapshot) -> list[Mismatch]:
    manifest = snapshot.manifest
    if manifest.scoring_version not in (WITHOUT_TRUST, SCORING_VERSION):
        raise VeracityError(
            f"{snapshot.folder} was scored by version {manifest.scoring_version} of the "
            f"arithmetic, and this Veracity has version {SCORING_VERSION}. Upgrade Veracity."
        )
    found = [Mismatch(None, f"claims/{name} is not in its index") for name in snapshot.strays()]
    if snapshot_id(snapshot.stated, snapshot.index) != snapshot.id:
        found.append(Mismatch(None, "its manifest or its index was altered: the id does not match"))

    intact = []
    for claim_id, digest in snapshot.index.items():
        try:
            record = snapshot.claim(claim_id)
        except VeracityError as error:
            found.append(Mismatch(claim_id, str(error)))
            continue
        if record.digest != digest:
            found.append(Mismatch(claim_id, "its tree, items or judgments were altered"))
        else:
            intact.append(record)
            found += [Mismatch(claim_id, problem) for problem in _altered_texts(record)]

    numbers = _recomputed(intact, manifest)
    return found + [
        Mismatch(record.claim_id, problem)
        for record in intact
        for problem in _differences("numbers", record.numbers, numbers[record.claim_id])
    ]


def _recomputed(records: list[ClaimRecord], manifest: Manifest) -> dict[str, Json]:
    dials = manifest.rubric.dials
    evidence = evidence_of(records, manifest.judges).grouped(dials)
    verdicts, leaves = evidence.score(dials)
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


def _differences(name: str, stated: object, computed: object) -> Iterator[str]:
    if isinstance(stated, list) and isinstance(computed, list):
        stated, computed = dict(enumerate(stated)), dict(enumerate(computed))
    if isinstance(stated, dict) and isinstance(computed, dict):
        for key in computed | stated:
            yield from _differences(f"{name}.{key}", stated.get(key), computed.get(key))
    elif isinstance(stated, int | float) and isinstance(computed, float):
        if not math.isclose(stated, computed, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
            yield f"{name} is {stated}, but computes to {computed}"
    elif stated != computed:
        yield f"{name} is {stated!s:.80}, but computes to {computed!s:.80}"
