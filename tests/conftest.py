"""What tests need from the machine. A missing need skips the test, or fails it in CI."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from rosacea.cli import main as cli
from rosacea.core.paths import EXAMPLES, ROOT
from rosacea.datasets.synthetic.demo import demo
from rosacea.photos import decoding

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


def need(present, reason):
    if not present:
        (pytest.fail if os.environ.get("ROSACEA_NO_SKIPS") else pytest.skip)(reason)


def need_module(name):
    need(importlib.util.find_spec(name), f"{name} is not installed")


@pytest.fixture(scope="session")
def data():
    """The development photos, which are not part of the project (docs/method.md)."""
    folder = Path(os.environ.get("ROSACEA_DATA", ROOT.parent / "shared" / "data"))
    need(folder.is_dir(), "the development photos are missing: set ROSACEA_DATA")
    return folder


@pytest.fixture(scope="session")
def npm():
    need(shutil.which("npm"), "npm is not on PATH")
    return shutil.which("npm")


@pytest.fixture(scope="session")
def clear():
    return decoding.decode(EXAMPLES / "clear.jpg")


@pytest.fixture(scope="session")
def red():
    return decoding.decode(EXAMPLES / "red.jpg")


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    """The demo set on disk, in split and class folders."""
    folder = tmp_path_factory.mktemp("photos")
    write_files(folder, {f"{case.split}/{case.name}": case.photo for case in demo().cases})
    return folder


@pytest.fixture
def command(capsys):
    """Run `rosacea`, and return its exit code, output and errors."""

    def run(*arguments):
        code = cli.main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
