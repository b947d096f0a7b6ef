"""Finds the public reference data, which is kept outside the project."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDER = Path(os.environ.get("FOLKMARK_REFERENCE_DATA", ROOT.parent / "shared" / "data"))


def reference(name):
    """The path of a reference file or folder; skips the test where it is absent."""
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"no {name} in FOLKMARK_REFERENCE_DATA")
    return path
