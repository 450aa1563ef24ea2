"""A page that Back takes from the browser's cache shows the visit as it is now."""

import time
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from rosacea.selfcheck import diary, wording
from tests import serving
from tests.makers import saved
from tests.selfcheck.noting import choose
from tests.selfcheck.using import (
    CLEAR,
    RED,
    box,
    check,
    deadline,
    expect_outcome,
    follow,
    press,
    show,
    tick,
)

# Chromium drops a cached page that is sent a message. Here none arrives, so the page stays.
WATCH = """
addEventListener("pageshow", ({ persisted }) => { window.cached = persisted });
BroadcastChannel.prototype.postMessage = () => {};
"""
# The link is down, and the page's own retries are off.
NO_LINK = """
window.sent = 0;
window.send = XMLHttpRequest.prototype.send;
XMLHttpRequest.prototype.send = function () { sent++; queueMicrotask(() => this.onloadend()) };
window.setTimeout = () => {};
null;
"""


def come_again(page):
    """The page a second time in the tab's history, by way of another."""
    page.evaluate("document.querySelector('[href=researcher]').click()")
    page.wait_for_url("**/researcher*")
    page.evaluate("location.assign('./')")
    expect(page.locator(".brand")).to_be_visible()
    page.evaluate("window.first = navigation.currentEntry.index - 2")


def go_back(page):
    page.evaluate("history.go(window.first - navigation.currentEntry.index || -1)")
    for _ in range(100):
        with suppress(Error):
            if page.evaluate("window.cached"):
                return
        time.sleep(0.1)
    pytest.fail("The page did not come from the cache")


def test_what_was_removed_stays_removed(hosted, visit, red):
    page = visit(hosted.url, script=WATCH)
    check(page, red, RED)
    tick(page, "flushing")
    come_again(page)
    show(page, "result")
    press(page, wording.REMOVE_ALL)
    go_back(page)
    assert page.locator("[data-outcome], [data-slot=face], [data-slot=picture]").count() == 0
    assert page.locator("#self-check input:checked").count() == 0
    tick(page, "bumps")
    box(page, "bumps").uncheck()
    assert page.evaluate("sessionStorage.length") == 0


def test_a_newer_result_and_answer_stay(hosted, visit, red, clear):
    page = visit(hosted.url, script=WATCH)
    check(page, clear, CLEAR)
    come_again(page)
    check(page, red, RED)
    tick(page, "eye_pain")
    go_back(page)
    for _ in ("from the cache", "from storage"):
        expect_outcome(page, RED)
        expect(deadline(page)).to_have_text("Get medical care today")
        expect(box(page, "eye_pain")).to_be_checked()
        page.reload()


def test_a_removed_photo_that_was_waiting_for_the_link_is_not_sent(hosted, visit, red):
    page = visit(hosted.url, script=WATCH)
    page.evaluate(NO_LINK)
    serving.give(page, saved(red))
    expect(page.locator("[data-status=no_link] img")).to_be_visible()
    sent = page.evaluate("sent")
    come_again(page)
    show(page, "result")
    press(page, wording.REMOVE_ALL)
    go_back(page)
    page.evaluate("dispatchEvent(new Event('online'))")
    assert page.locator("[data-status], [data-slot=picture]").count() == 0
    assert page.evaluate("[sent, sessionStorage.length]") == [sent, 0]


def test_a_check_goes_on_if_nothing_has_changed(hosted, visit, red):
    page = visit(hosted.url, script=WATCH)
    page.evaluate(NO_LINK)
    serving.give(page, saved(red))
    expect(page.locator("[data-status=no_link] img")).to_be_visible()
    show(page, "check")
    follow(page, wording.RESEARCHERS)
    page.wait_for_url("**/researcher*")
    go_back(page)
    page.evaluate("XMLHttpRequest.prototype.send = send; dispatchEvent(new Event('online'))")
    expect_outcome(page, RED)


@pytest.mark.parametrize("erased", [False, True])
def test_the_diary_is_as_it_was_last_left(erased, hosted, visit):
    page = visit(f"{hosted.url}#diary", script=WATCH)
    press(page, diary.TURN_ON)
    choose(page, "Calm")
    come_again(page)
    follow(page, "Diary")
    choose(page, "Flare", "Sun")
    if erased:
        follow(page, diary.KEEPING)
        press(page, diary.ERASE)
        press(page, "Yes, erase everything")
        expect(page.locator("[data-notice=erased]")).to_be_visible()
    go_back(page)
    if erased:
        expect(page.get_by_role("button", name=diary.TURN_ON)).to_be_visible()
        assert page.evaluate("indexedDB.databases()") == []
        press(page, diary.TURN_ON)
    expect(page.locator("#entry label:has(:checked)")).to_have_text(
        [] if erased else ["Flare", "Sun"]
    )
