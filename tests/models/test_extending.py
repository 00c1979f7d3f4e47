"""A kind of judge and a runtime that are defined and registered outside the package."""

import re
from pathlib import Path

import pytest

import veracity_assets
from tests.doubles import toy_backend
from veracity_assets.hashing import digest
from veracity_assets.models.local import LocalModel
from veracity_assets.project import providers

VERDICTS = {"otters": "supported", "herons": "refuted"}
CALLS = "SELECT DISTINCT judge, call FROM model_calls ORDER BY ALL"


@pytest.fixture(autouse=True)
def loaded(monkeypatch):
    monkeypatch.setitem(providers.JUDGES, "toy", "tests.doubles.toy_judge")
    monkeypatch.setitem(providers.BACKENDS, "toy", "tests.doubles.toy_backend")
    monkeypatch.setattr(toy_backend, "LOADED", [])
    return toy_backend.LOADED


@pytest.fixture
def toyed(project):
    project.settings["judges"] = {"mine": {"provider": "toy", "runtime": "toy", "model": "small"}}
    project.main["judges"] = ["mine"]
    return project.save()


def test_a_new_backend_runs_search_and_the_built_in_judge(project, models, loaded):
    backend = {"runtime": "toy", "device": "tpu:1", "dtype": "bfloat16"}
    project.settings |= {"search": backend, "judges": {"local": backend}}
    project.save().json("run")
    assert project.verdicts().items() >= VERDICTS.items()
    assert models.asked == []
    assert {model.task for model in loaded} == {"embed", "relevance", "entailment"}
    assert {(model.device, model.dtype) for model in loaded} == {("tpu:1", "bfloat16")}


def test_a_new_kind_of_judge_gives_verdicts_and_is_asked_only_what_it_takes(toyed):
    assert toyed.json("plan")["model_calls_max"] > 0
    toyed.json("run")
    assert toyed.verdicts().items() >= VERDICTS.items()
    assert {call for _, call in toyed.sql(CALLS)} - {"polarity"} == {"directness", "direction"}
    assert toyed.json("run")["model_calls"] == 0
    assert "small ran" in toyed("doctor").out


def test_a_new_kind_of_judge_is_held_to_the_cap(toyed):
    assert toyed("run", "--max-calls", 2).status == 3
    assert toyed.sql("SELECT count(*) FROM model_calls") == [(2,)]


def test_an_invalid_generated_reply_gives_no_verdict_and_is_asked_again(toyed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(toy_backend.ToyBackend, "generate", lambda *_: '{"directness": 7}')
        assert toyed("run").status == 3
    assert toyed.verdicts()["otters"] == "incomplete"
    toyed.json("run")
    assert toyed.verdicts().items() >= VERDICTS.items()


def test_a_judge_is_refused_for_a_job_whose_question_it_does_not_take(toyed):
    toyed.write_rows("texts.jsonl", [{"text": "Otters eat.", "source": "Otters eat urchins."}])
    dataset = {"job": "ground", "input": "texts.jsonl", "judges": ["mine"]}
    toyed.settings["datasets"] = {"texts": dataset}
    outcome = toyed.save()("run")
    assert outcome.status != 0 and "'mine' cannot answer `support`" in outcome.err


@pytest.mark.parametrize("key", ["provider", "runtime"])
def test_an_unknown_provider_or_runtime_is_named_with_the_nearest(project, key):
    project.settings["judges"] = {"mine": {key: "toyy"}}
    error = project.save()("plan").err
    assert f"there is no {key} 'toyy'" in error and "'toy'" in error


def test_the_backend_is_in_the_key_and_the_released_key_stays():
    model = LocalModel(task="embed", name="m", revision="r", dtype="float32", folder=None)
    model = model.model_copy(update={"runtime": "torch"})
    assert model.key(("x",)) == digest(["embed", "m", "r", "torch", "float32", ["x"]])
    assert "device" not in model.model_dump()
    changes = [{}, {"runtime": "toy"}, {"device": "cuda"}, {"dtype": "bfloat16"}]
    assert len({model.model_copy(update=change).key(("x",)) for change in changes}) == 4


def test_no_job_tests_a_judges_kind():
    """An import rule keeps the kinds' classes out. This finds the ways around it."""
    asks = re.compile(r"(isinstance|type)\(\S*judge|\.(provider|runtime) (==|!=|in|not in) ")
    files = list(Path(veracity_assets.__file__).with_name("jobs").rglob("*.py"))
    assert files and [path.name for path in files if asks.search(path.read_text())] == []
