import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from veracity_assets.report.evaluation import ndcg, verdict_figures

SIDES = {
    "supported": "supported",
    "leans_supported": "supported",
    "leans_refuted": "refuted",
    "unclear": "neither",
    "insufficient_evidence": "neither",
}


def figures(rows):
    return verdict_figures(
        pl.DataFrame(rows, {"label": pl.String, "verdict": pl.String}, orient="row")
    )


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
    assert (found["n"], found["unlabelled"], found["incomplete"]) == (2, 1, 1)
    assert (found["accuracy"], found["coverage"], found["selective_accuracy"]) == (0.5, 0, None)


def test_ndcg_agrees_with_scikit_learn_and_counts_an_empty_pool():
    claims = pl.DataFrame(
        {"claim_id": ["a", "b", "c"], "relevant_doc_ids": [["1", "11"], ["1"], []]}
    )
    results = pl.DataFrame({"claim_id": "a", "rank": range(1, 13), "doc_id": map(str, range(12))})
    expected = metrics.ndcg_score([[n in (1, 11) for n in range(12)]], [range(12, 0, -1)], k=10)
    assert ndcg(claims, results) == pytest.approx(expected / 2)
