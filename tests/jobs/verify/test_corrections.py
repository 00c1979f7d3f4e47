"""An editor changes a judgment, excludes an item or sets a verdict."""

import json
import shutil

import pytest

from veracity_assets.jobs.verify.claims.wording import wording

pytestmark = pytest.mark.slow

STANDING = (
    "SELECT verdict, p, rating, computed_verdict, computed_p FROM verdicts WHERE claim_id = 'moss'"
)
KINDS = {
    "judgment": (
        ["--item", "moss-b", "--direction", "for"],
        "supported",
        "corrected from: against",
    ),
    "exclude": (["--exclude", "notes/moss-a"], "refuted", "excluded by an editor"),
    "verdict": (
        ["--verdict", "leans_refuted"],
        "leans_refuted",
        "rated mostly false (the editor's)",
    ),
}


def correct(project, *options, claim="moss"):
    return project("review", "main", claim, *options, "--reason", "Misread.", "--reviewer", "ed")


@pytest.fixture
def desk(built):
    built.main["rubric"] = "single_source"
    built.main["dials"]["rank_penalty"] = 0  # so that the two sides of `moss` weigh the same
    built.settings["storage"] = {"records": "records"}
    built.save().json("run")
    return built


@pytest.mark.parametrize("kind", KINDS)
def test_a_correction_takes_effect_is_shown_endures_and_lapses(desk, models, kind):
    options, verdict, shown = KINDS[kind]
    [(was, p, *_)], measured = desk.sql(STANDING), desk.json("eval", "main")["macro_f1"]
    outcome = correct(desk, *options)
    assert outcome.status == 0, outcome.err
    [corrected] = desk.sql(STANDING)
    assert (corrected[0], *corrected[3:]) == (verdict, was, p) and was == "unclear"
    explained = " ".join(desk("explain", "main", "moss").out.split())
    assert all(words in explained for words in (shown, "Without corrections: unclear", "Misread."))
    assert desk("reproduce", "main").status == 0
    assert desk.json("diff", "main~1", "main")["moved"][0]["causes"] == ["an editor's correction"]
    assert desk.json("rescore", "main", "--set", "prior=0.5")["moved"] == []
    assert desk.json("eval", "main")["macro_f1"] == measured

    shutil.rmtree(desk.root / "warehouse")
    desk.build()
    assert desk.sql(STANDING) == [corrected] and not models.asked

    desk.claims["moss"] = "moss  grows northward"
    assert "1 in force" in desk.save()("run").out and desk.sql(STANDING)[0][0] == verdict

    desk.claims["moss"] = "Moss grows to the northward."
    assert "1 lapsed" in desk.save()("run").out and desk.sql(STANDING)[0][0] == was
    assert "Lapsed" in desk("explain", "main", "moss").out
    assert desk.json("review", "main")[0]["lapsed"][0]["action"] == kind


def test_a_verdict_holds_for_the_same_words_under_any_id_but_not_for_another_date(desk):
    correct(desk, "--verdict", "refuted")
    claims = [{"id": "again"}, {"id": "then", "as_of": "2020-01-01"}]
    desk.write_rows("claims.jsonl", (x | {"claim": "MOSS grows northward"} for x in claims))
    desk.build()
    assert desk.verdicts() == {"again": "refuted", "then": "unclear"}
    assert "moss" not in [one["claim_id"] for one in desk.json("review", "main")]
    assert correct(desk, "--undo", claim="again").status == 0
    assert desk.verdicts()["again"] == "unclear"


@pytest.mark.parametrize(
    ("one", "other"), [("-5", "5"), ("1.5", "15"), ("12%", "12"), ("$3", "\u20ac3"), ("<2", ">2")]
)
def test_signs_and_symbols_are_part_of_a_claims_wording(one, other):
    assert wording(f"It is {one}.") == wording(f"it is {one}") != wording(f"It is {other}.")


def test_a_second_editor_is_shown_the_correction_that_stands(desk):
    correct(desk, "--verdict", "refuted")
    second = "review", "main", "moss", "--reason", "Seen.", "--reviewer", "night"
    for options in (["--verdict", "supported"], ["--undo"]):
        outcome = desk(*second, *options)
        assert outcome.status == 2 and "ed set the verdict to refuted: Misread." in outcome.err
    assert desk(*second, "--exclude", "moss-a").status == 0
    assert desk(*second, "--verdict", "supported", "--overrule").status == 0
    assert desk.verdicts()["moss"] == "supported"


def test_in_merged_logs_the_first_verdict_stands_and_the_claim_waits_for_review(desk):
    correct(desk, "--verdict", "refuted")
    ours = json.loads((desk.root / "reviews/main.jsonl").read_text())
    desk.write_rows("reviews/main.jsonl", [ours, ours | {"verdict": "supported", "reviewer": "jo"}])
    desk.build()
    assert desk.verdicts()["moss"] == "refuted"
    assert desk.json("review", "main")[0]["lapsed"][0]["status"] == "disputed"


def test_only_corrections_of_an_edited_document_lapse(desk):
    for doc_id in ("moss-a", "moss-b"):
        correct(desk, "--item", doc_id, "--quality", "0.2")
    correct(desk, "--exclude", "moss-a")
    desk.documents["moss-a"] += " It was wet."
    desk.save().build()
    assert desk.sql("SELECT status FROM corrections") == [("lapsed",), ("in_force",), ("lapsed",)]


def test_corrections_add_up_replace_one_another_and_can_be_undone(desk):
    first = desk.snapshot()
    for option in (["--strength", "0.5"], ["--quality", "0.1"], ["--strength", "0.25"]):
        correct(desk, "--item", "moss-a", *option)
    assert desk.sql("SELECT strength, quality FROM corrections") == [(None, 0.1), (0.25, None)]
    assert correct(desk, "--undo", "--item", "moss-a").status == 0 and desk.snapshot() == first
    assert len((desk.root / "reviews/main.jsonl").read_text().splitlines()) == 4


def test_the_correction_of_a_claim_that_left_waits_in_the_queue(desk):
    correct(desk, "--verdict", "refuted")
    del desk.claims["moss"]
    desk.save().build()
    assert "Lapsed" in desk("review", "main").out
    assert correct(desk, "--undo").status == 0 and "Lapsed" not in desk("review", "main").out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--verdict", "refutd"], "'refuted'"),
        (["--exclude", "moss-c"], "no item 'moss-c'"),
        (["--item", "moss-a"], "--direction"),
        (["--item", "moss-a", "--quality", "1", "--judge", "other"], "did not judge"),
        (["--verdict", "refuted", "--exclude", "moss-a"], "one correction at a time"),
        (["--undo"], "no correction"),
        (["--approve", "Fine."], "not for the claims"),
    ],
)
def test_a_faulty_correction_is_not_recorded(built, options, cause):
    outcome = correct(built, *options)
    assert outcome.status == 2 and cause in outcome.err and not (built.root / "reviews").exists()
