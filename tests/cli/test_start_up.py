"""What a command leaves unimported, which is most of what makes it quick to start."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
NEVER = {"torch", "transformers", "onnxruntime", "scipy", "sklearn", "fastapi", "jinja2", "httpx"}
READERS = {"docx", "pptx", "pypdfium2", "trafilatura", "ftfy", "tantivy"}
OTHER_JOBS = {f"veracity_assets.jobs.{x}.job" for x in ("ground", "worksheet", "policy", "actions")}
SCRIPT = """
import json, sys
from veracity_assets.cli import main
for arguments in json.loads(sys.argv[1]):
    try:
        main(arguments)
    except SystemExit as stop:
        assert not stop.code, arguments
print(json.dumps(list(sys.modules)))
"""


def imported_by(folder, *commands, stand_in=True):
    paths = [ROOT, ROOT / "tests/doubles"] if stand_in else [ROOT]
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, json.dumps(commands)],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return set(json.loads(done.stdout.splitlines()[-1]))


def test_commands_that_build_nothing_import_neither_dagster_nor_models(built):
    commands = ["run"], ["plan"], ["explain", "main", "otters"], ["sql", "FROM verdicts"], ["-h"]
    assert not imported_by(built.root, *commands) & {"dagster", *NEVER, *READERS}


def test_checking_a_claim_imports_neither_dagster_nor_the_other_jobs(built):
    built.settings["datasets"]["answers"] = {"job": "ground", "input": "answers.jsonl"}
    imported = imported_by(built.save().root, ["check", "Otters use stones."])
    assert not imported & {"dagster", *NEVER, *READERS, *OTHER_JOBS}


@pytest.mark.slow
def test_a_dial_edit_imports_dagster_and_no_model(built):
    built.main["dials"] = {"scale": 1.5}
    imported = imported_by(built.save().root, ["run"])
    assert "dagster" in imported and not imported & {*NEVER - {"jinja2"}, *READERS}


def test_the_version_is_printed_without_the_engine(tmp_path):
    assert not imported_by(tmp_path, ["--version"], stand_in=False) & {"polars", "numpy", "duckdb"}
