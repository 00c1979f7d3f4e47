"""The CPU time and peak memory of everyday commands, in this version and in an older CHECKOUT.

Each version runs its own demo in FOLDER. The demos are built if they are not there, which takes
minutes. The versions take turns, and each figure is the median. It needs Linux or macOS.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tomllib
import uuid
from pathlib import Path
from random import uniform
from statistics import median

from harness import configure

HERE = Path(__file__).parents[1]
BYTES_A_UNIT = 1 if sys.platform == "darwin" else 1024


def measure(checkout: Path, project: Path, *arguments: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes, with those of any child process."""
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    command = [sys.executable, "-m", "veracity_assets", *arguments]
    process = subprocess.Popen(command, cwd=project, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`veracity {' '.join(arguments)}` failed in {project}.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * BYTES_A_UNIT / 1e6


def demo(checkout: Path, project: Path) -> Path:
    if not project.exists():
        measure(checkout, project.parent, "init", project.name, "--demo")
    measure(checkout, project, "run")
    return project


def narrowed(project: Path, like: Path) -> Path:
    """A copy with only the datasets and collections that `like` has."""
    shutil.rmtree(copy := project.with_name("narrowed"), ignore_errors=True)
    shutil.copytree(project, copy)
    ours, theirs = (tomllib.loads((x / "veracity.toml").read_text()) for x in (project, like))
    configure(copy, **{table: {x: ours[table][x] for x in theirs[table]} for table in theirs})
    return demo(HERE, copy)


def arguments_for(work: str, project: Path) -> list[str]:
    if work == "check":
        claim = f"The Quillhaven lighthouse has {uuid.uuid4().int % 100_000} steps."
        return ["check", claim, "--corpus", "data/library"]
    if work == "dial edit":
        settings = project / "veracity.toml"
        text = re.sub(r"(?m)^dials = .*\n", "", settings.read_text())
        dials = f"dials = {{ scale = {uniform(1, 2)} }}\n"
        settings.write_text(text.replace("[datasets.demo]\n", f"[datasets.demo]\n{dials}"))
    return WORK[work]


WORK = {
    "check": [],
    "no-op run": ["run"],
    "dial edit": ["run"],
    "plan": ["plan"],
    "explain": ["explain", "demo", "lead"],
    "sql": ["sql", "SELECT count(*) FROM verdicts"],
    "help": ["--help"],
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("checkout", type=lambda path: Path(path).resolve(), metavar="CHECKOUT")
parser.add_argument("folder", type=lambda path: Path(path).resolve(), metavar="FOLDER")
parser.add_argument("--repeats", type=int, default=5)
parser.add_argument("--only", choices=WORK, action="append")
given = parser.parse_args()

given.folder.mkdir(parents=True, exist_ok=True)
old, new = demo(given.checkout, given.folder / "old"), demo(HERE, given.folder / "new")
projects = {
    "older version": (given.checkout, old),
    "same datasets": (HERE, narrowed(new, old)),
    "whole demo": (HERE, new),
}
print(f"{'':28}{'CPU s':>8}{'peak MB':>9}{'CPU ratio':>11}")
for work in given.only or WORK:
    taken = {name: [] for name in projects}
    for _ in range(given.repeats):
        for name, (checkout, project) in projects.items():
            taken[name].append(measure(checkout, project, *arguments_for(work, project)))
    before = median(seconds for seconds, _ in taken["older version"])
    for name, runs in taken.items():
        seconds, memory = map(median, zip(*runs, strict=True))
        print(f"{work:12}{name:16}{seconds:8.2f}{memory:9.0f}{seconds / before:11.2f}", flush=True)
