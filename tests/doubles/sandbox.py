"""A small project on disk, and the `veracity` command run on it."""

import contextlib
import gc
import io
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from veracity_assets.cli import main
from veracity_assets.engine.builder import Builder
from veracity_assets.engine.context import ExecutionContext
from veracity_assets.engine.planner import make_plan
from veracity_assets.models.locking import write_lock
from veracity_assets.project import shipped
from veracity_assets.project.project import Project

DOCUMENTS = {
    "otters-a": "A census covered every creek. Otters eat urchins. Most do so at dawn.",
    "otters-b": "Divers filmed the reef for a year, and saw that otters eat urchins daily.",
    "herons-a": "Herons do not nest underground. They build in tall trees.",
    "herons-b": "No burrow held a single egg: herons do not nest underground anywhere we dug.",
    "moss-a": "Moss grows northward, our compass survey of old walls found.",
    "moss-b": "Moss does not grow northward. It follows damp and shade.",
    "tides": "Spring tides follow the full moon.",
}
CLAIMS = {
    "otters": "Otters eat urchins.",
    "herons": "Herons nest underground.",
    "moss": "Moss grows northward.",
    "comets": "Comets smell of almonds.",
}
LABELS = {"otters": "true", "herons": "false", "moss": "disputed", "comets": "true"}


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def veracity(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            return Outcome(stop.code, out.getvalue(), err.getvalue())
    raise AssertionError("the command did not exit")


class Sandbox:
    """Edit `settings`, `documents` or `claims`, then `save()`."""

    def __init__(self, root):
        self.root = root
        self.documents, self.claims = dict(DOCUMENTS), dict(CLAIMS)
        self.main = {
            "input": "claims.jsonl",
            "collections": ["notes"],
            "dials": {"results_per_query": 3, "second_pass_items": 2},
        }
        self.settings = {
            "collections": {"notes": {"path": "notes.jsonl", "source_type": "peer_reviewed"}},
            "datasets": {"main": self.main},
        }

    def save(self):
        self.write(
            "veracity.toml", "\n".join(f"{k} = {_toml(v)}" for k, v in self.settings.items())
        )
        self.write_rows("notes.jsonl", ({"id": k, "text": v} for k, v in self.documents.items()))
        claims = ({"id": k, "claim": v, "label": LABELS.get(k)} for k, v in self.claims.items())
        self.write_rows("claims.jsonl", claims)
        return self

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def write_rows(self, name, rows):
        self.write(name, "".join(json.dumps(row) + "\n" for row in rows))

    def edit_shipped(self, name, old="", new=""):
        """Give the project its own copy of a rubric or prompt."""
        text = shipped.file(*name.split("/")).read_text()
        assert old in text
        self.write(name, text.replace(old, new))

    def __call__(self, *arguments):
        return veracity(*arguments, "--project", self.root)

    def json(self, *arguments):
        outcome = self(*arguments, "--json")
        assert outcome.status == 0, outcome.err
        return outcome.json

    def sql(self, query):
        return [tuple(row.values()) for row in self.json("sql", query)]

    def verdicts(self):
        return dict(self.sql("SELECT claim_id, verdict FROM verdicts WHERE dataset = 'main'"))

    def snapshot(self):
        [(path,)] = self.sql("SELECT path FROM snapshots WHERE dataset = 'main' AND age = 0")
        return Path(path)

    def build(self):
        """What `run` builds, without the seconds that Dagster takes to record it."""
        project = Project.load(self.root)
        builder = Builder(ExecutionContext.of(project))
        plan = make_plan(builder.context, project.select(None))
        with builder.writing():
            write_lock(project, project.select(None))
            for task in plan.stale:
                builder.build(task)
        return builder

    def copy_inputs(self, root):
        shutil.copytree(self.root, root, ignore=shutil.ignore_patterns("warehouse"))
        return Sandbox(root)

    def start(self, *arguments, **options):
        """The command in a process of its own, whose model calls are logged in `asked.jsonl`."""
        own = {
            "PYTHONPATH": str(Path(__file__).parent),
            "STAND_IN_LOG": str(self.root / "asked.jsonl"),
        }
        return subprocess.Popen(
            [sys.executable, "-m", "veracity_assets", *arguments, "--project", self.root],
            env=os.environ | own,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options,
        )

    def asked(self):
        log = self.root / "asked.jsonl"
        return log.read_text().splitlines() if log.exists() else []

    def stored(self):
        """Every file in the warehouse, with its bytes. SQLite's side files come and go."""
        gc.collect()  # closes the call cache, as the end of a command's process does
        files = (path for path in (self.root / "warehouse").rglob("*") if path.is_file())
        return {
            path: path.read_bytes() for path in files if not path.name.endswith(("-wal", "-shm"))
        }


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {_toml(v)}" for k, v in value.items()) + "}"
    return json.dumps(value)
