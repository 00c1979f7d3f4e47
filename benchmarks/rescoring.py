"""A million judgments scored by the product, and by a plain Python loop over the same tables.

Usage: python benchmarks/rescoring.py
"""

import math
import statistics
import time
from collections import defaultdict

import numpy as np
import polars as pl

from veracity_assets.jobs.verify.dials import ScoringDials
from veracity_assets.jobs.verify.scoring.leaves import BASES, MASSES, score_leaves

LEAVES, ITEMS, JUDGES = 20_000, 25, ["first", "second"]
REPEATS = 3


def tables() -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Two leaves a claim; each item falls at random into one of 25 clusters."""
    draw = np.random.default_rng(0)
    searches = pl.select(leaf=pl.int_range(LEAVES)).select(
        claim_id=pl.format("claim-{}", pl.col("leaf") // 2),
        leaf_id=pl.format("{}", pl.col("leaf") % 2),
        status=pl.lit("ok"),
    )
    items = searches.join(
        pl.select(item_id=pl.format("papers/{}", pl.int_range(ITEMS))), how="cross"
    )
    clusters = items.drop("status").with_columns(
        cluster_id=pl.Series(draw.integers(ITEMS, size=items.height)).cast(pl.String)
    )
    judgments = items.join(pl.DataFrame({"judge": JUDGES}), how="cross")
    count = judgments.height
    judgments = judgments.with_columns(
        direction=draw.integers(-1, 2, count),
        basis=pl.Series(BASES).gather(draw.integers(3, size=count)),
        **{name: draw.random(count).round(2) for name in ("quality", "directness", "strength")},
    )
    item = ["claim_id", "leaf_id", "item_id"]
    return searches, judgments.sort(*item, "judge").rechunk(), clusters.sort(item).rechunk()


def with_the_product(searches, judgments, clusters, dials) -> pl.DataFrame:
    return score_leaves(searches, judgments, clusters, JUDGES, dials)


def with_a_loop(searches, judgments, clusters, dials) -> dict[tuple[str, str], list[float]]:
    cluster_of = {
        (claim, leaf, item): cluster for claim, leaf, item, cluster in clusters.iter_rows()
    }
    basis_weight = dict(zip(BASES, dials.basis_weights, strict=True))
    pools = defaultdict(list)
    numbers = ("quality", "directness", "direction", "strength", "basis")
    rows = judgments.select("claim_id", "leaf_id", "item_id", "judge", *numbers).iter_rows()
    for claim, leaf, item, judge, quality, directness, direction, strength, basis in rows:
        weight = quality**dials.quality_exp * directness**dials.directness_exp * basis_weight[basis]
        pools[claim, leaf, judge].append((-weight, item, directness, direction, strength))

    by_leaf = defaultdict(list)
    for (claim, leaf, _), pool in pools.items():
        ranks, masses, push = defaultdict(int), dict.fromkeys(["all", 1, -1, "mixed"], 0.0), 0.0
        for weight, item, directness, direction, strength in sorted(pool):
            cluster = cluster_of[claim, leaf, item]
            mass = -weight * dials.independence_discount ** ranks[cluster]
            ranks[cluster] += 1
            push += direction * strength * dials.scale * mass
            masses["all"] += mass
            if direction or directness >= dials.mixed_directness_min:
                masses[direction or "mixed"] += mass
        sided = masses[1] + masses[-1]
        shrink = 1 / (1 + dials.contested_pull * masses["mixed"] / sided) if sided else 1
        log_odds = math.log(dials.prior / (1 - dials.prior)) + shrink * push
        by_leaf[claim, leaf].append((log_odds, *masses.values()))
    return {
        leaf: [*map(statistics.median, zip(*own, strict=True))] for leaf, own in by_leaf.items()
    }


def best_time(function, *arguments):
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        result = function(*arguments)
        times.append(time.perf_counter() - start)
    return min(times), result


if __name__ == "__main__":
    inputs = (*tables(), ScoringDials(scale=3.0))
    product_s, scores = best_time(with_the_product, *inputs)
    loop_s, expected = best_time(with_a_loop, *inputs)
    consensus = scores.filter(judge="consensus").select("claim_id", "leaf_id", "log_odds", *MASSES)
    assert consensus.height == len(expected)
    rows = consensus.rows()
    np.testing.assert_allclose(
        [row[2:] for row in rows], [expected[row[:2]] for row in rows], atol=1e-9
    )
    print(f"{inputs[1].height:,} judgments, the same log-odds and masses both ways")
    print(f"Veracity {product_s:.2f} s, plain loop {loop_s:.2f} s, ratio {product_s / loop_s:.3f}")
