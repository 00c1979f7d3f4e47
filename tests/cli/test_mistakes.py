"""A user's mistake gets one message and exit status 2, and changes nothing."""

import re

import huggingface_hub
import pytest

from tests.doubles.sandbox import veracity
from veracity_assets.models import hub

LEAF = {"id": "a", "text": "Otters eat."}


def assert_refused(sandbox, command, *words):
    before = sandbox.stored()
    outcome = sandbox(*command)
    assert (outcome.status, outcome.out) == (2, "")
    assert len(re.findall("^Error: ", outcome.err, re.M)) == 1 and "Traceback" not in outcome.err
    assert all(word in outcome.err for word in words), outcome.err
    assert sandbox.stored() == before


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ({"input": "gone.csv"}, ["gone.csv", "no such file"]),
        ({"rubrik": "locked"}, ["veracity.toml", "'rubrik'", "'rubric'"]),
        ({"rubric": "single-source"}, ["single_source.toml"]),
        ({"dials": {"scael": 1}}, ["veracity.toml", "'scael'", "'scale'"]),
        ({"dials": {"prior": 1.5}}, ["veracity.toml", "prior", "less than 1"]),
        ({"collections": ["note"]}, ["'notes'"]),
        ({"judges": ["mine"]}, ["[judges.mine]"]),
        ({"depth": "deep"}, ["depth", "'forensic'"]),
        ({"advisor": "local"}, ["advisor", "chat judge"]),
        ({"baseline_snapshot": "ffff"}, ["baseline_snapshot", "'ffff'"]),
        ({"shards": 65}, ["shards", "64"]),
        ({"where": "nope = 1"}, ["claims.jsonl", "nope"]),
        ({"columns": {"claim": "statement"}}, ["claims.jsonl", "'statement'"]),
    ],
)
def test_in_settings(built, setting, words):
    built.main.update(setting)
    assert_refused(built.save(), ["run"], *words)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([], ["no claims"]),
        ([{"claim": "A.", "label": "pants-fire"}], ["line 1", "`labels`"]),
        ([{"id": 1, "claim": "A."}, {"id": 1, "claim": "B."}], ["line 2", "same id"]),
        ([{"claim": "word " * 1000}], ["limit"]),
        ([{"claim": "A.", "tree": "{and"}], ["line 1", "tree", "JSON"]),
        ([{"claim": "A.", "tree": {"op": "xor", "children": [LEAF]}}], ["tree", "'and' or 'or'"]),
        ([{"claim": "A.", "tree": {"op": "and", "children": []}}], ["tree", "children"]),
        ([{"claim": "A.", "tree": {"op": "or", "children": [LEAF, LEAF]}}], ["two leaves"]),
    ],
)
def test_in_claims_even_when_documents_changed_too(built, rows, words):
    built.documents["new"] = "Something new."
    built.save().write_rows("claims.jsonl", rows)
    assert_refused(built, ["run"], "claims.jsonl", *words)


def test_an_empty_export_of_retractions_does_not_clear_them(built):
    built.write("rubric/sources.toml", 'retractions = "notices.csv"')
    built.write("notices.csv", "OriginalPaperDOI,RetractionNature\n")
    assert_refused(built, ["run"], "notices.csv", "no notice")


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("veracity.toml", "[datasets", ["not valid TOML"]),
        ("veracity.toml", "", ["no [datasets.NAME]"]),
        ("notes.jsonl", '{"text": "A."}\n{oops', ["line 2", "JSON"]),
        ("rubric/locked.toml", "[scoring]\nprio = 1", ["'prior'"]),
        ("rubric/sources.toml", "[type_rank]\nblogs = 1", ["'blog'"]),
        ("rubric/sources.toml", 'retractions = "gone.csv"', ["gone.csv"]),
        ("prompts/direction_v2.md", "+++\nIs it so?", ["header"]),
    ],
)
def test_in_other_files(built, name, text, words):
    built.write(name, text)
    assert_refused(built, ["run"], name, *words)


def test_a_model_that_cannot_be_downloaded(project, monkeypatch):
    def offline(*arguments, **options):
        raise ConnectionError("no route to the hub")

    monkeypatch.setattr(hub, "locate", lambda *_: None)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    assert_refused(project, ["run"], "all-MiniLM-L6-v2", "cannot be downloaded", "no route")
    assert not (project.root / "warehouse").exists()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["run", "mian"], ["'main'"]),
        (["explain", "main", "otter"], ["'otters'"]),
        (["sql", "FROM verdict"], ["verdicts"]),
        (["sql", "DROP VIEW verdicts"], ["read-only"]),
        (["rescore", "main", "--set", "scale"], ["DIAL=VALUE"]),
        (["rescore", "main", "--set", "scale=much"], ["scale", "number"]),
        (["rescore", "main", "--set", "max_pool_size=3"], ["cannot be re-scored"]),
        (["diff", "main", "main~1"], ["1 back"]),
        (["reproduce", "nowhere"], ["'nowhere'"]),
        (["check", " "], ["characters"]),
        (["check", "A.", "--corpus", "gone"], ["gone", "no such file"]),
    ],
)
def test_in_arguments(built, command, words):
    built.build()
    assert_refused(built, command, *words)


def test_asking_before_any_run_or_outside_any_project(project):
    assert_refused(project, ["sql", "FROM verdicts"], "veracity run")
    assert "veracity init" in veracity("plan").err
