"""A job needs its own folder and a line in the registry, and nothing else."""

import ast
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import veracity_assets
from veracity_assets.project import jobs
from veracity_assets.project.project import Project
from veracity_assets.web.app import create_app

PACKAGE = Path(veracity_assets.__file__).parent


@pytest.fixture
def tallied(project, monkeypatch):
    monkeypatch.setitem(jobs.MODULES, "tally", "tests.doubles.tally")
    project.settings["datasets"]["words"] = {"job": "tally", "input": "words.txt", "of": "main"}
    project.write("words.txt", "Otters Comets")
    return project.save()


@pytest.mark.dagster
def test_it_runs_after_the_dataset_that_it_reads_and_follows_its_edits(tallied):
    tallied.json("run", "words")
    assert tallied.sql("SELECT word, n FROM tallies ORDER BY n") == [("Comets", 0), ("Otters", 1)]
    assert "tallies" not in tallied("plan", "words").out

    del tallied.claims["otters"]
    assert "tallies" in tallied.save()("plan", "words").out
    tallied.json("run", "words")
    assert tallied.sql("SELECT sum(n) FROM tallies") == [(0,)]


def test_it_exports_reproduces_and_renders(tallied):
    tallied.build()
    assert tallied.json("explain", "words", "Otters")["inputs"] == {"word": "Otters", "n": 1}
    assert tallied("reproduce", "words").status == 0
    for kind in ("csv", "site"):
        outcome = tallied(
            "export", "words", "--format", kind, "--out", tallied.root / f"out.{kind}"
        )
        assert outcome.status == 0, outcome.err
    assert '"Otters",1' in (tallied.root / "out.csv").read_text()
    assert ">Otters</td>" in (tallied.root / "out.site/index.html").read_text()

    app = create_app(Project.load(tallied.root), "127.0.0.1", lambda _: "done", "editor")
    client = TestClient(app, base_url="http://127.0.0.1")
    assert 'href="/datasets/words"' in client.get("/").text
    assert ">Otters</td>" in client.get("/datasets/words").text
    assert client.get("/datasets/words/review").status_code == 404


def test_it_may_only_read_a_dataset_of_the_job_that_it_asks_for(tallied):
    tallied.settings["datasets"]["words"]["of"] = "words"
    outcome = tallied.save()("plan")
    assert outcome.status == 2 and "datasets.words.of" in outcome.err


def test_only_the_registry_names_a_job_outside_its_folder():
    """`make lint` holds the same of imports."""
    named = {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        if not path.is_relative_to(PACKAGE / "jobs")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and node.value in jobs.MODULES
    }
    assert named == {"project/jobs.py"}
