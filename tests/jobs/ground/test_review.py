"""Reviewers' decisions on units, and their log."""

import json
import resource
import shutil
from contextlib import ExitStack
from functools import partial

import duckdb
import pytest

from tests.doubles.generated import FACTS, INVENTED, SOURCE, Generated
from veracity_assets.store.warehouse import Warehouse

pytestmark = pytest.mark.slow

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


def test_a_rejection_holds_when_its_words_are_cut_into_smaller_units(tmp_path, models):
    project = Generated(tmp_path, {"id": None, "text": " ".join(FACTS), "kind": "summary"}).ran()
    project.review(project.units("unit_id")[0], "--reject", "Embargoed.")
    project.rows[0]["kind"] = "sentence"
    assert project.ran().served() == []
    assert len(project.json("review", "main")) == len(FACTS)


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


@pytest.mark.parametrize(
    "edit",
    [
        {"source": f"{SOURCE} Gulls fly."},
        {"id": "renamed"},
        {"id": None, "source": FACTS[0]},
        {"text": "- **OTTERS** eat  urchins"},
        {"text": " ".join(FACTS[:2]), "kind": "summary"},
    ],
)
def test_a_lapsed_rejection_stays_withheld_and_returns_to_the_queue(project, edit):
    project.review(project.units("unit_id")[1], "--reject", "Embargoed.")
    project.rows[1] |= edit
    project.main["shards"] = 3
    assert project.ran().served() == []
    [held] = [x for x in project.json("review", "main") if "REJECTED_BEFORE" in x["reason_codes"]]
    assert "rejected by editor" in project("review", "main", held["unit_id"]).out
    assert project("reproduce", "main").status == 0

    assert project.review(held["unit_id"], "--approve", "The embargo is over.")["served"]
    project.rows[1]["source"] += " Seals swim."
    has_id = bool(project.rows[1]["id"])  # without one, an edited source makes it another row
    assert bool(project.ran().served()) == has_id


def test_a_rejection_leaves_the_same_words_in_another_row_alone(project):
    project.rows.append({"id": "other", "text": FACTS[0], "source": FACTS[0]})
    project.ran().review(project.units("unit_id")[2], "--reject", "Embargoed.")
    project.rows[1]["source"] += " Gulls fly."
    assert project.ran().sql("SELECT text_id FROM served_units") == [("other",)]


@pytest.mark.parametrize("waiting", ["an edit", "a broken input", "a run"])
def test_a_rejection_takes_effect_at_once_and_publishes_nothing_else(project, models, waiting):
    project.settings["datasets"]["trial"] = {"extends": "main"}
    [(unit_id,)] = project.ran().sql("SELECT DISTINCT unit_id FROM served_units")
    project.rows.append({"id": "new", "text": FACTS[1], "source": SOURCE})
    project.save()
    models.asked.clear()
    with ExitStack() as stack:
        if waiting == "a broken input":
            project.write("texts.jsonl", "{")
        elif waiting == "a run":
            stack.enter_context(Warehouse(project.root / "warehouse").writing())
        unit = project.review(unit_id, "--reject", "Libel.")
        with duckdb.connect(project.root / "warehouse/veracity.duckdb", read_only=True) as client:
            assert client.sql("FROM served_units").fetchall() == []
    assert (unit["verdict"], unit["served"], unit["review"]["reason"]) == ("fail", False, "Libel.")
    assert project.json("served", "trial") == [] and not models.asked
    assert project.ran().served() == [FACTS[1]] * 2


def test_an_approval_waits_for_the_run_that_has_other_edits(project):
    project.rows.append({"id": "new", "text": FACTS[1], "source": SOURCE})
    outcome = project.save()("review", "main", project.units("unit_id")[0], "--approve", "Fair.")
    assert outcome.status == 3 and "not yet in effect" in outcome.err
    assert project.served() == FACTS[:1] and len(project.ran().served()) == 3


@pytest.mark.parametrize("folder", ["reviews", "submissions"])
def test_a_renamed_dataset_does_not_run_without_its_logs(project, folder):
    project.review(project.units("unit_id")[1], "--reject", "Libel.")
    project.write_rows("submissions/main.jsonl", [{"text": INVENTED, "source": SOURCE}])
    project.settings["datasets"] = {"renamed": project.main}
    for other in {"reviews", "submissions"} - {folder}:
        (project.root / other / "main.jsonl").rename(project.root / other / "renamed.jsonl")
    outcome = project.save()("run")
    assert outcome.status == 2 and f"{folder}/main.jsonl: there is no dataset" in outcome.err
    (project.root / folder / "main.jsonl").rename(project.root / folder / "renamed.jsonl")
    assert project.ran().served() == []


def test_a_second_reviewer_is_shown_the_ruling_that_stands(project):
    project.review(unit_id := project.units("unit_id")[1], "--reject", "Libel.")
    approval = "review", "main", unit_id, "--approve", "Fine.", "--reviewer", "night"
    outcome = project(*approval)
    assert outcome.status == 2 and "editor rejected it: Libel." in outcome.err
    assert project.served() == []
    assert project(*approval, "--overrule").status == 0 and project.served() == FACTS[:1]


def test_in_merged_logs_a_rejection_outlasts_an_approval_that_had_not_seen_it(project):
    project.review(project.units("unit_id")[1], "--reject", "Libel.")
    ours = json.loads((project.root / "reviews/main.jsonl").read_text())
    theirs = ours | {"action": "approve", "reviewer": "night", "at": "2999-01-01T00:00:00Z"}
    project.write_rows("reviews/main.jsonl", [ours, theirs])
    assert project.ran().served() == []


def test_on_a_full_disk_no_part_of_a_decision_is_recorded(project):
    first, second, _ = project.units("unit_id")
    project.review(first, "--approve", "Fair. " * 1000)
    log = project.root / "reviews/main.jsonl"
    log.write_bytes(before := log.read_bytes() * 100)  # so that the log alone meets the limit
    project.served()  # brings the views up to date with that log
    room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (len(before) + 50,) * 2)
    process = project.start("review", "main", second, "--reject", "Libel.", preexec_fn=room)
    _, err = process.communicate()
    assert process.returncode == 2 and "Nothing was recorded" in err
    assert log.read_bytes() == before


def test_a_damaged_or_newer_log_stops_the_run_and_is_left_as_it_is(project):
    project.review(project.units("unit_id")[1], "--reject", "No.")
    log = project.root / "reviews/main.jsonl"
    line = log.read_text()
    newer = json.dumps(json.loads(line) | {"format": 99})
    for text, cause in [(line[:40], "line 1: not valid JSON"), (newer, "Upgrade Veracity")]:
        log.write_text(text)
        assert cause in " ".join(project("run").err.split())
        assert log.read_text() == text and project.served() == []
        assert project("served", "main").status == 2
