"""The exported site on a slow link, and the diary. Chromium shares the machine with the host."""

import json
import os
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser

from benchmarks.harness import Bench, command, once, saved
from benchmarks.pages import first_visit, throttle, timed
from benchmarks.results import say
from rosacea.evaluation.metrics import proportion
from rosacea.photos import encoding
from rosacea.selfcheck import diary
from tests import serving
from tests.hosting import static_host

DIARIES = 500


def site(bench: Bench) -> None:
    """The exported site, from a host that does not compress, and diaries with a photo a day."""
    seconds, _, _ = command("export", f"{bench.scratch}/site/")
    say("export a site, cold", f"{seconds:.1f} s")
    (photo := bench.scratch / "12.jpg").write_bytes(saved(bench.selfie(12.2)))
    with static_host(bench.scratch) as host, serving.chromium() as browser:
        url = f"{host}/site/"
        size = sum(file.stat().st_size for file in (bench.scratch / "site").iterdir())
        say("site: its size", f"{size / 1e6:.1f} MB")
        say("site at 9 Mbit/s: usable", f"{first_visit(browser, url, 9):.2f} s")
        with browser.new_page() as page:
            throttle(page, 9)
            for visit in ("at 9 Mbit/s", "once it is kept offline"):
                page.goto("about:blank")
                page.goto(url, wait_until="commit")
                page.set_input_files("#photo", photo)
                done = "() => document.querySelector('[data-outcome]') && performance.now()"
                seconds = page.wait_for_function(done, timeout=60_000).json_value() / 1e3
                say(f"site {visit}: a first result, 12 MP", f"{seconds:.1f} s")
                page.get_by_role("button", name="Remove my photo").click()
                page.wait_for_function("() => navigator.serviceWorker.controller")
        for days in (42, 730):
            _diary(bench, browser, url, days)


def _diary(bench: Bench, browser: Browser, url: str, days: int) -> None:
    """With a photo on every day."""
    random, picture = np.random.default_rng(0), encoding.data_uri(np.asarray(bench.selfie(0.75)))
    entries = [
        {
            "date": str(date.today() - timedelta(day + 1)),
            "skin": int(random.integers(4)),
            "eyes": 0,
            "triggers": [name for name in diary.TRIGGERS if random.random() < 0.25],
            "treatment": f"Cream {day // 100}",
            "photo": {"picture": picture, "frame": {"x": 0.5, "y": 0.4, "zoom": 1, "turn": 0}},
        }
        for day in range(days)
    ]
    backup = bench.scratch / "backup.json"
    backup.write_text(json.dumps({"format": "rosacea-diary", "version": 1, "entries": entries}))
    name = f"diary of {days} days, {backup.stat().st_size / 1e6:.0f} MB"
    with browser.new_page() as page:
        page.set_default_timeout(120_000)
        page.goto(f"{url}#diary")
        page.wait_for_function("() => navigator.serviceWorker.controller")

        def restore(file: Path) -> None:
            page.set_input_files("#diary-backup", file)
            page.locator("[data-notice=restored]").wait_for()
            page.get_by_role("button", name="Close").click()

        def back_up() -> None:
            with page.expect_download() as download:
                page.get_by_role("button", name=diary.BACKUP).click()
            download.value.path()

        say(name, f"restore {once(lambda: restore(backup)):.1f} s, back up {once(back_up):.1f} s")
        page.goto("about:blank")
        page.goto(url, wait_until="commit")
        is_open = "() => document.getElementById('entry') && performance.now()"
        say(
            f"{name}: opens on today", f"{page.wait_for_function(is_open).json_value() / 1e3:.2f} s"
        )
        page.wait_for_function("() => document.body.dataset.ready === ''")
        is_saved = "document.querySelector('.saved svg')"
        taps = [
            timed(page, "input", is_saved, page.get_by_label(each, exact=True).check)
            for each in diary.SKIN
        ]
        say(f"{name}: a tap is stored", f"{np.median(taps):.3f} s")
        for tab, shown in (
            ("Patterns", "#patterns"),
            ("Photos", ".album :last-child img[src^=data]"),
        ):
            act = page.get_by_role("link", name=tab).click
            say(
                f"{name}: {tab}",
                f"{timed(page, 'click', f'document.querySelector({shown!r})', act):.2f} s",
            )


def triggers(bench: Bench) -> None:
    """The diary's findings on simulated diaries, 500 of each kind, with 95% intervals."""
    program = ["node", str(Path(__file__).with_name("triggers.js")), str(DIARIES), "15"]
    rows = subprocess.check_output(program, env=os.environ | {"PYTHON": sys.executable})
    for name, count, total in map(json.loads, rows.splitlines()):
        say(name, estimate.percent() if (estimate := proportion(count, total)) else "")
