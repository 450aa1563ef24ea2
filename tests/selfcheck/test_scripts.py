"""Runs tests/scripts, which test the script's logic with no browser."""

import os
import shutil
import subprocess
import sys

import pytest

from rosacea.core.paths import ROOT
from tests.needs import need


@pytest.mark.parametrize(
    "file", sorted((ROOT / "tests/scripts").glob("*.test.js")), ids=lambda file: file.stem
)
def test_in_node(file):
    need(shutil.which("node"), "Node.js is not on PATH")
    env = os.environ | {"PYTHON": sys.executable}
    done = subprocess.run(["node", "--test", file], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
