"""The review log, and the promise that nothing is served that has not passed."""

import json
import shutil
from tempfile import mkdtemp

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.doubles.generated import FACTS, INVENTED, SOURCE, Generated
from veracity_assets.graph.publishing import queryable
from veracity_assets.project.project import Project
from veracity_assets.report.grounding.review import decide
from veracity_assets.report.published import Published
from veracity_assets.store.logs import append

ROUNDED = {"text": "The hall seats about 400.", "source": "The hall seats 412.", "theme": "halls"}


@pytest.fixture
def project(tmp_path, models):
    return Generated(tmp_path, ROUNDED, {"text": FACTS[0]}, {"text": INVENTED}).ran()


def test_an_approval_is_served_at_once_and_outlives_the_warehouse(project, models):
    [waiting] = project.json("review", "main")
    assert waiting["objections"][0]["code"] == "QUANTITY_DERIVED"
    assert len(project.json("review", "main", "--failed")) == 2
    models.asked.clear()
    unit = project.review(waiting["unit_id"], "--approve", "Fair rounding.", "--theme", "venues")
    assert (unit["review"]["reviewer"], unit["review"]["reason"]) == ("editor", "Fair rounding.")
    assert not models.asked and project.json("review", "main") == []

    shutil.rmtree(project.root / "warehouse")
    columns = "verification_path, was_human_reviewed, reason_codes[:2], theme"
    assert project.ran().sql(f"SELECT {columns} FROM served_units WHERE text_id = 't0'") == [
        ("human_override_pass", True, ["HUMAN_OVERRIDE", "QUANTITY_DERIVED"], "venues")
    ]
    assert project("reproduce", "main").status == 0


@pytest.mark.parametrize(
    "edit", [{"text": "The hall seats about 410."}, {"source": "It seats 405."}]
)
def test_a_decision_lapses_when_the_text_or_the_source_changes(project, edit):
    [unit_id, *_] = project.units("unit_id")
    project.review(unit_id, "--approve", "Fair.")
    project.rows[0].update(edit)
    assert project.ran().served() == FACTS[:1]
    assert "no unit with the id" in project("review", "main", unit_id, "--approve", "Fair.").err


def test_a_rejection_follows_its_sentence_when_a_sibling_is_added(tmp_path, models):
    project = Generated(tmp_path, {"id": None, "text": FACTS[0]}).ran()
    project.review(project.units("unit_id")[0], "--reject", "Embargoed.")
    assert project.served() == []
    project.rows[0]["text"] = " ".join(FACTS[::-1])
    assert project.ran().served() == FACTS[:0:-1]


def test_corrected_evidence_is_scored_as_whole_sentences_of_the_source(project):
    unit_id = project.units("unit_id")[1]
    unit = project.review(unit_id, "--evidence", "likes shade")
    assert [(one["text"], one["found_by"]) for one in unit["evidence"]] == [(FACTS[2], "reviewer")]
    assert (unit["verdict"], unit["reason_codes"]) == ("fail", ["RESCORED_AFTER_EDIT", "LOW_SCORE"])
    unit = project.review(unit_id, "--evidence", FACTS[0], "--evidence", FACTS[3])
    assert unit["reason_codes"] == ["AUTO_PASS", "RESCORED_AFTER_EDIT"]
    assert "HUMAN" not in project("explain", "main", "t1").out and project.served() == FACTS[:1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--approve", " "], "reason"),
        (["--approve", "a", "--reject", "b"], "not both"),
        (["--theme", "x", "--evidence", "Never written."], "which lacks: Never written."),
    ],
)
def test_a_bad_decision_records_nothing(project, arguments, cause):
    outcome = project("review", "main", project.units("unit_id")[0], *arguments)
    assert outcome.status == 2 and cause in outcome.err
    assert not (project.root / "reviews").exists()


def test_a_decision_does_not_publish_other_edits(project):
    unit_id = project.units("unit_id")[1]
    project.rows.append({"id": "new", "text": FACTS[1], "source": SOURCE})
    outcome = project.save()("review", "main", unit_id, "--reject", "No.")
    assert outcome.status == 3 and "not yet in effect" in outcome.err
    assert project.ran().served() == FACTS[1:2]


def test_a_damaged_or_newer_log_stops_the_run_and_is_left_as_it_is(project):
    project.review(project.units("unit_id")[1], "--reject", "No.")
    log = project.root / "reviews/main.jsonl"
    line = log.read_text()
    newer = json.dumps(json.loads(line) | {"format": 99})
    for text, cause in [(line[:40], "line 1: not valid JSON"), (newer, "Upgrade Veracity")]:
        log.write_text(text)
        assert cause in " ".join(project("run").err.split())
        assert log.read_text() == text and project.served() == []


SENTENCES = st.lists(st.sampled_from([*FACTS, INVENTED]), min_size=1, max_size=4)
EVENTS = st.one_of(
    st.tuples(st.sampled_from(["text", "source"]), SENTENCES),
    st.tuples(st.sampled_from(["approve", "reject", "evidence"]), st.integers(0, 3)),
    st.tuples(st.just("outage"), st.sampled_from([None, "embed", "entailment"])),
    st.tuples(st.just("wipe"), st.none()),
)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(first=SENTENCES, events=st.lists(EVENTS, min_size=5, max_size=7))
def test_no_history_serves_a_unit_that_has_not_passed(tmp_path, models, monkeypatch, first, events):
    """What should pass is worked out here from the history alone."""

    def entailment(model, premise, hypothesis):
        return [9, 0, 0] if hypothesis in premise else [0, 9, 0]

    monkeypatch.setattr("tests.doubles.stand_in.entailment", entailment)
    models.fails, outage = (lambda task, _: task == outage), None
    project = Generated(tmp_path / mkdtemp(dir=tmp_path), {"text": " ".join(first)}).ran()
    row, rulings, evidence = project.rows[0], {}, {}
    for event, value in events:
        if event in ("text", "source"):
            row[event] = " ".join(value)
        elif event == "outage":
            outage = value
        elif event == "wipe":
            shutil.rmtree(project.root / "warehouse")
        else:
            units = project.units("unit_id", "trim(text)")
            unit_id, text = units[value % len(units)]
            quotation, loaded = row["source"].partition(".")[0], Project.load(project.root)
            stated = {"action": event, "reviewer": "editor", "reason": "Read it."}
            decision = decide(Published(queryable(loaded)), "main", unit_id, stated, [quotation])
            append(loaded.review_log("main"), decision)
            if event == "evidence":
                evidence[text, row["source"]] = f"{quotation}."
            else:
                rulings[text, row["source"]] = event

        units = project.ran().units("text", "score_computed")
        assert "".join(text for text, _ in units) == row["text"]
        assert outage or all(is_scored for _, is_scored in units)
        passed = [
            text
            for text, is_scored in ((text.strip(), is_scored) for text, is_scored in units)
            if (ruling := rulings.get(about := (text, row["source"]))) == "approve"
            or (not ruling and is_scored and text in evidence.get(about, row["source"]))
        ]
        assert project.served() == (passed if len(passed) >= min(3, len(units)) else [])
