"""The fixtures that tests of several layers share."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from rosacea import Workspace
from rosacea.cli import main as cli
from rosacea.core.paths import EXAMPLES, ROOT
from rosacea.datasets.synthetic import paint
from rosacea.datasets.synthetic.demo import demo
from rosacea.modelfile import stored
from rosacea.photos import decoding
from tests.makers import write_files
from tests.needs import need

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The development photos, which are not part of the project (docs/architecture.md)."""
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


@pytest.fixture(scope="session")
def pdftotext():
    need(shutil.which("pdftotext"), "pdftotext is not on PATH")


@pytest.fixture(scope="session")
def evenly_red(clear):
    landmarks = stored.shipped().landmarks(clear)
    return paint.redden(clear, 0.55 * paint.onto(paint.whole_skin(), landmarks, clear.shape))


@pytest.fixture(scope="session")
def measured():
    """A workspace that tests share, so that the demo photos are measured once."""
    return Workspace()
