"""A real server on loopback. This shows the protocol, not the quality: the model is tiny."""

import shutil

import pytest

pytestmark = pytest.mark.live


@pytest.fixture
def url(tmp_path):
    from tests.doubles.llama_server import llama_server

    assert shutil.which("llama-server"), "Install llama.cpp, for example from conda-forge."
    with llama_server(tmp_path) as url:
        yield url


def test_a_real_server_takes_every_schema_and_its_answers_are_ledgered(project, url):
    tiny = {"provider": "openai", "base_url": url, "model": "tiny", "max_tokens": 400}
    project.settings["judges"] = {"tiny": tiny | {"concurrency": 2, "timeout_s": 600}}
    project.main |= {"judges": ["tiny"], "dials": {"results_per_query": 2, "max_pool_size": 2}}
    project.claims = {name: project.claims[name] for name in ("otters", "herons")}
    assert project.save().json("doctor")["ok"]
    assert project("run").status in (0, 3)

    calls = project.sql("SELECT call, status, error, input_tokens, output_tokens FROM model_calls")
    answered = {call for call, status, *_ in calls if status == "ok"}
    assert answered >= {"decompose", "queries", "quality", "directness", "roots", "baseline"}
    for _, _, error, input_tokens, output_tokens in calls:
        assert not error or error.startswith("the reply")
        assert input_tokens > output_tokens / 10 > 0
    assert project("reproduce", "main").status == 0
