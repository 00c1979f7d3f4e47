"""Every command of the pages that are walks, in order."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.doubles.sandbox import Sandbox, veracity

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[1] / "docs"
COMMAND = re.compile(r".*<<'END'\n(?s:.*?)\nEND|(?:.*\\\n)*.+")


def walk(page):
    """What the last `veracity` command printed."""
    for block in re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text(), re.S):
        for command in COMMAND.findall(block):
            program, _, rest = command.partition(" ")
            if program == "veracity":
                outcome = veracity(*shlex.split(rest))
                assert outcome.status == 0, f"{command}\n{outcome.err}"
            elif program == "cd":
                os.chdir(rest)
            else:
                subprocess.run(command, shell=True, check=True)
    return outcome.out


def test_the_tutorial_runs_as_it_is_written(tmp_path, models):
    assert "prompt direction: direction_v2" in walk("tutorial.md")
    verdicts = Sandbox(tmp_path / "desk").sql("SELECT claim_id, verdict FROM verdicts")
    assert dict(verdicts) == {"sundays": "supported", "ferry": "refuted"}


def test_the_walk_through_the_demo_runs_as_it_is_written(tmp_path, models):
    walk("operations.md")
    own = "SELECT snapshot_id FROM snapshots WHERE dataset = 'demo' AND age = 0"
    desk, colleague = (Sandbox(tmp_path / name) for name in ("desk", "colleague"))
    assert desk.sql(own) == colleague.sql(own)
    assert desk.sql("SELECT count(*) FROM corrections WHERE status = 'in_force'") == [(3,)]
    assert desk.sql("SELECT count(*) FROM verdicts WHERE dataset = 'demo'") == [(13,)]
