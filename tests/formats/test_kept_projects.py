"""What a release stored opens whole in every later one. Never remake an archive to pass these."""

import json
import tarfile
from pathlib import Path

import pytest

from tests.doubles.sandbox import Sandbox


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda path: path.name)
def kept(request, tmp_path, models):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path / "kept", filter="data")
    return Sandbox(tmp_path / "kept")


def assert_it_shows_what_it_did(kept):
    for query, rows in json.loads((kept.root / "expected.json").read_text()).items():
        assert rows and [list(row) for row in kept.sql(query)] == rows, query


def test_its_tables_and_snapshots_are_read_as_they_are(kept):
    assert_it_shows_what_it_did(kept)
    for (snapshot_id,) in kept.sql("SELECT snapshot_id FROM snapshots"):
        assert kept.json("reproduce", snapshot_id)["ok"]
    assert kept.json("diff", "first", "main")["flips"] == 2


def test_its_cache_and_logs_rebuild_it_with_no_call(kept, models):
    (kept.root / "warehouse/tables").rename(kept.root / "set-aside")
    kept.build()
    assert_it_shows_what_it_did(kept)
    assert not models.asked
