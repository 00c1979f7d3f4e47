"""A dataset that extends another, on a sample and with a prompt of its own."""

import pytest

from tests.doubles.chat_server import completion
from tests.doubles.generated import FACTS, Generated
from tests.doubles.pieces import USUAL, Pieces
from veracity_assets.project.project import Project

pytestmark = pytest.mark.slow

CAUTIOUS = '{"direction": 0, "strength": 0, "basis": "finding"}'


def test_a_trial_says_what_it_changed_and_is_not_paid_for_twice(chatting, server):
    chatting.main |= {
        "rubric": "single_source",
        "dials": {"second_pass_items": 0, "polarity_sample": 0},
    }
    chatting.save().build()
    chatting.write("prompts/direction_v3.md", "Be cautious about the excerpt.")
    server.fault = lambda x: "cautious about" in str(x.body) and completion(x, CAUTIOUS)
    trial = {"extends": "main", "sample": 3, "prompts": {"direction": "direction_v3"}}
    chatting.settings["datasets"]["trial"] = trial
    assert set(chatting.save().json("run")["by_call"]) == {"direction"}
    sample = {one for (one,) in chatting.sql("SELECT claim_id FROM claims WHERE dataset = 'trial'")}
    report = chatting.json("diff", "main", "trial")
    assert report["claims"] == report["labelled"] == len(sample) == 3
    assert set(report["got_wrong"]) == sample & {"otters", "herons"} and not report["got_right"]
    assert chatting.json("diff", "trial", "main")["got_right"] == report["got_wrong"]
    gated = chatting("diff", "main", "trial", "--max-flips", "0")
    assert gated.status == 1 and "became wrong" in gated.out and "direction_v3" in gated.out

    chatting.main["prompts"] = trial["prompts"]
    chatting.save().json("run")
    paid = "SELECT DISTINCT claim_id FROM model_calls WHERE prompt_version = 'direction_v3'"
    assert {one for (one,) in chatting.sql(f"{paid} AND dataset = 'main'")}.isdisjoint(sample)


def test_tables_are_inherited_key_by_key(project):
    project.settings["datasets"] |= {
        "last": {"extends": "trial", "shards": 2},
        "trial": {"extends": "main", "dials": {"scale": 3, "results_per_query": 5}},
    }
    last = Project.load(project.save().root).dataset("last")
    assert last.dials == {"scale": 3, "results_per_query": 5, "second_pass_items": 2}
    assert (last.input, last.shards) == ("claims.jsonl", 2)


@pytest.mark.parametrize(
    ("trial", "cause"),
    [
        ({"extends": "mian"}, "'main'"),
        ({"extends": "trial"}, "circle"),
        ({"extends": "main", "sample": 0}, "sample"),
        ({"extends": "main", "prompts": {"direction": "direction_v9"}}, "no such file"),
        ({"extends": "main", "prompts": {"direction": "quality_v1"}}, "not a direction prompt"),
    ],
)
def test_a_faulty_trial_is_refused_with_its_cause(project, trial, cause):
    project.settings["datasets"]["trial"] = trial
    outcome = project.save()("plan")
    assert outcome.status == 2 and cause in outcome.err


def test_the_other_jobs_are_sampled_too(tmp_path, models):
    texts = Generated(tmp_path / "a", *({"text": fact} for fact in FACTS))
    pieces = Pieces(tmp_path / "b", {f"{n}.txt": USUAL for n in range(3)})
    for project, view in ((texts, "texts"), (pieces, "pieces")):
        project.main |= {"sample": 2, "shards": 2}
        assert project.ran().sql(f"SELECT count(*) FROM {view}") == [(2,)]
