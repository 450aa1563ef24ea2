"""Starts the app on loopback and drives Chromium, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from rosacea.core.paths import APP

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
HEADLESS_SHELL = shutil.which("chromium-headless-shell") or CHROMIUM
"""The same engine with no windows around it, in which a test takes half the time."""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PHONE, DESKTOP = {"width": 390, "height": 720}, {"width": 1280, "height": 900}
HOSTED = (
    sys.executable,
    "-m",
    "streamlit",
    "run",
    str(APP),
    "--server.address=127.0.0.1",
    "--server.port",
)
LOCAL = (sys.executable, "-m", "rosacea", "app", "--port")
_given = tempfile.TemporaryDirectory()


@dataclass
class Server:
    url: str
    pid: int
    folder: Path
    """Its working, home and temporary folder, which also holds its log."""

    def settle(self) -> None:
        """Wait until it has done what it does unasked at its start."""
        while psutil.Process(self.pid).cpu_percent(0.3) > 10:
            pass

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(port: int, process: subprocess.Popen[bytes]) -> bool:
    """Whether the process came to answer on this port."""
    for _ in range(600):
        if process.poll() is not None:
            break
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as knock:
            knock.sendall(b"HEAD / HTTP/1.0\r\n\r\n")
            return bool(knock.recv(1))
        time.sleep(0.1)
    return False


@contextmanager
def serving(
    command: tuple[str, ...], folder: Path, *options: str, env: Mapping[str, str] | None = None
) -> Iterator[Server]:
    """Run a command that takes its port last."""
    port = free_port()
    variables = {
        **os.environ,
        "TMPDIR": str(folder),
        "XDG_DATA_HOME": str(folder / "kept"),
        "STREAMLIT_SERVER_HEADLESS": "true",
        **(env or {}),
    }
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [*command, str(port), *options], cwd=folder, env=variables, stdout=log, stderr=log
        )
    try:
        server = Server(f"http://127.0.0.1:{port}", process.pid, folder)
        assert wait_for(port, process), server.log
        yield server
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium(program: str | None = CHROMIUM) -> Iterator[Browser]:
    camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program,
            args=[*QUIET, *camera, "--enable-bfcache"],
            # A visitor's browser has this cache, and Playwright turns it off unless told not to.
            ignore_default_args=["--disable-back-forward-cache"],
        )


def give(page: Page, content: bytes, name: str = "selfie.jpg") -> None:
    """As a file on disk. Playwright takes a second for each megabyte that it is given itself."""
    (file := Path(tempfile.mkdtemp(dir=_given.name), name)).write_bytes(content)
    page.locator("input[type=file]").first.set_input_files(file)


@contextmanager
def peak_memory(pid: int) -> Iterator[list[float]]:
    """Its one entry is the most megabytes that the process has held so far."""
    process, peak, done = psutil.Process(pid), [0.0], threading.Event()

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            while not done.wait(0.005):
                peak[0] = max(peak[0], process.memory_info().rss / 2**20)

    threading.Thread(target=watch).start()
    try:
        yield peak
    finally:
        done.set()
