"""Other people's files, which the repository may not hold."""

import os
from pathlib import Path

import pytest

BESIDE_THE_REPOSITORY = Path(__file__).parents[3] / "shared" / "datasets"


def public_data(name):
    folder = Path(os.environ.get("VERACITY_TEST_DATA", BESIDE_THE_REPOSITORY)) / name
    if not folder.exists():
        pytest.skip(f"VERACITY_TEST_DATA names no folder that has {name}")
    return folder
