"""Other people's files, which the repository may not hold."""

import os
from pathlib import Path

import pytest


def public_data(name):
    """Skips only if no folder is named. A named folder that lacks the files fails the test."""
    if not (root := os.environ.get("VERACITY_TEST_DATA")):
        pytest.skip("VERACITY_TEST_DATA is not set")
    folder = Path(root) / name
    assert folder.exists(), f"VERACITY_TEST_DATA has no {name}"
    return folder
