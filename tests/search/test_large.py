"""The paths that a large corpus takes, on a small one."""

import json
import random

import pytest

from tests.doubles.sandbox import DOCUMENTS

pytestmark = pytest.mark.slow

POOLS = "SELECT claim_id, doc_id, outlets FROM retrieval_results WHERE rank < 3 ORDER BY ALL"
FILLER = [f"word{n}" for n in range(300)]


@pytest.fixture
def large(project, monkeypatch):
    dice = random.Random(0)
    filler = {f"f{n}": " ".join(dice.choices(FILLER, k=12)) + "." for n in range(150)}
    project.documents |= filler | {f"copy{n}": DOCUMENTS["otters-b"] for n in range(120)}
    del project.claims["comets"]
    monkeypatch.setattr("veracity_assets.store.batches.BATCH_ROWS", 50)
    monkeypatch.setattr("veracity_assets.documents.corpus.PART_ROWS", 70)
    return project.save()


@pytest.fixture
def approximately(monkeypatch):
    return lambda: monkeypatch.setattr("veracity_assets.search.library.MOST_RANKED_EXACTLY", 10)


def test_the_indexes_find_what_scoring_every_section_finds(large, approximately, tmp_path):
    other = large.copy_inputs(tmp_path / "other")
    large.json("run")
    approximately()
    other.json("run")
    assert list(other.root.glob("warehouse/indexes/*/vectors/codes.bin"))
    assert other.sql(POOLS) == large.sql(POOLS) and other.verdicts() == large.verdicts()
    assert max(len(outlets) for *_, outlets in other.sql(POOLS)) == 121

    other.json("purge", "notes", "moss-a", "--yes")
    assert not list(other.root.glob("warehouse/indexes/*"))


def test_the_indexes_keep_to_as_of_and_excluded_domains(large, approximately):
    stated = {"herons-a": {"published": "2030-01-01"}, "moss-a": {"url": "https://x.example/a"}}
    rows = ({"id": k, "text": v} | stated.get(k, {}) for k, v in large.documents.items())
    large.main |= {"as_of": "2024-01-01", "exclude_domains": ["x.example"]}
    large.save().write_rows("notes.jsonl", rows)
    approximately()
    large.json("run")
    found = {doc_id for (doc_id,) in large.sql("SELECT doc_id FROM retrieval_results")}
    assert {"herons-b", "moss-b"} <= found and not found & stated.keys()


def test_batches_give_one_table_whatever_the_order_and_size_of_the_file(large, monkeypatch):
    large.json("run")
    assert large.sql("SELECT count(*), count(DISTINCT doc_id) FROM sections") == [(277, 277)]
    large.documents = dict(sorted(large.documents.items()))
    monkeypatch.setattr("veracity_assets.documents.decoding.SMALL_BYTES", 100)
    assert large.save().json("run")["built"] == ["corpus"]
    with (large.root / "notes.jsonl").open("a") as file:
        file.write(json.dumps({"id": "copy0", "text": "Another."}))
    assert "line 1 and notes.jsonl, line 278" in large("run").err


def test_indexing_says_what_is_left_and_resumes_where_it_was_stopped(large, models, monkeypatch):
    def stop_midway(task, texts):
        if len(models.asked) == 100:
            raise KeyboardInterrupt

    monkeypatch.setattr("veracity_assets.progress.SECONDS_BETWEEN_LINES", 0)
    models.fails = stop_midway
    stopped = large("run")
    assert stopped.status and "Indexing 277 sections: " in stopped.err and " left" in stopped.err
    models.fails = lambda task, texts: False
    large.json("run")
    embedded = models.requests("embed")
    assert len(embedded) == len(set(embedded)) + 1
