"""The calls that each depth makes for a claim of the demo, from an empty cache.

The chat judge is the tests' loopback server, which compares words. A real model's answers would
change how many leaves there are, and how many items are on topic.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from harness import configure, veracity

from veracity_assets.jobs.verify.dials import Depth

ROOT = Path(__file__).resolve().parents[1]
COLLECTIONS = {
    "library": {"path": ROOT / "data/library"},
    "press": {"path": ROOT / "data/press", "source_type": "news"},
}


def calls_per_claim(project: Path, depth: str, judge: dict) -> float:
    demo = {"input": ROOT / "data/claims.jsonl", "collections": [*COLLECTIONS], "depth": depth}
    shutil.rmtree(project / "warehouse", ignore_errors=True)
    configure(project, collections=COLLECTIONS, datasets={"demo": demo}, judges={"local": judge})
    run, _ = veracity(project, "run")
    return run["model_calls"] / sum(run["datasets"]["demo"]["verdicts"].values())


if __name__ == "__main__":
    sys.path.append(str(ROOT))
    from tests.doubles.chat_server import ChatServer

    with ChatServer() as server, TemporaryDirectory() as scratch:
        print(f"{'depth':10}{'built-in':>10}{'chat':>10}")
        for depth in get_args(Depth):
            calls = (calls_per_claim(Path(scratch), depth, one) for one in ({}, server.settings()))
            print(f"{depth:10}", *(f"{count:9.1f}" for count in calls), flush=True)
