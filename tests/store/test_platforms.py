"""The code for Windows and macOS, as far as it can be run on any system."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from veracity_assets.project import file_names
from veracity_assets.store import catalog, files


@pytest.fixture
def as_on(monkeypatch):
    def pretend(platform):
        for module in (catalog, files, file_names):
            monkeypatch.setattr(module, "sys", SimpleNamespace(platform=platform))

    return pretend


def test_names_that_would_share_a_file_are_refused(project, as_on):
    project.settings["datasets"]["Main"] = project.main
    as_on("darwin")
    assert "'main' and 'Main' would share a file" in project.save()("plan").err


def test_windows_is_given_no_name_that_it_forbids(as_on):
    as_on("win32")
    names = "12:30 a?.pdf", "..\\..\\a.md", "aux.txt", "auxiliary.txt"
    allowed = "12_30 a_.pdf", ".._.._a.md", "_aux.txt", "auxiliary.txt"
    assert tuple(map(file_names.allowed_name, names)) == allowed
    with pytest.raises(ValueError, match="no file to be named 'nul'"):
        file_names.require_storable(["nul"])


def test_a_write_waits_for_a_reader_on_windows_and_then_names_the_file(
    tmp_path, as_on, monkeypatch
):
    refusals, replace = [1, 2], Path.replace

    def refusing(draft, target):
        if refusals and refusals.pop():
            raise PermissionError(13, "Access is denied", str(draft))
        return replace(draft, target)

    as_on("win32")
    monkeypatch.setattr(files, "WAITS_S", (0, 0))
    monkeypatch.setattr(Path, "replace", refusing)
    files.write_whole(path := tmp_path / "a", b"first")
    refusals += [1, 2, 3]
    with pytest.raises(PermissionError, match="close that") as refused:
        files.write_whole(path, b"second")
    assert refused.value.filename == str(path) and path.read_bytes() == b"first"


def test_readers_on_windows_open_a_copy_of_the_newest_catalog(built, as_on):
    as_on("win32")
    before = built.sql("SELECT p FROM verdicts ORDER BY claim_id")
    built.main["dials"] = {"scale": 1.5}
    built.save().json("run")
    assert built.sql("SELECT p FROM verdicts ORDER BY claim_id") != before
    [(opened,)] = built.sql("SELECT path FROM duckdb_databases() WHERE database_name = 'veracity'")
    assert Path(opened).parent.name == catalog.READING_COPIES
