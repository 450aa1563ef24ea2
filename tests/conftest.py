"""What tests need from the machine. A missing need skips the test, or fails it in CI."""

import os
import shutil
from pathlib import Path

import pytest

from rosacea.paths import ROOT


def need(present, reason):
    if not present:
        (pytest.fail if os.environ.get("ROSACEA_NO_SKIPS") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    """The development photos, which are not part of the project (docs/method.md)."""
    folder = Path(os.environ.get("ROSACEA_DATA", ROOT.parent / "shared" / "data"))
    need(folder.is_dir(), "the development photos are missing: set ROSACEA_DATA")
    return folder


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    need(path, "Chromium is not on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet + camera)
