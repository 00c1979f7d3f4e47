"""`eval` and `diff` as gates, for each job."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

from tests.doubles.generated import FACTS, INVENTED, Generated
from tests.doubles.pieces import BILLS, USUAL, Pieces
from tests.doubles.sandbox import veracity
from veracity_assets.engine.reports.figures import intervals, mean, share_interval
from veracity_assets.engine.reports.grading import ANSWERS, against_labels

GOLD = """piece_id,claim_code,claim_kind,asserted_by,note_placement,time_frame
usual,MC-1,rent,firm,in_this_block,future_outcome
usual,MC-2,rent,firm,not_in_this_piece,future_outcome
usual,MC-9,energy,firm,not_in_this_piece,no_period
"""


@pytest.fixture
def worse(built):
    """Its latest snapshot abstains on `otters` and `herons`, which the one before got right."""
    built.main["dials"]["mass_min"] = 9.0
    built.save().build()
    return built


@pytest.fixture
def texts(tmp_path, models):
    rows = [{"text": fact, "label": 1} for fact in FACTS[:2]]
    return Generated(tmp_path, *rows, {"text": INVENTED, "label": 0})


@pytest.fixture
def sheets(tmp_path, models):
    sheets = Pieces(tmp_path)
    sheets.main["gold"] = "gold.csv"
    sheets.write("gold.csv", GOLD)
    return sheets.ran()


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        ("--fail-under accuracy=0.75", 0, ""),
        ("--fail-under accuracy=0.76 --fail-under f1_refuted=1", 1, "accuracy is 0.75"),
        ("--fail-under ndcg_at_10=0", 1, "not measured"),
        ("--fail-over ece=0.01", 1, "at most 0.01"),
        ("--fail-under ece=0", 0, "--fail-over"),
        ("--fail-under acuracy=0.5", 2, "Did you mean 'accuracy'"),
        ("--fail-under accuracy=nan", 2, "FIGURE=NUMBER"),
        ("--fail-under 0.9", 2, "FIGURE=NUMBER"),
    ],
)
def test_eval_holds_figures_to_their_thresholds(built, options, status, said):
    outcome = built("eval", "main", *options.split())
    assert outcome.status == status and said in outcome.err


def test_a_datasets_gates_are_the_defaults_and_editing_them_makes_nothing_stale(worse):
    worse.main["gates"] = {"fail_under": {"accuracy": 0.7}, "max_regressions": 1}
    assert worse.save().json("plan")["stale"] == []
    assert worse("eval", "main").status == worse("diff", "main~1", "main").status == 1
    assert worse("diff", "main~1", worse.snapshot().name).status == 1
    assert worse("eval", "main", "--fail-under", "accuracy=0.2").status == 0
    assert worse("diff", "main~1", "main", "--max-regressions", "2").status == 0


def test_stale_results_pass_no_gate(built):
    built.main["dials"]["mass_min"] = 9.0
    assert built.save()("eval", "main").status == 0
    assert built("eval", "main", "--fail-under", "accuracy=0").status == 1
    assert built("diff", "main", "main", "--max-regressions", "0").status == 1


def test_unanswered_claims_flatter_no_figure(project, models):
    models.fails = lambda task, texts: task == "entailment" and "Herons" in texts[-1]
    project.build()
    assert project.json("eval", "main", "--fail-under", "accuracy=0.5")["selective_accuracy"] == 1
    outcome = project("eval", "main", "--fail-under", "selective_accuracy=0.5")
    assert outcome.status == 1 and "unanswered claims (1)" in outcome.err


def test_eval_leads_with_the_confusion_matrix_and_the_wrong_claims(built):
    shown = built("eval", "main").out
    assert shown.index("label \\ answer") < shown.index("Comets smell") < shown.index("accuracy")
    assert [row["id"] for row in built.json("eval", "main")["wrong"]] == ["comets"]


def test_only_regressions_fail_their_gate_and_folders_need_no_project(worse):
    new, old = (path for (path,) in worse.sql("SELECT path FROM snapshots ORDER BY age"))
    failed = veracity("diff", old, new, "--max-regressions", "1", "--json")
    assert failed.status == 1 and failed.json["got_wrong"] == ["herons", "otters"]
    assert failed.json["accuracy_change"] == -0.5
    assert veracity("diff", new, old, "--max-regressions", "0").status == 0
    assert veracity("diff", new, old, "--max-flips", "0").status == 1


def test_without_labels_the_regression_gate_fails(tmp_path, models):
    project = Generated(tmp_path, {"text": FACTS[0]}).ran()
    outcome = project("diff", "main", "main", "--max-regressions", "5")
    assert outcome.status == 1 and "no labelled row" in outcome.err


@pytest.mark.parametrize("form", [(), ("--markdown",)])
def test_diff_names_each_cause_once(worse, form):
    shown = worse("diff", "main~1", "main", *form).out
    assert shown.count("dial mass_min") == 1 and shown.count("cause 1") >= 2


def test_markdown_keeps_a_claim_as_text(project):
    project.claims["otters"] = "Otters eat urchins. ``@team <img src=x>"
    project.save().build()
    project.main["dials"]["mass_min"] = 9.0
    project.save().build()
    outcome = project("diff", "main~1", "main", "--markdown", "--max-regressions", "0")
    assert outcome.status == 1 and "**Gate failed**" in outcome.out
    assert "``` Otters eat urchins. ``@team <img src=x> ```" in outcome.out


def test_a_text_that_goes_unanswered_is_a_regression(texts, models):
    assert texts.ran()("eval", "main", "--fail-under", "balanced_accuracy=1").status == 0
    texts.rows[2]["text"] = "Comets smell of cheese."
    models.fails = lambda task, given: task == "entailment" and "cheese" in given[-1]
    outcome = texts.ran()("diff", "main~1", "main", "--max-regressions", "0", "--json")
    assert outcome.status == 1
    assert [(x["id"], x["after"]) for x in outcome.json["regraded"]] == [("t2", "unanswered")]
    assert texts("eval", "main", "--fail-under", "precision=0.5").status == 1


@pytest.mark.parametrize(
    ("piece", "regressed"),
    [(USUAL.replace(f"Note for MC-1: {BILLS}", ""), {"not_carried"}), ("", {"unanswered"})],
    ids=["wrong", "unanswered"],
)
def test_a_worksheets_regressions_are_against_its_gold(sheets, piece, regressed):
    assert sheets("eval", "main", "--fail-under", "disclosure=0.6").status == 0
    sheets.pieces["usual.txt"] = piece
    outcome = sheets.ran()("diff", "main~1", "main", "--max-regressions", "0", "--json")
    assert outcome.status == 1 and {row["after"] for row in outcome.json["regraded"]} == regressed
    assert "usual.txt: MC-1" in sheets("diff", "main~1", "main", "--markdown").out
    assert sheets("eval", "main", "--fail-under", "disclosure=0.6").status == 1


@pytest.mark.parametrize(("right", "of"), [(11, 11), (0, 11), (1, 1), (7, 10), (95, 100)])
def test_the_interval_of_a_share_is_clopper_and_pearsons(right, of):
    exact = stats.binomtest(right, of).proportion_ci()
    assert intervals({"x": mean(np.arange(of) < right)})["x"] == pytest.approx(exact, abs=0.02)


def test_no_interval_of_a_small_perfect_sample_is_a_point(built, texts):
    for report in (built.json("eval", "main"), texts.ran().json("eval", "main")):
        assert min(high - low for low, high in report["intervals"].values()) > 0.2


def test_the_paired_interval_finds_a_gain_that_separate_ones_would_miss():
    def answers(right):
        rows = [(str(at), "", "a", "ab"[at >= right], str(at)) for at in range(100)]
        return pl.DataFrame(rows, ANSWERS, orient="row")

    low, high = against_labels(answers(50), answers(61))["accuracy_change_interval"]
    assert 0.03 < low < 0.11 < high < 0.2
    low, high = against_labels(answers(50), answers(50))["accuracy_change_interval"]
    assert low == pytest.approx(-high) and high > 0.02


@pytest.mark.parametrize(("hits", "n"), [(0, 5), (5, 5), (1, 1), (3, 10), (4_100, 5_000)])
def test_the_interval_of_a_share_is_clopper_pearsons(hits, n):
    exact = stats.binomtest(hits, n).proportion_ci()
    assert share_interval(hits / n, n) == pytest.approx(tuple(exact), abs=1e-8)
