"""A visitor's steps in the diary."""

import json

from playwright.sync_api import expect

from rosacea.core.paths import ROOT
from rosacea.selfcheck import diary, wording
from tests.makers import saved
from tests.selfcheck.using import downloaded, follow, press

BACKUP_1 = ROOT / "tests/fixtures/diary-1.json"
"""As release 0.3.0 wrote it."""
ENTRIES = json.loads(BACKUP_1.read_text("utf-8"))["entries"]


def opened(visit, url, **options):
    """On the evening of the fixture's last day, west of Greenwich, where it is tomorrow in UTC."""
    page = visit("about:blank", timezone_id="America/Los_Angeles", **options)
    page.clock.set_fixed_time("2026-02-13T04:00:00Z")
    page.goto(f"{url}#diary")
    return page


def turned_on(visit, url, **options):
    page = opened(visit, url, **options)
    press(page, diary.TURN_ON)
    expect(page.locator("#entry")).to_be_visible()
    return page


def restore(page, content):
    page.set_input_files("#diary-backup", {"name": "a.json", "mimeType": "", "buffer": content})


def expect_notice(page, name):
    expect(page.locator("[data-notice]:visible")).to_have_attribute("data-notice", name)
    press(page, wording.CLOSE)


def restored(visit, url, **options):
    page = opened(visit, url, **options)
    restore(page, BACKUP_1.read_bytes())
    expect_notice(page, "restored")
    return page


def chip(page, name):
    return page.locator("#entry").get_by_label(name, exact=True)


def choose(page, *names):
    for name in names:
        chip(page, name).check()
    expect(page.get_by_text(diary.SAVED, exact=True)).to_be_visible()


def open_day(page, day):
    """A day of February 2026."""
    follow(page, "Calendar")
    page.locator(f"[data-id='2026-02-{day}']").click()


def add_photo(page, pixels):
    page.set_input_files("#diary-photo", {"name": "a", "mimeType": "", "buffer": saved(pixels)})
    expect(page.locator(".own-photo img")).to_be_visible()


def backed_up(page):
    follow(page, "Today")
    return json.loads(downloaded(page, diary.BACKUP))


def skins(page):
    return {day["date"][8:]: day["skin"] for day in backed_up(page)["days"]}
