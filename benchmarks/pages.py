"""The self-check, in Chromium on loopback. The browser shares the machine with the server."""

import statistics
from collections.abc import Callable
from functools import partial

import requests
from playwright.sync_api import Browser, Page

from benchmarks.harness import Bench, command, median, saved
from benchmarks.results import say
from tests import serving

# Resolves with the milliseconds from the next input event until a condition holds.
_ARM = """event => { window.timed = new Promise((done, fail) => {
    setTimeout(fail, 60000);
    addEventListener(event, () => {
        const start = performance.now();
        const poll = () => CONDITION ? done(performance.now() - start) : setTimeout(poll, 5);
        setTimeout(poll);
    }, {once: true, capture: true});
}); }"""


def pages(bench: Bench) -> None:
    """The self-check in Chromium on loopback, which shares the cores with the server."""
    for megapixels in (1, 12.2):
        (bench.scratch / f"{megapixels:.0f}.jpg").write_bytes(saved(bench.selfie(megapixels)))
    command("export", bench.scratch / "page.html")
    with serving.chromium() as browser:
        page = browser.new_page()
        page.goto((bench.scratch / "page.html").as_uri(), wait_until="commit")
        ready = page.wait_for_function(
            "() => document.body?.dataset.ready === '' && performance.now()"
        ).json_value()
        say("offline page: ready", f"{ready / 1e3:.2f} s")
        _self_check(bench, page, "offline page")

        with serving.serving(serving.LOCAL, bench.scratch) as server:
            server.settle()
            for size in (1, 12):
                content = (bench.scratch / f"{size}.jpg").read_bytes()
                seconds = median(partial(requests.post, f"{server.url}/api/check", content))
                say(f"POST api/check, {size} MP", f"{seconds * 1e3:.0f} ms")
            page.goto(server.url)
            _self_check(bench, page, "app")
            for link, megabits in (("loopback", 0), ("9 Mbit/s", 9), ("1.6 Mbit/s", 1.6)):
                seconds = first_visit(browser, server.url, megabits)
                say(f"app: a first visit is usable, on {link}", f"{seconds:.2f} s")


def throttle(page: Page, megabits: float) -> None:
    if megabits:
        rates = dict.fromkeys(("downloadThroughput", "uploadThroughput"), megabits * 125_000)
        device = page.context.new_cdp_session(page)
        device.send("Network.enable")
        device.send("Network.emulateNetworkConditions", {"offline": False, "latency": 60, **rates})


def first_visit(browser: Browser, url: str, megabits: float) -> float:
    with browser.new_page() as page:
        throttle(page, megabits)
        page.goto(url, wait_until="commit")
        usable = "() => document.getElementById('photo') && performance.now()"
        return page.wait_for_function(usable).json_value() / 1e3


def timed(page: Page, event: str, condition: str, act: Callable[[], None]) -> float:
    page.wait_for_timeout(700)
    page.evaluate(_ARM.replace("CONDITION", condition), event)
    act()
    return page.evaluate("window.timed") / 1e3


def _self_check(bench: Bench, page: Page, name: str) -> None:
    def upload(file: str) -> float:
        shown = "document.querySelector('[data-outcome]')"
        seconds = timed(
            page,
            "change",
            shown,
            lambda: page.set_input_files("input[type=file]", bench.scratch / file),
        )
        page.get_by_role("button", name="Remove my photo").click()
        page.get_by_text("are removed").wait_for()
        return seconds

    for size in (12, 1):
        times = [upload(f"{size}.jpg") for _ in range(6)]
        say(
            f"{name}: {size} MP photo to its outcome",
            f"{statistics.median(times):.2f} s (first: {times[0]:.2f} s)",
        )
