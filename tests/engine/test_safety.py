"""Killed runs, runs at once, readers during a run, a full disk, and newer formats."""

import errno
import json
import os
import random
import resource
import shutil
import sqlite3
import threading
import time
from contextlib import closing, contextmanager
from functools import partial

import duckdb
import pytest

from tests.doubles.sandbox import Sandbox

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("VERACITY_TEST_KILLS", "2"))
JOINED = """
    SELECT claim_id, verdicts.p, leaf_scores.p, excerpt, strength
    FROM verdicts JOIN leaf_scores USING (claim_id) JOIN retrieval_results USING (claim_id)
    JOIN judgments USING (claim_id, item_id) ORDER BY ALL
"""


def plain_query(sandbox):
    """As any DuckDB client would."""
    with duckdb.connect(sandbox.root / "warehouse" / "veracity.duckdb", read_only=True) as client:
        return client.sql(JOINED).fetchall()


@contextmanager
def reading(sandbox):
    """Collects every distinct answer, or error, that a reader gets meanwhile."""
    seen, stop = [], threading.Event()

    def read():
        while not stop.wait(0.1):
            try:
                rows = plain_query(sandbox)
            except duckdb.Error as error:
                rows = error
            seen.extend([rows] if rows not in seen else [])

    reader = threading.Thread(target=read)
    reader.start()
    try:
        yield seen
    finally:
        stop.set()
        reader.join()


def edit_everything(sandbox):
    sandbox.documents = {name: f"{text} Revised." for name, text in sandbox.documents.items()}
    sandbox.main["dials"]["scale"] = 3.0
    sandbox.save()


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_killed_run_resumes_to_the_clean_result_while_a_reader_queries(built, tmp_path, seed):
    built.build()
    before = plain_query(built)
    edit_everything(built)
    clean = built.copy_inputs(tmp_path / "clean")
    clean.build()

    draw = random.Random(seed)
    with reading(built) as seen:
        doomed, calls_first = built.start("run"), draw.randrange(45)
        while len(built.asked()) < calls_first and doomed.poll() is None:
            time.sleep(0.005)
        time.sleep(draw.choice([0, draw.uniform(0, 3)]))
        doomed.kill()
        doomed.communicate()
        resumed = built.start("run")
        _, err = resumed.communicate()

    assert resumed.returncode == 0, err
    assert built.snapshot().name == clean.snapshot().name
    assert plain_query(built) == plain_query(clean) != before
    assert seen and all(rows in (before, plain_query(clean)) for rows in seen)
    assert len(built.asked()) - len(set(built.asked())) <= 1  # the call in flight


def test_two_first_runs_at_once_pay_once_and_agree(project, built):
    runs = [project.start("run", "--json") for _ in range(2)]
    outputs = [run.communicate() for run in runs]
    assert [run.returncode for run in runs] == [0, 0], outputs
    assert sorted(bool(json.loads(out)["built"]) for out, _ in outputs) == [False, True]
    assert len(project.asked()) == len(set(project.asked()))
    assert project.snapshot().name == built.snapshot().name


def test_a_full_disk_is_one_message_and_the_next_run_goes_on(built, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = built.verdicts()
    edit_everything(built)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_space)
        outcome = built("run")
    assert outcome.status == 2
    assert outcome.err.startswith("Error: The disk is full") and outcome.err.count("\n") == 1
    assert built.verdicts() == before
    built.build()
    assert built.json("plan")["stale"] == []


def test_a_disk_that_fills_under_the_databases_shows_no_traceback(built):
    edit_everything(built)
    run = built.start(
        "run", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000,) * 2)
    )
    _, err = run.communicate()
    assert run.returncode == 2
    assert "disk" in err and "Traceback" not in err
    built.json("run")
    assert built.json("plan")["stale"] == []


@pytest.mark.parametrize("newer", ["warehouse", "cache", "snapshot"])
def test_a_newer_format_is_refused_and_left_as_it_is(built, newer):
    command, manifest = ["run"], built.snapshot() / "manifest.json"
    if newer == "warehouse":
        built.write("warehouse/format.json", '{"format": 99}')
    elif newer == "cache":
        with closing(sqlite3.connect(built.root / "warehouse" / "calls.sqlite")) as cache:
            cache.execute("PRAGMA user_version = 99")
    else:
        manifest.write_text(json.dumps({"format": 99}))
        command = ["reproduce", manifest.parent]
    before = built.stored()
    outcome = built(*command)
    assert outcome.status == 2
    assert "format version 99" in outcome.err and "Upgrade" in outcome.err
    assert built.stored() == before


def test_deleted_tables_and_snapshots_come_back_without_a_call(built, models):
    snapshot = built.snapshot()
    shutil.rmtree(snapshot)
    shutil.rmtree(built.root / "warehouse" / "tables" / "judgments")
    assert {task.step.name for task in built.build().built} == {"judgments", "snapshots"}
    assert snapshot.is_dir() and not models.asked


@pytest.mark.parametrize("damage", ["a changed byte", "cut short", "deleted"])
def test_a_damaged_table_is_named_never_read_and_rebuilt_with_no_call(built, models, damage):
    before, [path] = built.verdicts(), built.root.glob("warehouse/tables/leaf_scores/*/*.parquet")
    content = bytearray(path.read_bytes())
    content[40] ^= 1
    path.write_bytes(content if damage == "a changed byte" else content[:100])
    if damage == "deleted":
        path.unlink()
    for command, status in [(["sql", "FROM verdicts"], 2), (["eval", "main"], 2), (["doctor"], 1)]:
        outcome = built(*command)
        assert outcome.status == status and path.name in outcome.out + outcome.err
    assert "damaged" in built("plan").out
    models.asked.clear()
    assert built.json("run")["built"] == ["leaf_scores"] and not models.asked
    assert built.verdicts() == before and built("doctor").status == 0


@pytest.mark.parametrize("start", [0, 4096, 5 * 4096])
def test_a_damaged_cache_is_named_and_left_as_it_is(built, start):
    content = (path := built.root / "warehouse/calls.sqlite").read_bytes()
    path.write_bytes(damaged := content[:start].ljust(len(content), b"x"))
    edit_everything(built)
    for command, status in {"run": 2, "doctor": 1}.items():
        outcome = built(command)
        assert outcome.status == status and "calls.sqlite is damaged" in outcome.out + outcome.err
    assert path.read_bytes() == damaged


def test_doctor_names_a_damaged_snapshot(built):
    path = next(built.snapshot().glob("claims/*"))
    path.write_text(path.read_text().replace('"verdict": "', '"verdict": "un'))
    outcome = built("doctor")
    assert outcome.status == 1 and f"{built.snapshot()} is damaged" in outcome.out


def test_undoing_an_edit_adds_to_the_history(built):
    history = "SELECT snapshot_id, created_at FROM snapshots ORDER BY age DESC"
    [first] = built.sql(history)
    built.main["dials"]["scale"] = 3.0
    built.save().build()
    Sandbox(built.root).save().build()
    oldest, edited, latest = built.sql(history)
    assert oldest == first and latest[0] == first[0] != edited[0] and latest[1] > edited[1]


def test_gc_frees_a_disk_that_has_no_room_for_one_more_byte(built):
    edit_everything(built)
    built.build()
    built.stored()
    no_room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (0, 0))
    process = built.start("gc", "--grace-minutes", "0", "--json", preexec_fn=no_room)
    out, err = process.communicate()
    assert process.returncode == 0 and json.loads(out)["bytes"] > 0, err


def test_gc_spares_what_is_recent_current_paid_for_or_a_snapshot(built: Sandbox, models):
    first = built.snapshot()
    edit_everything(built)
    built.build()
    rows = plain_query(built)
    assert built.json("gc")["files"] == []
    would = built.json("gc", "--grace-minutes", "0", "--dry-run")["files"]
    assert would and would == built.json("gc", "--grace-minutes", "0")["files"]
    assert plain_query(built) == rows

    models.asked.clear()
    Sandbox(built.root).save().build()
    assert built.snapshot() == first and not models.asked
