import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import calibration, isotonic, metrics

from veracity_assets.engine.reports.figures import intervals, mean
from veracity_assets.jobs.verify.reports.evaluation import reliability
from veracity_assets.jobs.verify.reports.evaluation.metrics import (
    answered,
    document_label_f1,
    ndcg,
    of_answers,
    pairs_of_judges,
)

SIDES = {
    "supported": "supported",
    "leans_supported": "supported",
    "leans_refuted": "refuted",
    "unclear": "neither",
    "insufficient_evidence": "neither",
}
FORECASTS = st.lists(
    st.tuples(st.one_of(st.sampled_from([0.5, 0.85]), st.floats(0.01, 1)), st.booleans()),
    min_size=2,
).map(lambda rows: tuple(map(np.array, zip(*rows, strict=True))))


def figures(rows):
    frame = pl.DataFrame(rows, {"label": pl.String, "verdict": pl.String}, orient="row")
    return {name: one.value for name, one in of_answers(answered(frame)).items()}


@given(
    st.lists(
        st.tuples(st.sampled_from(sorted(set(SIDES.values()))), st.sampled_from(list(SIDES))),
        min_size=1,
    )
)
def test_accuracy_and_macro_f1_agree_with_scikit_learn(rows):
    gold, said = [label for label, _ in rows], [SIDES[verdict] for _, verdict in rows]
    found = figures(rows)
    assert found["accuracy"] == pytest.approx(metrics.accuracy_score(gold, said))
    assert found["macro_f1"] == pytest.approx(metrics.f1_score(gold, said, average="macro"))


def test_a_failure_is_wrong_and_what_was_not_measured_is_blank():
    found = figures([("neither", "incomplete"), ("neither", "unclear"), (None, "supported")])
    assert (found["accuracy"], found["coverage"], found["selective_accuracy"]) == (0.5, 0, None)


@given(FORECASTS)
def test_the_brier_score_and_the_diagram_agree_with_scikit_learn(forecasts):
    confidence, right = forecasts
    brier = metrics.brier_score_loss(right, confidence, pos_label=True)
    assert reliability.brier(confidence, right).value == pytest.approx(brier)

    curve = calibration.calibration_curve(right, confidence, pos_label=True, strategy="quantile")
    own = pl.DataFrame(reliability.reliability_diagram(confidence, right))
    assert pytest.approx(np.array(curve)) == own["accuracy", "confidence"].to_numpy().T
    gap = np.average(abs(curve[0] - curve[1]), weights=own["n"])
    assert reliability.calibration_error(confidence, right).value == pytest.approx(gap)


@given(FORECASTS)
def test_murphys_three_terms_add_up_to_the_brier_score(forecasts):
    confidence, right = forecasts
    terms = reliability.murphy(confidence, right)
    total = terms["reliability"] - terms["resolution"] + terms["uncertainty"]
    assert total == pytest.approx(reliability.brier(confidence, right).value)
    pooled = isotonic.IsotonicRegression().fit_transform(confidence, right)
    assert terms["resolution"] == pytest.approx(pooled.var(), abs=1e-9)


def test_risk_is_the_error_rate_at_or_above_each_confidence():
    confidence, right = np.array([0.9, 0.9, 0.6, np.nan]), np.array([True, True, False, False])
    curve = [(x["coverage"], x["risk"]) for x in reliability.risk_coverage(confidence, right)]
    assert curve == [(0.5, 0), (0.75, pytest.approx(1 / 3))]


def test_an_interval_is_as_wide_as_the_binomial_one():
    low, high = intervals({"share": mean(np.arange(400) < 200)})["share"]
    assert (low, high) == pytest.approx((0.451, 0.549), abs=0.006)


def test_kappa_agrees_with_scikit_learn():
    votes = {"a": ["for", "for", "against", "abstain"], "b": ["for", "against", "against", "for"]}
    rows = [(str(n), judge, vote) for judge, own in votes.items() for n, vote in enumerate(own)]
    (pair,) = pairs_of_judges(pl.DataFrame(rows, ["claim_id", "judge", "vote"], orient="row"))
    assert pair["kappa"] == pytest.approx(metrics.cohen_kappa_score(*votes.values()))


def test_ndcg_agrees_with_scikit_learn_and_counts_an_empty_pool():
    claims = pl.DataFrame(
        {"claim_id": ["a", "b", "c"], "relevant_doc_ids": [["1", "11"], ["1"], []]}
    )
    results = pl.DataFrame({"claim_id": "a", "rank": range(1, 13), "doc_id": map(str, range(12))})
    expected = metrics.ndcg_score([[n in (1, 11) for n in range(12)]], [range(12, 0, -1)], k=10)
    assert ndcg(claims, results).value == pytest.approx(expected / 2)


def test_document_f1_counts_a_wrong_side_and_a_missed_document_against_it():
    labels = {"supporting_doc_ids": [["1", "2", "9"], None], "refuting_doc_ids": [[], None]}
    claims = pl.DataFrame({"claim_id": ["a", "unlabelled"]} | labels)
    rows = {"claim_id": [*"aaa", "unlabelled"], "leaf_id": "a", "item_id": [*"1231"]}
    items = pl.DataFrame(rows | {"doc_id": rows["item_id"], "direction": [1, -1, 0, 1]})
    assert document_label_f1(claims, items, items).value == pytest.approx(2 * 1 / (2 + 3))


def test_eval_gives_intervals_cuts_and_plots(built):
    report = built.json("eval", "main")
    assert report["intervals"]["accuracy"][0] < report["accuracy"] == 0.75
    assert report["selective_brier"] == pytest.approx(0.05**2)
    assert report["baseline_accuracy"] is report["document_label_f1"] is None
    assert {"confidence", "verdict"} == {cut["cut"] for cut in report["cuts"]}
    assert "Risk against coverage" in built("eval", "main").out


def test_drift_compares_only_snapshots_with_the_same_labelled_claims(built):
    del built.claims["comets"]
    built.save().build()
    built.main["dials"]["mass_min"] = 9.0
    built.save().build()
    drift = built.json("eval", "main")["drift"]
    assert [one["accuracy"] for one in drift] == [pytest.approx(1 / 3), 1, None]


@pytest.mark.slow
def test_an_editors_verdict_moves_no_snapshots_figures(built):
    built.json("review", "main", "comets", "--verdict", "refuted", "--reason", "We looked.")
    built.main["dials"]["mass_min"] = 9.0
    built.save().build()
    _, corrected, first = built.json("eval", "main")["drift"]
    assert [corrected[x] for x in ("accuracy", "ece")] == [first[x] for x in ("accuracy", "ece")]


@pytest.mark.slow
def test_the_cold_baseline_is_scored_beside_the_rubric(chatting, server):
    server.replies["baseline"] = lambda asked: {"probability": 0.9}
    chatting.build()
    report = chatting.json("eval", "main")
    assert (report["baseline_accuracy"], report["baseline_coverage"]) == (0.5, 1)
