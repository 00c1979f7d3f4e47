"""The commands that both jobs share, `ground`, and the Python function."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn import metrics

from tests.doubles.generated import FACTS, INVENTED, SOURCE, Generated
from tests.doubles.sandbox import veracity
from veracity_assets import VeracityError, ground_text

pytestmark = pytest.mark.slow

WRONG_FIGURE = {"text": "The old town hall seats 900.", "source": "The old town hall seats 412."}


@pytest.fixture
def labelled(tmp_path, models):
    rows = [
        *({"text": fact, "source": fact, "label": 1} for fact in FACTS),
        {"text": INVENTED, "label": "consistent"},
        {"text": f"{FACTS[0]} {INVENTED}", "label": 0},
        {"text": "Otters eat urchins greedily.", "label": "partially_supported"},
        WRONG_FIGURE | {"label": False},
        {"text": FACTS[0]},
    ]
    return Generated(tmp_path, *rows).ran()


def test_a_row_under_other_column_names_is_not_taken_for_empty(tmp_path, models):
    outcome = Generated(tmp_path, {"text": FACTS[0]}, {"response": FACTS[1]}).save()("run")
    assert outcome.status == 2 and "line 2: its text is under 'response'" in outcome.err


def test_eval_agrees_with_scikit_learn_and_ignores_rulings(labelled):
    labelled.review(labelled.units("unit_id")[0], "--reject", "Embargoed.")
    report = labelled.json("eval", "main")
    gold, said, rank = zip(
        *labelled.sql("""
            SELECT label = 'pass', bool_and(auto_verdict = 'pass'),
                min(primary_score - list_contains(reason_codes, 'QUANTITY_MISMATCH')::INT)
            FROM text_units WHERE label NOT NULL GROUP BY text_id, label
        """),
        strict=True,
    )
    assert (report["n"], report["unlabelled"]) == (8, 1)
    assert report["balanced_accuracy"] == pytest.approx(metrics.balanced_accuracy_score(gold, said))
    assert report["precision"] == pytest.approx(metrics.precision_score(gold, said))
    assert report["recall"] == pytest.approx(metrics.recall_score(gold, said))
    assert report["auc"] == pytest.approx(metrics.roc_auc_score(gold, rank))
    assert report["balanced_accuracy"] > report["balanced_accuracy_without_checks"]
    assert "QUANTITY_MISMATCH" in labelled("eval", "main").out


def test_a_failed_call_lowers_the_auc(tmp_path, models):
    rows = [{"text": fact, "label": 1} for fact in FACTS[:2]]
    project = Generated(tmp_path, *rows, {"text": INVENTED, "label": 0}).save()
    models.fails = lambda task, texts: task == "entailment" and texts[-1] == FACTS[1]
    assert project("run").status == 3 and project.json("eval", "main")["auc"] == 0.5


def test_a_threshold_edit_calls_no_model_and_diff_names_it(labelled):
    preview = labelled.json("rescore", "main", "--set", "regression_pass_min=1")
    before = labelled.units("threshold_set_id")[0]
    edit = "regression_pass_min = 0.5", "regression_pass_min = 1"
    labelled.edit_shipped("rubric/grounding.toml", *edit)
    run = labelled.json("run")
    assert run["built"] == [
        "thresholds",
        "text_units",
        "answers",
        "served_units",
        "ground_snapshots",
    ]
    assert run["model_calls"] == run["cached_calls"] == 0
    assert labelled.served() == [] and labelled.units("threshold_set_id")[0] != before
    moved = labelled.json("diff", "main~1", "main")["moved"]
    assert len(moved) == preview["flips"] == 7
    assert moved[0]["causes"] == ["dial regression_pass_min: 0.5 → 1.0"]


def test_tune_adds_a_set_that_holds_back_what_the_labels_do(tmp_path, models, monkeypatch):
    def entailment(model, premise, hypothesis):
        return [6 if hypothesis in premise else 2, 0, 0]

    monkeypatch.setattr("tests.doubles.stand_in.entailment", entailment)
    rows = [{"text": a, "source": b, "label": a == b} for a in FACTS for b in FACTS]
    project = Generated(tmp_path, *rows).ran()
    tuned = project.json("tune", "main")
    assert tuned["before"]["balanced_accuracy"] == 0.5
    assert tuned["cross_validated"]["balanced_accuracy"] == 1
    assert "main_tuned_v1" in project("tune", "main").out
    project.main["threshold_set"] = tuned["threshold_set"]
    assert project.save().json("run")["model_calls"] == 0
    assert project.json("eval", "main")["balanced_accuracy"] == 1


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("claims", '"fail"', '"pass"'),
        ("claims", '"faithfulness": 0', '"faithfulness": 1'),
        ("texts", "ets", ""),
    ],
)
def test_an_altered_snapshot_does_not_reproduce(tmp_path, models, part, old, new):
    project = Generated(tmp_path, {"text": INVENTED}).ran()
    assert veracity("reproduce", project.snapshot()).status == 0
    [path] = (project.snapshot() / part).iterdir()
    path.write_text(path.read_text().replace(old, new))
    outcome = veracity("reproduce", project.snapshot())
    assert outcome.status == 1 and "text t0" in outcome.out


@pytest.mark.dagster
def test_both_jobs_share_a_collection_in_one_dagster_project(tmp_path, models):
    project = Generated(tmp_path, {"text": FACTS[0], "source": None, "doc_id": "otters-a"})
    project.main |= {"collections": ["notes"], "shards": 2}
    project.settings["datasets"]["claims"] = {"input": "claims.jsonl", "collections": ["notes"]}
    assert "search_index" not in project.save().json("run", "main")["built"]
    assert project.served() == FACTS[:1] and project.json("plan", "main")["stale"] == []
    assert "is a `ground` one" in project("train", "main").err
    assert "is a `verify` one" in project("served", "claims").err


def test_ground_checks_one_text_without_a_project(tmp_path, models):
    (tmp_path / "source.md").write_text(SOURCE)
    assert veracity("ground", FACTS[0], "--source", "source.md").status == 0
    outcome = veracity("ground", f"{FACTS[0]} {INVENTED}", "--source", "source.md", "--json")
    assert outcome.status == 1 and outcome.json["served_text"] == ""
    assert [unit["verdict"] for unit in outcome.json["units"]] == ["pass", "fail"]
    assert "no such file" in veracity("ground", FACTS[0], "--source", "lost.txt").err


def test_the_function_returns_offsets_into_what_it_was_given(models):
    text, source = f"{INVENTED} {SOURCE}", f"  {SOURCE}"
    result = ground_text(text, source)
    assert (result.verdict, result.served_text) == ("fail", f"[\u2026] {SOURCE}")
    assert result.units[-1].evidence
    for unit in result.units:
        assert text[unit.start_char : unit.end_char] == unit.text
        assert all(source[one.start_char : one.end_char] == one.text for one in unit.evidence)
    assert ground_text(FACTS[0], []).units[0].reason_codes == ("EMPTY_SOURCE",)
    with pytest.raises(VeracityError, match=r"^unknown kind 'poem'"):
        ground_text(text, source, kind="poem")


def test_the_function_does_not_import_dagster(tmp_path):
    script = """
import sys
from tests.doubles.stand_in import StandIn
from veracity_assets import ground_text
StandIn().install()
print(ground_text("Otters swim.", "Otters swim.").verdict, "dagster" in sys.modules)
"""
    own = {"XDG_CACHE_HOME": str(tmp_path), "HOME": str(tmp_path)}
    root = Path(__file__).parents[3]
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=root, env=own, text=True)
    assert printed == "pass False\n"


def test_every_hard_case_holds_with_the_real_models(tmp_path):
    """The cases are model-labelled."""
    lines = Path(__file__).with_name("cases.jsonl").read_text().splitlines()
    project = Generated(tmp_path, *map(json.loads, lines)).ran()
    wrong = """
        SELECT text_id FROM text_units JOIN texts USING (text_id) GROUP BY text_id, must
        HAVING bool_and(verdict = 'pass') <> (must = 'pass')
    """
    assert project.sql(wrong) == [] and len(set(project.units("text_id"))) == len(lines)
