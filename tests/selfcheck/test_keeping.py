"""A visitor's work is never lost or replaced in silence, in the app or in an export."""

import time

from playwright.sync_api import expect

from rosacea.core.paths import EXAMPLES
from rosacea.selfcheck import advice, questions, wording
from tests.browsing import in_a_file_too
from tests.makers import resized, saved
from tests.selfcheck.using import (
    CLEAR,
    RED,
    box,
    check,
    deadline,
    expect_outcome,
    follow,
    press,
    rules,
    show,
    similarities,
    tick,
)
from tests.serving import give


@in_a_file_too
def test_the_place_result_and_answers_outlast_articles_back_and_a_reload(url, visit, red):
    def all_is_there():
        expect(page.get_by_label(questions.TRIED_OTHER)).to_be_visible()
        expect(page.get_by_label(questions.TRIED_OTHER)).to_have_value("honey")
        expect(deadline(page)).to_have_text(advice.TODAY)
        expect(box(page, "eye_pain")).to_be_checked()
        expect(page.get_by_label("More than a year")).to_be_checked()
        assert similarities(page) == before

    page = visit(url)
    check(page, red, RED)
    before = similarities(page)
    tick(page, "eye_pain")
    show(page, "history")
    page.get_by_label("More than a year").check()
    follow(page, questions.NEXT)
    page.get_by_label(questions.TRIED_OTHER).fill("honey")
    for come_back in (page.go_back, lambda: follow(page, "Check"), lambda: page.goto(url)):
        follow(page, "Learn")
        expect(page.get_by_role("heading", name="Is it catching?")).to_be_visible()
        come_back()
        all_is_there()
    page.reload()
    all_is_there()


def test_a_photo_chosen_while_the_link_is_down_gets_its_own_result(url, visit, red, clear):
    page = visit(url)
    check(page, clear, CLEAR)
    page.context.set_offline(True)
    tick(page, "flushing")
    follow(page, "Learn")
    follow(page, "Check")
    expect_outcome(page, CLEAR)
    give(page, saved(red))
    assert page.locator(f"[data-outcome={CLEAR}]").count() == 0
    expect(page.locator(f"[data-status=no_link] img, [data-outcome={RED}]")).to_be_visible()
    page.context.set_offline(False)
    expect_outcome(page, RED)
    expect(box(page, "flushing")).to_be_checked()


def test_the_last_of_two_quick_photos_wins(judging, red, clear):
    page = judging
    give(page, saved(resized(red, 3000), "JPEG"))
    check(page, clear, CLEAR)
    show(page, "example")
    expect_outcome(page, RED)
    page.go_back()
    expect_outcome(page, CLEAR)
    assert rules(page) == ["normal"]


def test_a_photo_that_is_refused_leaves_the_earlier_result_in_reach(url, visit, red):
    page = visit(url)
    check(page, red, RED)
    for _ in range(2):
        give(page, b"no photo")
        expect_outcome(page, "unusable")
    page.reload()
    press(page, wording.EARLIER_PHOTO)
    expect_outcome(page, RED)


def test_remove_can_be_undone_and_gives_a_fresh_start(url, visit, red, clear):
    page = visit(url)
    check(page, red, RED)
    tick(page, "eye_pain")
    show(page, "tried")
    page.get_by_label(questions.TRIED_OTHER).fill("honey")
    show(page, "result")
    press(page, wording.REMOVE_ALL)
    page.go_back()
    page.go_forward()
    press(page, wording.UNDO)
    expect(deadline(page)).to_have_text(advice.TODAY)
    expect_outcome(page, RED)
    page.get_by_role("button", name=wording.REMOVE_ALL).dblclick()
    expect(page.get_by_text(wording.REMOVED)).to_be_in_viewport()
    assert page.locator("[data-outcome], [data-slot=face], [data-slot=picture]").count() == 0
    assert page.evaluate("sessionStorage.length + localStorage.length") == 0
    page.go_back()
    expect(page.get_by_text(wording.UPLOAD)).to_be_visible()
    check(page, clear, CLEAR)
    assert rules(page) == ["normal"]
    expect(page.get_by_label(questions.TRIED_OTHER)).to_have_value("")


def test_a_tab_frozen_behind_the_picker_takes_the_photo(url, visit, red):
    page = visit(url)
    with page.expect_file_chooser() as picker:
        page.locator("#photo").click()
    device = page.context.new_cdp_session(page)
    page.context.set_offline(True)
    device.send("Page.setWebLifecycleState", {"state": "frozen"})
    time.sleep(1)
    device.send("Page.setWebLifecycleState", {"state": "active"})
    picker.value.set_files(EXAMPLES / "red.jpg")
    page.context.set_offline(False)
    expect_outcome(page, RED)


def test_a_tab_unloaded_behind_the_picker_says_so(url, visit):
    page = visit(url)
    tick(page, "eye_pain")
    show(page, "check")
    with page.expect_file_chooser():
        page.locator("#photo").click()
    page.reload()
    expect(page.get_by_text(wording.PICK_LOST)).to_be_in_viewport()
    assert rules(page) == ["eye_pain"]


@in_a_file_too
def test_a_reload_in_mid_check_needs_no_second_pick(url, visit, red):
    # Not by sessionStorage: Chromium may show a file none of it, if it is read before the page.
    never = """if (performance.getEntriesByType("navigation")[0].type !== "reload") {
        XMLHttpRequest.prototype.send = Worker.prototype.postMessage = () => {};
    }"""
    page = visit(url, script=never)
    give(page, saved(red))
    expect(page.locator("[data-status=sending] img, [data-status=loading] img")).to_be_visible()
    page.reload()
    expect(page.locator("[data-status=interrupted] img")).to_be_visible()
    press(page, wording.RETRY)
    expect_outcome(page, RED)


def test_a_browser_that_stores_nothing_still_checks_and_says_so(url, visit, red):
    blocked = "Object.defineProperty(window, 'sessionStorage', {get() { throw new Error() }})"
    page = visit(url, script=blocked)
    check(page, red, RED)
    expect(page.get_by_text(wording.NOT_KEPT)).to_be_visible()
    follow(page, wording.TO_QUESTIONS)
    expect(page.get_by_text(wording.NOT_KEPT)).to_have_count(0)


def test_going_back_closes_the_camera_or_a_question(url, visit):
    page = visit(url)
    page.get_by_role("link", name="Diary", exact=True).click()
    press(page, "Turn on the diary")
    page.get_by_label("Calm").check()
    for opener in ("Take a photo", "Delete this day"):
        press(page, opener)
        expect(page.locator("dialog[open]")).to_be_visible()
        page.go_back()
        page.locator("#language").click(trial=True)
        assert page.locator("video").evaluate("video => video.srcObject") is None
        page.go_forward()
