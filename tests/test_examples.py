import runpy
import shutil
import sys
from pathlib import Path

import dagster as dg
import pytest

from tests.doubles.sandbox import Sandbox
from veracity_assets.orchestration.component import VeracityComponent
from veracity_assets.project.plugins import Plugin

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def own_parts(tmp_path, models, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    return Sandbox(shutil.copytree(EXAMPLES / "own_parts", tmp_path / "own"))


def rewrite(sandbox, old, new):
    sandbox.write("ours.py", (sandbox.root / "ours.py").read_text().replace(old, new))


def test_a_teams_judge_reader_and_source_give_verdicts_and_an_edit_asks_again(own_parts, models):
    verdicts = "SELECT claim_id, verdict FROM verdicts"
    own_parts.json("run")
    assert dict(own_parts.sql(verdicts)) == {"ferry": "refuted", "lighthouse": "supported"}
    assert not models.requests("entailment") and not own_parts.json("plan")["stale"]
    assert own_parts.json("doctor")["ok"]

    source = next(own_parts.root.rglob("*.srt"))
    assert own_parts("ground", "The ferry runs.", "--source", source, "--json").json["units"]

    rewrite(own_parts, "31 metres", "forty or 40 metres")
    assert {"corpus", "gathering"} <= set(own_parts.json("run")["built"])
    assert dict(own_parts.sql(verdicts))["lighthouse"] == "refuted"


@pytest.mark.parametrize(
    ("old", "new", "status", "said"),
    [
        ("(0.9, 0.05, 0.05)", "(0.9, 0.9)", 3, "three probabilities"),
        ("best[:limit]", "best[1 / 0]", 3, "ZeroDivisionError"),
        ('"text": " ".join', '"words": " ".join', 2, "evening-news.srt"),
        ("def compare_figures", "def renamed", 2, "'ours:compare_figures' cannot be loaded"),
    ],
)
def test_a_function_that_fails_is_named_and_never_a_verdict(own_parts, old, new, status, said):
    rewrite(own_parts, old, new)
    outcome = own_parts("run")
    assert outcome.status == status and said in outcome.err


@pytest.mark.parametrize("file", ["statistics.py", "desk/__init__.py", "desk/parts.py"])
def test_the_projects_own_module_is_the_one_that_is_run(own_parts, file):
    name = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    own_parts.write(file, "def answer():\n    return 'own'")
    assert Plugin.find(f"{name}:answer", own_parts.root).load()() == "own"


def test_a_teams_assets_hang_on_either_end_of_one_run(tmp_path, models):
    root = shutil.copytree(EXAMPLES / "own_dagster", tmp_path / "team")
    defs = runpy.run_path(str(root / "team.py"))["defs"]
    dg.Definitions.validate_loadable(defs)
    job, graph = defs.resolve_implicit_global_asset_job_def(), defs.resolve_asset_graph()
    of_notes = dg.AssetSelection.from_string('+key:"veracity/search_index"').resolve(graph)
    for key, keys in {
        "notes": of_notes,
        "desk": graph.materializable_asset_keys - of_notes,
    }.items():
        job.execute_in_process(partition_key=key, asset_selection=list(keys))
    assert "open on Mondays" in (root / "corrections.csv").read_text()


def test_the_component_puts_a_teams_asset_before_the_claims():
    attributes = {"project": str(EXAMPLES / "own_dagster"), "prefix": "veracity"}
    attributes["after"] = {"claims": ["desk/tip_line"]}
    component = VeracityComponent.from_attributes_dict(attributes=attributes)
    graph = component.build_defs(dg.ComponentTree.for_test().load_context).resolve_asset_graph()
    claims = graph.get(dg.AssetKey(["veracity", "claims"]))
    assert dg.AssetKey(["desk", "tip_line"]) in claims.parent_keys
