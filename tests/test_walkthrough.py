"""Every command of docs/operations.md, in order."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from tests.doubles.sandbox import Sandbox, veracity

PAGE = Path(__file__).parents[1] / "docs" / "operations.md"
COMMAND = re.compile(r".*<<'END'\n(?s:.*?)\nEND|(?:.*\\\n)*.+")


def test_the_walk_through_the_demo_runs_as_it_is_written(tmp_path, models):
    for block in re.findall(r"```sh\n(.*?)```", PAGE.read_text(), re.S):
        for command in COMMAND.findall(block):
            program, _, rest = command.partition(" ")
            if program == "veracity":
                outcome = veracity(*shlex.split(rest))
                assert outcome.status == 0, f"{command}\n{outcome.err}"
            elif program == "cd":
                os.chdir(rest)
            else:
                subprocess.run(command, shell=True, check=True)
    own = "SELECT snapshot_id FROM snapshots WHERE dataset = 'demo' AND age = 0"
    desk, colleague = (Sandbox(tmp_path / name) for name in ("desk", "colleague"))
    assert desk.sql(own) == colleague.sql(own)
    assert desk.sql("SELECT count(*) FROM corrections WHERE status = 'in_force'") == [(3,)]
    assert desk.sql("SELECT count(*) FROM verdicts WHERE dataset = 'demo'") == [(13,)]
