"""Each claim's p and verdict, from its judgments. README.md has these formulas in words."""

import math
from collections import Counter
from statistics import median
from typing import Any

Json = dict[str, Any]
BANDS = ("refuted", "leans_refuted", "unclear", "leans_supported", "supported")
NUMBERS = ("direction", "strength", "directness", "quality")


def recompute(manifest: Json, claims: Json) -> Json:
    dials = dict(manifest["rubric"]["dials"])
    discount = dials["independence_discount"] + 0.4 * (0.5 - dials["strictness"])
    dials["independence_discount"] = min(1, max(0, discount))
    dials |= {x: dials[x] * (0.5 + dials["strictness"]) for x in ("mass_min", "quality_exp")}
    return {name: of_claim(claim, [*manifest["judges"]], dials) for name, claim in claims.items()}


def of_claim(claim: Json, judges: list[str], dials: Json) -> Json:
    edits = [edit for edit in claim.get("corrections", ()) if edit["status"] == "in_force"]
    excluded = {edit["item_id"] for edit in edits if edit["action"] == "exclude"}
    cluster = f"{dials['cluster_roots']}_cluster_id"
    clusters = {(x["leaf_id"], x["item_id"]): x[cluster] for x in claim["items"]}
    judgments = [
        corrected(judgment, edits) | {"cluster": clusters[judgment["leaf_id"], judgment["item_id"]]}
        for judgment in claim["judgments"]
        if judgment["item_id"] not in excluded
    ]
    p, verdict = None, "not_checkable"
    if any(row["status"] == "failed" for row in claim["searches"] + judgments):
        verdict = "incomplete"
    elif claim["searches"]:
        ps, thin = {}, []
        for leaf in {search["leaf_id"] for search in claim["searches"]}:
            pool = [x for x in judgments if x["leaf_id"] == leaf]
            by_judge = (of_leaf([x for x in pool if x["judge"] == name], dials) for name in judges)
            log_odds, mass = map(median, zip(*by_judge, strict=True))
            ps[leaf] = (1 + math.tanh(log_odds / 2)) / 2
            thin += [leaf] * (round(mass, 12) < round(dials["mass_min"], 12))
        p = fold(claim["tree"], ps, dials)
        ends = {
            band(fold(claim["tree"], ps | dict.fromkeys(thin, x), dials), dials) for x in (0, 1)
        }
        stands = not thin or ends <= {*BANDS[:2]} or ends <= {*BANDS[3:]}
        verdict = band(p, dials) if stands else "insufficient_evidence"
    return {"p": p, "verdict": next((x["verdict"] for x in edits if x["verdict"]), verdict)}


def corrected(judgment: Json, edits: list[Json]) -> Json:
    place = ("leaf_id", "item_id", "judge")
    applying = [edit for edit in edits if all(edit[key] in (None, judgment[key]) for key in place)]
    stated = {name: edit[name] for edit in applying for name in NUMBERS if edit[name] is not None}
    if stated.get("direction") and not judgment["direction"]:
        stated = {"strength": 1, "directness": 1} | stated
    return judgment | stated


def of_leaf(judgments: list[Json], dials: Json) -> tuple[float, float]:
    """One judge's log-odds and mass."""
    bases = dict(zip(("finding", "mixed", "assertion"), dials["basis_weights"], strict=True))

    def weight(item: Json) -> float:
        powers = (item[name] ** dials[f"{name}_exp"] for name in ("quality", "directness"))
        return float(math.prod(powers) * bases.get(item["basis"], 1))

    ranks: Counter[str] = Counter()
    push = sided = mixed = every = 0.0
    counted = (item for item in judgments if item["status"] != "retracted")
    for item in sorted(counted, key=lambda item: (-weight(item), item["item_id"])):
        mass = weight(item) * dials["independence_discount"] ** ranks[item["cluster"]]
        ranks[item["cluster"]] += 1
        push += item["direction"] * item["strength"] * dials["scale"] * mass
        sided += mass * abs(item["direction"])
        is_direct = item["directness"] >= dials["mixed_directness_min"]
        mixed += mass * (is_direct and not item["direction"])
        every += mass
    shrink = 1 / (1 + dials["contested_pull"] * mixed / sided) if sided else 1
    log_odds = math.log(dials["prior"] / (1 - dials["prior"])) + shrink * push
    return log_odds, every if dials["mass_counts"] == "all" else sided + mixed


def fold(node: Json, ps: Json, dials: Json) -> Any:
    """None for a part that has nothing to check."""
    if "op" not in node:
        return ps.get(node["id"])
    if not (parts := [p for x in node["children"] if (p := fold(x, ps, dials)) is not None]):
        return None
    leak = dials[f"{node['op']}_leak"]
    if node["op"] == "and":
        return (1 - leak) * math.prod(parts) + leak * min(parts)
    return (1 - leak) * (1 - math.prod(1 - p for p in parts)) + leak * max(parts)


def band(p: float, dials: Json) -> str:
    low, leans_low, leans_high, high = dials["verdict_thresholds"]
    p = round(p, 12)
    return BANDS[sum([p >= low, p >= leans_low, p > leans_high, p > high])]
