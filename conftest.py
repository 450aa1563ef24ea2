"""Sorts the tests into two targets, and gives the examples in docstrings their files."""

import os
import shutil

import pytest

# Each core has a worker of its own, so NumPy's and PyTorch's threads would only wait for one.
os.environ["OMP_NUM_THREADS"] = "1"

from rosacea.core.paths import EXAMPLES
from tests import remembering

remembering.in_a_worker()
pytest_plugins = ["tests.common", "tests.browsing"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`make test-rest` has what needs the development photos, other browsers or an installation."""
    for item in items:
        if "data" in item.fixturenames or item.path.stem in (
            "test_installed",
            "test_other_browsers",
        ):
            item.add_marker("rest")


@pytest.fixture(autouse=True)
def example_files(request):
    if isinstance(request.node, pytest.DoctestItem):
        folder = request.getfixturevalue("tmp_path")
        shutil.copy(EXAMPLES / "red.jpg", folder / "selfie.jpg")
        shutil.copytree(request.getfixturevalue("demo_folder"), folder / "photos")
        request.getfixturevalue("monkeypatch").chdir(folder)
