"""Explaining a verdict: the claim's tree, its evidence by cluster, and each item's contribution."""

from typing import Any

from veracity_assets.errors import NotFound, suggest
from veracity_assets.jobs.verify.claims.tree import Node
from veracity_assets.jobs.verify.claims.triage import TRIAGE
from veracity_assets.jobs.verify.columns import JUDGMENT
from veracity_assets.jobs.verify.corrections.applying import corrected
from veracity_assets.jobs.verify.corrections.log import NUMBERS
from veracity_assets.jobs.verify.corrections.standing import CORRECTIONS
from veracity_assets.jobs.verify.gathering.ladder_weight import ladder_factors
from veracity_assets.jobs.verify.gathering.provenance import PROVENANCE
from veracity_assets.jobs.verify.reports.sides import is_off_topic, side_of, with_sides
from veracity_assets.jobs.verify.scoring.bands import INSUFFICIENT
from veracity_assets.jobs.verify.scoring.evidence import COMPUTED
from veracity_assets.jobs.verify.scoring.leaves import weigh
from veracity_assets.jobs.verify.snapshots.folder import Manifest, Snapshot
from veracity_assets.jobs.verify.snapshots.records import STATED, ClaimRecord, evidence_of, part_of
from veracity_assets.project.settings import CONSENSUS
from veracity_assets.store.snapshots import Json

UNWEIGHED = dict.fromkeys(("weight", "cluster_rank", "item_mass", "push"))
NOTHING_DECISIVE = dict.fromkeys(("decisive_cluster", "p_without", "verdict_without"))
"""An editor's verdict rests on no one source, and neither does a lack of evidence."""


def record_of(snapshot: Snapshot, dataset: str, claim_id: str) -> ClaimRecord:
    if not snapshot.has(claim_id):
        hint = suggest(claim_id, snapshot.index)
        raise NotFound(f"'{dataset}' has no claim with the id '{claim_id}'. {hint}")
    return snapshot.claim(claim_id)


def explain_published(snapshot: Snapshot, dataset: str, claim_id: str) -> Json:
    explanation = explain(snapshot.manifest, record_of(snapshot, dataset, claim_id))
    return {"dataset": dataset, "snapshot_id": snapshot.id} | explanation


def explain(manifest: Manifest, record: ClaimRecord) -> Json:
    rubric = manifest.rubric
    checkable = Node.model_validate(record.inputs["tree"]).checkable()
    searched = checkable.leaves() if checkable and record.inputs["searches"] else ()
    items = _items(manifest, record)
    is_set = record.numbers["trust"]["rated_by"] == "editor"
    lacks_evidence = record.numbers["verdict"] == INSUFFICIENT
    return {
        **{name: record.inputs[name] for name in STATED},
        **{name: record.numbers[name] for name in COMPUTED},
        **(NOTHING_DECISIVE if is_set or lacks_evidence else {}),
        **record.numbers["trust"],
        "depth": "full" if record.inputs.get("gate_flags") else manifest.depth,
        "escalation": next(iter(record.inputs.get("gate_flags", ())), None),
        "advice": next(iter(record.rows("advice")), None),
        "examinations": record.rows("examinations"),
        "computed": record.numbers.get("computed"),
        "corrections": record.rows("corrections"),
        "rubric": rubric.model_dump(mode="json") | {"is_locked": rubric.is_locked},
        "judges": sorted(manifest.judges),
        "leaves": [_leaf(leaf, manifest, record, items) for leaf in searched],
    }


def decisive_item(claim: Json) -> Json | None:
    """In an explanation, the most influential item of the decisive cluster."""
    clusters = (cluster for leaf in claim["leaves"] for cluster in leaf["clusters"])
    return next(
        (x["items"][0] for x in clusters if x["cluster_id"] == claim["decisive_cluster"]), None
    )


def _items(manifest: Manifest, record: ClaimRecord) -> list[Json]:
    evidence = corrected(evidence_of([record], manifest.judges), part_of([record], CORRECTIONS))
    in_force = evidence.judgments.select(*JUDGMENT[1:], "status", *NUMBERS).rows_by_key(
        JUDGMENT[1:], named=True, unique=True
    )
    weighed = weigh(evidence.judgments, evidence.clusters, manifest.rubric.dials.in_effect())
    numbers = {
        (row["leaf_id"], row["item_id"], row["judge"]): {name: row[name] for name in UNWEIGHED}
        for row in weighed.rename({"rank": "cluster_rank"}).collect().iter_rows(named=True)
    }
    items: dict[tuple[str, str], Json] = {
        (item["leaf_id"], item["item_id"]): item | {"judgments": []}
        for item in record.rows("items")
    }
    provenance = part_of([record], PROVENANCE).drop("claim_id")
    for row in provenance.with_columns(**ladder_factors(manifest.ladder)).iter_rows(named=True):
        items[row.pop("leaf_id"), row.pop("item_id")]["provenance"] = row
    for judgment in record.rows("judgments"):
        item = judgment.pop("leaf_id"), judgment.pop("item_id")
        now = in_force.get(key := (*item, judgment["judge"]), {"status": "excluded"})
        computed = {name: judgment[name] for name in now if judgment[name] != now[name]}
        weights = numbers.get(key, UNWEIGHED)
        items[item]["judgments"].append(judgment | now | weights | {"computed": computed or None})
    return [x | {"side": side_of(x), "is_off_topic": is_off_topic(x)} for x in items.values()]


def _leaf(leaf: Node, manifest: Manifest, record: ClaimRecord, items: list[Json]) -> Json:
    """A leaf's scores and evidence, with the most influential clusters first."""
    scores = {x["judge"]: x for x in record.numbers["leaf_scores"] if x["leaf_id"] == leaf.id}
    pool = [item for item in items if item["leaf_id"] == leaf.id]
    pool.sort(key=lambda item: (-_influence(item), item["rank"]))
    tiers, sides = with_sides(pool, part_of([record], TRIAGE).row(0, named=True), manifest.ladder)
    clusters: dict[str, dict[str, Any]] = {}
    for item, tier in zip(pool, tiers, strict=True):
        new = {"cluster_id": item["cluster_id"], "root": item["root"], "items": []}
        clusters.setdefault(item["cluster_id"], new)["items"].append(item | {"tier": tier})
    return {
        "text": leaf.text,
        **scores.pop(CONSENSUS),
        "second_pass": record.numbers["second_pass"].get(leaf.id),
        "queries": [row for row in record.inputs["queries"] if row["leaf_id"] == leaf.id],
        "sides": sides,
        "by_judge": list(scores.values()),
        "clusters": list(clusters.values()),
    }


def _influence(item: Json) -> float:
    return sum(abs(judgment["push"] or 0) for judgment in item["judgments"])
