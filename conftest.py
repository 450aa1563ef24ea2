"""Runs the examples in docstrings in a folder that has the files that they name."""

import shutil

import pytest

from rosacea.core.paths import EXAMPLES

pytest_plugins = ["tests.common", "tests.browsing"]


@pytest.fixture(autouse=True)
def example_files(request):
    if isinstance(request.node, pytest.DoctestItem):
        folder = request.getfixturevalue("tmp_path")
        shutil.copy(EXAMPLES / "red.jpg", folder / "selfie.jpg")
        shutil.copytree(request.getfixturevalue("demo_folder"), folder / "photos")
        request.getfixturevalue("monkeypatch").chdir(folder)
