"""After `purge`, no byte that the project has stored holds the document's text."""

import io
import json
import re

import polars as pl
import pytest

from tests.doubles.generated import Generated
from tests.doubles.sandbox import CLAIMS
from veracity_assets.engine.builder import Builder
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.planner import make_plan
from veracity_assets.project.project import Project

pytestmark = pytest.mark.slow

FIRST = "Wardens at Zanzibarth logged it nightly. Otters eat urchins. Quillwort gulls steal half."
SECOND = FIRST.replace("nightly", "through a vermilion spyglass")
TITLE = "Xanthic tideline diary"
MARKS = re.compile(rb"zanzibarth|quillwort|vermilion|xanthic", re.I)


def holding_it(project):
    def opened(path):
        return str(pl.read_parquet(path).rows()).encode() if path.suffix == ".parquet" else b""

    folders = (project.root / name for name in ("warehouse", "records", "reviews"))
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path for path in files if MARKS.search(path.read_bytes() + opened(path))]


def with_diary(project, text):
    rows = [{"id": k, "text": v} for k, v in project.save().documents.items()]
    project.write_rows("notes.jsonl", [{"id": "a-diary", "title": TITLE, "text": text}, *rows])
    return project


@pytest.mark.dagster
def test_nothing_holds_a_purged_document_and_every_snapshot_reproduces(chatting, server, request):
    quoting = {"reason": f"It says: {FIRST[:40]}", "items": [1], "found": True}
    server.replies["context"] = lambda x: dict.fromkeys(
        ["framing", "qualification", "definition"],
        quoting if "Zanzi" in str(x) else {"found": False},
    )
    chatting.claims = {"otters": CLAIMS["otters"]}
    chatting.main |= {"judges": ["mine", "local"], "depth": "full"}
    chatting.settings["storage"] = {"records": "records"}
    chatting.settings["datasets"]["texts"] = {
        "job": "ground",
        "input": "texts.jsonl",
        "collections": ["notes"],
    }
    chatting.write_rows("texts.jsonl", [{"text": "Gulls steal half.", "doc_id": "a-diary"}])
    with_diary(chatting, FIRST).json("run")
    with_diary(chatting, SECOND).build()
    chatting.json("review", "main", "otters", "--exclude", "a-diary", "--reason", SECOND[:50])
    places = {path.relative_to(chatting.root).parts[:2] for path in holding_it(chatting)}
    assert {"tables", "dagster", "snapshots", "calls.sqlite", "main.jsonl"} <= {
        x for _, x in places
    }

    chatting.json("purge", "notes", "a-diary", "--yes")
    assert holding_it(chatting) == []
    for snapshot in (chatting.root / "records/snapshots").iterdir():
        assert chatting("reproduce", snapshot).status == 0
    assert "[purged]" in chatting("explain", "main", "otters").out
    assert chatting.sql("SELECT claim FROM verdicts") == [(CLAIMS["otters"],)]

    assert "decompose" not in chatting.json("run")["by_call"]
    assert holding_it(chatting) == [] and not chatting.sql("FROM corpus WHERE doc_id = 'a-diary'")
    assert chatting.json("purge", "notes", "a-diary", "--yes")["snapshots"] == 0


def test_purge_asks_first_and_names_the_copies_that_stay(built, monkeypatch):
    built.documents["copy"] = built.documents["otters-b"]
    built.save().build()
    monkeypatch.setattr("sys.stdin", io.StringIO("\ny\n"))
    assert built("purge", "notes", "otters-b").status == 2 and not (built.root / "reviews").exists()
    assert built.json("purge", "notes", "otters-b")["also_in"] == ["notes/copy"]
    [line] = (built.root / "reviews/takedowns/notes.jsonl").read_text().splitlines()
    assert json.loads(line)["doc_id"] == "otters-b"
    assert "'otters-a'" in built("purge", "notes", "otters-aa", "--yes").err
    built.settings["collections"] = {"renamed": built.settings["collections"]["notes"]}
    built.main["collections"] = ["renamed"]
    assert "rename this file" in built.save()("run").err
    assert "rename this file" in built("check", "Otters eat urchins.").err


@pytest.fixture
def diary(tmp_path, models):
    """A `ground` dataset, whose one text is checked against a file."""
    project = Generated(tmp_path, {"text": "Gulls steal.", "source": None, "doc_id": "diary.txt"})
    project.settings["collections"] = {"notes": {"path": "notes"}}
    project.main["collections"] = ["notes"]
    project.write("notes/diary.txt", FIRST)
    project.write("notes/tides.txt", "Spring tides follow the full moon.")
    return project.ran()


@pytest.mark.parametrize("since", ["edited", "deleted", "deleted with its row"])
def test_a_purge_reaches_versions_that_only_the_snapshots_have(diary, since):
    diary.write("notes/diary.txt", "Otters eat urchins.")
    if since != "edited":
        (diary.root / "notes/diary.txt").unlink()
    if since == "deleted with its row":
        diary.rows[0]["doc_id"] = "tides.txt"
    diary.ran().json("gc", "--grace-minutes", "0")
    assert {path.parts[-4] for path in holding_it(diary)} == {"snapshots"}
    diary.json("purge", "notes", "diary.txt", "--yes")
    assert holding_it(diary) == [] and diary.json("reproduce", "main~1")["ok"]


@pytest.mark.parametrize("name", ["notes/old/diary.txt", "notes/journal.md", "other/diary.txt"])
def test_a_purged_file_stays_out_under_another_name(diary, name):
    diary.json("purge", "notes", "diary.txt", "--yes")
    (diary.root / "notes/diary.txt").unlink()
    diary.write(name, "A new opening. " + FIRST.replace(". ", ".\n"))
    diary.write("other/seals.txt", "Seals swim. Otters eat urchins.")
    diary.settings["collections"]["other"] = {"path": "other"}
    diary.main["collections"].append("other")
    [left_out] = diary.save().json("run")["rejected_inputs"]
    assert "'diary.txt', which was purged" in left_out["cause"] and holding_it(diary) == []


@pytest.mark.parametrize("pattern", ["manifest.json", "claims.json", "claims/*", "texts/*"])
def test_a_damaged_snapshot_blocks_no_purge_and_keeps_no_words(diary, pattern):
    for path in diary.snapshot().glob(pattern):
        path.write_bytes(path.read_bytes()[:-5])
    for doc_id in ("tides.txt", "diary.txt"):
        diary.json("purge", "notes", doc_id, "--yes")
    assert holding_it(diary) == []


def test_a_purge_reaches_the_published_tables_of_a_dataset_that_is_half_built(diary):
    diary.write("notes/diary.txt", SECOND)
    builder = Builder(ExecutionContext.of(Project.load(diary.root)))
    with builder.writing():
        for task in list(make_plan(builder.context, ["main"]).stale)[:4]:
            builder.build(task)
    diary.json("purge", "notes", "diary.txt", "--yes")
    assert holding_it(diary) == [] and diary.units("text") == ["Gulls steal."]


def test_snapshots_that_shared_a_file_still_do(built):
    earlier, built.main["dials"]["safe_min"] = built.snapshot(), 0.99
    built.save().build()
    assert built.json("purge", "notes", "moss-a", "--yes")["snapshots"] == 2
    for path in earlier.glob("texts/*"):
        assert path.samefile(built.snapshot() / "texts" / path.name)
