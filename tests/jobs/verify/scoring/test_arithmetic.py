"""The worked cases, which an independent script computed, and properties of the formulas."""

import json
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from veracity_assets.jobs.verify.claims.decomposition import TREE_NODES, flatten
from veracity_assets.jobs.verify.claims.tree import Node
from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.jobs.verify.gathering.clusters import CLUSTERS
from veracity_assets.jobs.verify.gathering.judgments import JUDGMENTS
from veracity_assets.jobs.verify.gathering.results import SEARCHES
from veracity_assets.jobs.verify.scoring.evidence import Evidence

CASES = [
    json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()
]
TWO_LEAVES = {"op": "and", "children": [{"id": "a"}, {"id": "b"}]}


def score(judgments, tree=None, judges=("j",), **dials):
    """The claim's row, and its leaf scores by leaf and judge."""
    checkable = Node.model_validate(tree or {"id": "a"}).checkable()
    rows = [{"claim_id": "c", "status": "ok"} | judgment for judgment in judgments]
    clusters = {
        (row["leaf_id"], row["item_id"]): row | {"primary_cluster_id": row["cluster_id"]}
        for row in rows
    }
    verdicts, leaves = Evidence(
        claims=pl.DataFrame({"claim_id": ["c"]}),
        nodes=TREE_NODES.frame(flatten("c", checkable) if checkable else ()),
        searches=SEARCHES.frame(
            {"claim_id": "c", "leaf_id": leaf.id, "status": "ok"}
            for leaf in (checkable.leaves() if checkable else ())
        ),
        judgments=JUDGMENTS.frame(rows),
        clusters=CLUSTERS.frame(clusters.values()),
        judges=list(judges),
    ).score(Dials(**dials))
    by_leaf = {(row["leaf_id"], row["judge"]): row for row in leaves.to_dicts()}
    return verdicts.row(0, named=True), by_leaf


def item(number, direction=1, **stated):
    ids = {"leaf_id": "a", "item_id": f"i{number:03}", "judge": "j", "cluster_id": f"c{number}"}
    numbers = {"quality": 1.0, "directness": 1.0, "strength": 1.0, "basis": "finding"}
    return ids | numbers | {"direction": direction} | stated


shares = st.sampled_from([0.0, 0.3, 0.5, 0.55, 0.9, 1.0])
pools = st.lists(
    st.fixed_dictionaries(
        {
            "direction": st.sampled_from([-1, 0, 1]),
            "cluster_id": st.sampled_from("xyz"),
            "basis": st.sampled_from(["finding", "mixed", "assertion", "unknown"]),
            **dict.fromkeys(["quality", "directness", "strength"], shares),
        }
    ),
    max_size=12,
).map(lambda drawn: [item(number, **stated) for number, stated in enumerate(drawn)])


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_worked_case(case):
    claim, leaves = score(case["judgments"], case["tree"], case["judges"], **case["dials"])
    expected = case["expected"]
    pairs = [({"p": expected["p"], "verdict": expected["verdict"]}, claim)]
    pairs += [(own, leaves[leaf, "consensus"]) for leaf, own in expected["consensus"].items()]
    pairs += [
        (own, leaves[leaf, judge])
        for leaf, judges in expected["by_judge"].items()
        for judge, own in judges.items()
    ]
    for wanted, got in pairs:
        assert {name: got[name] for name in wanted} == pytest.approx(wanted, abs=1e-9)


@given(pools, st.randoms())
def test_row_order_changes_nothing(pool, random):
    assert score(random.sample(pool, len(pool))) == score(pool)


@given(pools)
def test_flipping_every_direction_mirrors_p(pool):
    flipped = [row | {"direction": -row["direction"]} for row in pool]
    assert score(flipped)[0]["p"] == pytest.approx(1 - score(pool)[0]["p"], abs=1e-12)


@given(st.lists(shares, min_size=1, max_size=5), st.integers(1, 200), st.floats(0, 0.95))
def test_no_number_of_copies_lifts_a_cluster_past_its_bound(weights, copies, discount):
    pool = [item(n, quality=weight, cluster_id="one") for n, weight in enumerate(weights * copies)]
    _, leaves = score(pool, independence_discount=discount)
    assert leaves["a", "j"]["mass"] <= max(weights) / (1 - discount) + 1e-9


@given(pools)
def test_the_decisive_cluster_is_the_one_whose_removal_moves_p_furthest(pool):
    pool = [row | {"leaf_id": "ab"[at % 2]} for at, row in enumerate(pool)]
    claim, _ = score(pool, TWO_LEAVES)
    without = {
        cluster: score([row for row in pool if row["cluster_id"] != cluster], TWO_LEAVES)[0]
        for cluster in "xyz"
    }
    furthest = max(abs(other["p"] - claim["p"]) for other in without.values())
    if decisive := claim["decisive_cluster"]:
        assert claim["p_without"] == pytest.approx(without[decisive]["p"], abs=1e-9)
        assert claim["verdict_without"] == without[decisive]["verdict"]
    assert abs((claim["p_without"] if decisive else claim["p"]) - claim["p"]) == pytest.approx(
        furthest, abs=1e-8
    )


def test_one_failed_judgment_leaves_the_claim_without_a_number():
    pool = [item(1), item(2), item(1, judge="k"), item(2, judge="k", status="failed")]
    claim, leaves = score(pool, judges=("j", "k"))
    assert (claim["verdict"], claim["p"]) == ("incomplete", None)
    assert leaves["a", "j"]["verdict"] == "supported"
    assert leaves["a", "consensus"]["p"] is None
