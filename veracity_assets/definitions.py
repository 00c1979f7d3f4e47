"""What `workspace.yaml` loads: the project in `VERACITY_PROJECT`, or else the nearest one."""

import os
from pathlib import Path

from veracity_assets.orchestration.definitions import build_definitions
from veracity_assets.project.project import Project

_named = os.environ.get("VERACITY_PROJECT")
defs = build_definitions(Project.load(Path(_named) if _named else None))
