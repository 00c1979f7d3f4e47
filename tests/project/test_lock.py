"""Upgrades change nothing until `lock --upgrade`, and a colleague needs only the records."""

import shutil
import tomllib
from pathlib import Path

import pytest

from veracity_assets.models import hardware, hub
from veracity_assets.project import shipped

VERSIONS = Path(__file__).with_name("shipped_versions.txt")


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the shipped files, for a newer Veracity to change."""
    for home in shipped.homes():
        for folder in filter(Path.exists, (home / "prompts", home / "rubric")):
            shutil.copytree(folder, tmp_path / "newer" / folder.name, dirs_exist_ok=True)
    monkeypatch.setattr(shipped, "homes", lambda: [tmp_path / "newer"])
    return tmp_path / "newer"


def stale(project, *options):
    return {one["asset"] for one in project.json("plan", *options)["stale"]}


def test_a_newer_prompt_waits_for_the_upgrade_whose_cost_the_plan_shows(built, package):
    old = (package / "prompts/direction_v2.md").read_text()
    (package / "prompts/direction_v10.md").write_text(old.replace('"{{leaf}}"', '"So: {{leaf}}"'))
    assert not stale(built) and built.json("lock")["changes"] == []
    preview = built.json("plan", "--upgrade")
    assert preview["model_calls"] > 0 and not stale(built)
    assert built.json("lock", "--upgrade")["changes"] == [
        {"name": "prompts.direction", "before": "direction_v2", "after": "direction_v10"}
    ]
    assert built.json("plan") == preview


def test_a_newer_rubric_waits_too(built, package):
    path, stamp = package / "rubric/locked.toml", shipped.newest_rubrics()["locked"]
    old = path.read_text()
    path.write_text(old.replace("\nscale = ", "\nscale = 1"))
    assert "lock --upgrade" in built("plan").err
    (package / "earlier" / stamp).mkdir(parents=True)
    (package / "earlier" / stamp / path.name).write_text(old)
    assert not stale(built) and "leaf_scores" in stale(built, "--upgrade")


def test_the_lock_overrides_the_machine_and_never_the_settings(built, monkeypatch):
    lock = tomllib.loads((built.root / "veracity.lock").read_text())
    monkeypatch.setattr(hardware, "best_device", lambda: "mps")
    monkeypatch.setattr(hub, "locate", lambda name, root, x: (Path(x or "newer"), x or "newer"))
    assert len(lock["revisions"]) == 3 and not stale(built)
    assert "search_index" in stale(built, "--upgrade")
    built.settings["search"] = {"dtype": "float32"}
    assert "search_index" in stale(built.save())


def test_the_package_keeps_every_version_that_it_has_shipped():
    """A changed prompt takes a new name. A changed rubric leaves a copy in `earlier/STAMP/`."""
    listed = {tuple(line.split()) for line in VERSIONS.read_text().splitlines()}
    patterns = "prompts/*", "rubric/*", "earlier/*/*"
    files = [path for home in shipped.homes() for x in patterns for path in home.glob(x)]
    assert {(path.name, shipped.text_digest(path.read_text())[:8]) for path in files} == listed


@pytest.mark.slow
def test_a_colleague_gets_the_same_snapshot_with_no_key_server_or_model(
    chatting, server, models, tmp_path, monkeypatch
):
    monkeypatch.setenv("KEY", "secret")
    chatting.mine |= {"api_key_env": "KEY", "cache_name": "ours"}
    chatting.main |= {"judges": ["mine", "local"], "refresh": "new_claims"}
    chatting.settings["storage"] = {"records": "records"}
    chatting.save().build()
    chatting.documents["later"] = "Otters do not eat urchins."
    chatting.mine["base_url"] = f"{server.url}/moved/v1"
    assert chatting.save().json("run")["model_calls"] == 0

    monkeypatch.delenv("KEY")
    monkeypatch.setattr(hub, "locate", lambda *_: None)
    monkeypatch.setattr(hub, "download", None)
    asked = len(server.requests), len(models.asked)
    second = chatting.copy_inputs(tmp_path / "second")
    shutil.rmtree(second.root / "records/snapshots")
    second.json("run", "--cache-only")
    assert second.snapshot().name == chatting.snapshot().name

    second.write("claims.jsonl", '{"id": "new", "claim": "Tides follow the moon."}')
    outcome = second("run", "--cache-only")
    assert outcome.status == 3 and "the cache has no answer" in outcome.err
    assert second.verdicts() == {"new": "incomplete"}
    assert (len(server.requests), len(models.asked)) == asked
