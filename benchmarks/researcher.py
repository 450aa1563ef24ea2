"""The researcher's pages, in Chromium on loopback, which shares the machine with the server."""

import statistics
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.harness import Bench, once, saved
from benchmarks.pages import timed
from benchmarks.results import say
from tests import serving

TILES = "[...document.querySelectorAll('.gallery .tile')]"
CASE = "document.querySelector('.case h3')?.textContent"


def researcher(bench: Bench) -> None:
    """The researcher's pages. Each is the median of a few presses, 0.7 s apart."""
    with _trained_on(bench, bench.data / "paper", "the paper's 1,100 photos") as page:
        retrain = page.get_by_role("button", name="Retrain").click
        _median("retrain", [timed(page, "click", _run_shown(n), retrain) for n in range(3, 8)])
        cells = page.locator(".matrix button:not(:has(b:text-is('0')))")
        _median("a cell's cases", [_new_tiles(page, each.click) for each in cells.all()])
        charts = page.get_by_role("tab", name="Charts").click
        drawn = "document.querySelectorAll('.js-plotly-plot .point').length > 100"
        _median("the charts, the first time", [timed(page, "click", drawn, charts)])


def browsing(bench: Bench) -> None:
    """The page Photos on large sets. The next page and case are drawn between presses."""
    bench.strangers(many := bench.scratch / "many", range(10_000))
    for number in range(120):
        file = bench.scratch / "large" / ("normal", "rosacea")[number % 2] / f"{number}.jpg"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(saved(bench.selfie(12.2, number % 13), quality=92 - number // 13))
    for folder, name in ((many, "10,000 photos"), (bench.scratch / "large", "120 of 12 MP")):
        with _trained_on(bench, folder, name) as page:
            _browse(page)


def _browse(page: Page) -> None:
    page.get_by_role("link", name="Photos", exact=True).click()
    page.locator(".tile .called").first.wait_for()
    page.wait_for_timeout(3000)
    onward = page.get_by_role("button", name="Next page").click
    _median("a page of thumbnails", [_new_tiles(page, onward) for _ in range(4)])

    def choose(label: str, option: str) -> float:
        page.get_by_role("combobox", name=label).click()
        return _new_tiles(page, page.get_by_role("option", name=option, exact=True).click)

    choices = {"Label": "rosacea", "Sort by": "lowest score", "Split": "train"}
    choices |= {"Outcome": "called rosacea"}
    _median("a filter", [choose(*each) for each in choices.items()])
    shown = "document.querySelector('.zoom img')?.complete"
    _median("open a case", [timed(page, "click", shown, page.locator(".tile").first.click)])
    right = partial(page.keyboard.press, "ArrowRight")
    conditions = (f"{CASE} !== {page.evaluate(CASE)!r} && {shown}" for _ in range(5))
    _median("the next case", [timed(page, "keydown", each, right) for each in conditions])


@contextmanager
def _trained_on(bench: Bench, folder: Path, name: str) -> Iterator[Page]:
    with (
        serving.chromium() as browser,
        serving.serving(serving.LOCAL, bench.scratch, "--data", str(folder)) as server,
    ):
        server.settle()
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(900_000)

        def arrive() -> None:
            page.goto(f"{server.url}/researcher")
            page.wait_for_function(_run_shown(1))

        def train() -> None:
            page.get_by_role("combobox", name="Data").click()
            page.get_by_role("option", name="Folder 1").click()
            page.get_by_role("button", name="Train on it").click()
            page.get_by_role("button", name="Train", exact=True).click()
            page.wait_for_function(_run_shown(2), polling=200)

        say("first visit, to a trained run", f"{once(arrive):.1f} s")
        say(f"reading and a first run, on {name}", f"{once(train):.0f} s")
        page.set_default_timeout(60_000)
        yield page


def _run_shown(number: int) -> str:
    return f"document.querySelector('input[aria-label=Run]')?.value.startsWith('{number}:')"


def _new_tiles(page: Page, act: Callable[[], None]) -> float:
    """Until the gallery shows other photos, all drawn."""
    names = f"{TILES}.map((each) => each.title).join()"
    drawn = f"{TILES}.length && {TILES}.every((each) => each.querySelector('img')?.complete)"
    return timed(page, "click", f"{names} !== {page.evaluate(names)!r} && {drawn}", act)


def _median(what: str, seconds: list[float]) -> None:
    say(f"  {what}", f"{statistics.median(seconds):.2f} s (slowest {max(seconds):.2f})")
