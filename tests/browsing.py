import json
import os
import subprocess
import tarfile
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import pytest
from playwright.sync_api import expect

from rosacea.core.paths import EXAMPLES, ROOT
from rosacea.modelfile import stored
from rosacea.photos import decoding
from rosacea.selfcheck import exporting, web_runtime
from tests import serving
from tests.needs import need

expect.set_options(timeout=30_000)

# Loaded into the server at start. It records each outside address, each file opened to write,
# and the one library that a hosted demo has no memory for.
WATCHER = """
import os, sys
def watch(event, args):
    if event == "socket.getaddrinfo" and args[0] not in ("127.0.0.1", "localhost", None):
        print("WATCHED outside", args[0], file=sys.stderr, flush=True)
        raise OSError("refused by the test")
    if event == "socket.connect" and isinstance(args[1], tuple) and args[1][0] != "127.0.0.1":
        print("WATCHED outside", args[1], file=sys.stderr, flush=True)
        raise OSError("refused by the test")
    if event == "import" and args[0] == "pandas":
        print("WATCHED import of pandas", file=sys.stderr, flush=True)
    if event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR) and args[0] != os.devnull:
        if not str(args[0]).startswith(os.environ["ROSACEA_REMEMBERED"]):
            print("WATCHED write", args[0], file=sys.stderr, flush=True)
sys.dont_write_bytecode = True
sys.addaudithook(watch)
"""


def starting(folder, script=""):
    """The variables for a server that first runs this, and takes up what tests have remembered."""
    remember = "from tests import remembering; remembering.in_a_server()"
    (folder / "sitecustomize.py").write_text(f"{script}\n{remember}")
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}


@pytest.fixture(scope="session")
def browser():
    need(serving.HEADLESS_SHELL, "Chromium is not on PATH")
    with serving.chromium(serving.HEADLESS_SHELL) as browser:
        yield browser


@pytest.fixture(scope="session")
def hosted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosted")
    with serving.serving(serving.HOSTED, folder, env=starting(folder, WATCHER)) as server:
        server.settle()
        yield server


STAND_IN = """
export const env = { wasm: {} };
export class Tensor {}
export const InferenceSession = { create: async () => ({ run: async () => (%s) }) };
"""


@contextmanager
def stand_in_runtime(model_bytes=60_000):
    """Exports get random bytes as a model, and a runtime that answers as for the red example.

    The real ones take six seconds to start. This is for how an export arrives, and what it keeps.
    """
    out = stored.shipped().run(decoding.decode(EXAMPLES / "red.jpg"))
    out |= {name: out[name][::8, ::8] for name in ("face", "region_map")}
    tensors = {k: {"data": v.ravel().tolist(), "dims": v.shape} for k, v in out.items()}
    contents = (STAND_IN % json.dumps(tensors)).encode(), b"no WebAssembly"
    parts = web_runtime.parts() | dict(
        zip(("runtime", "wasm"), map(web_runtime.packed, contents), strict=True)
    )

    def apart(content):
        return np.random.default_rng(len(content)).bytes(model_bytes), b"[]\n"

    with (
        patch.object(web_runtime, "parts", lambda _: parts),
        patch.object(exporting, "_apart", apart),
    ):
        yield


def _exported(folder):
    (file := folder / "rosacea.html").write_bytes(exporting.single_file(stored.shipped()))
    return file


@pytest.fixture(scope="session")
def offline_page(tmp_path_factory):
    return _exported(tmp_path_factory.mktemp("offline"))


@pytest.fixture(scope="session")
def stand_in_page(tmp_path_factory):
    with stand_in_runtime():
        return _exported(tmp_path_factory.mktemp("stand-in"))


in_a_file_too = pytest.mark.parametrize("url", ["app", "stand_in_page"], indirect=True)
"""For what differs in a page that is opened from a file: its storage, history and large parts."""


@pytest.fixture
def url(request):
    """The public page in the app, or the export that a fixture of that name gives."""
    if (name := getattr(request, "param", "app")) == "app":
        return request.getfixturevalue("hosted").url
    return request.getfixturevalue(name).as_uri()


@contextmanager
def _visiting(browser):
    contexts, errors = [], []

    def open_page(url, viewport=serving.PHONE, script="", **options):
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.requests = []
        page.on("request", lambda request: page.requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.add_init_script(script)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def visit(browser):
    """Open an address as a new visitor. The page's `requests` lists all that it asks for."""
    with _visiting(browser) as open_page:
        yield open_page


@pytest.fixture(scope="session")
def _running_export(browser, offline_page):
    with _visiting(browser) as open_page:
        yield open_page(offline_page.as_uri(), offline=True)


@pytest.fixture
def on_device(_running_export):
    """The export with no network, at its first screen. Tests share its running model."""
    yield _running_export
    _running_export.evaluate("""async () => {
        (await import("selfcheck")).erase();
        (await import("views")).go("check");
    }""")


@pytest.fixture(params=["app", "export"])
def judging(request, visit):
    """The first screen, once for each way in which a photo is judged."""
    if request.param == "app":
        return visit(request.getfixturevalue("hosted").url)
    return request.getfixturevalue("on_device")


@pytest.fixture(scope="session")
def axe(npm, tmp_path_factory):
    """The serious faults that axe-core finds in the project's own markup."""
    folder = tmp_path_factory.mktemp("axe")
    subprocess.run([npm, "pack", "--silent", "axe-core@4.14.2"], cwd=folder, check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        source = archive.extractfile("package/axe.min.js").read().decode()

    def faults(page, selector=".rc"):
        if not page.evaluate("'axe' in window"):
            page.evaluate(source)
        run = "async on => (await axe.run(on, {resultTypes: ['violations']})).violations"
        found = page.evaluate(run, selector)
        return [
            (f["id"], f["nodes"][0]["html"][:200])
            for f in found
            if f["impact"] in ("serious", "critical")
        ]

    return faults


def scrolls_sideways(page):
    return page.evaluate(
        "[document.documentElement, ...document.querySelectorAll('[data-testid=stMain]')]"
        ".some(e => e.scrollWidth > e.clientWidth)"
    )


def small_targets(page):
    """Controls under 44 pixels. A box counts by its label, and a link in a sentence is exempt."""
    return page.evaluate("""() => [...document.querySelectorAll("a,button,summary,input,select")]
        .filter((each) => each.checkVisibility() && getComputedStyle(each).display !== "inline")
        .map((each) => each.closest("label") ?? each)
        .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44)
        .map((each) => each.outerHTML.slice(0, 100))""")
