"""Using the diary, in the app and in an export. tests/scripts tests what it counts."""

import csv
import re

import pytest
from playwright.sync_api import expect

from rosacea.datasets.synthetic import changes
from rosacea.modelfile import stored
from rosacea.photos import decoding
from rosacea.selfcheck import advice, diary, wording
from tests.browsing import in_a_file_too, scrolls_sideways, small_targets
from tests.selfcheck.noting import (
    ENTRIES,
    add_photo,
    backed_up,
    chip,
    choose,
    expect_notice,
    open_day,
    restored,
    skins,
    turned_on,
)
from tests.selfcheck.using import (
    FAKE,
    allow,
    deadline,
    downloaded,
    follow,
    portrait,
    press,
    printed,
    rules,
    show,
    summary,
)


@in_a_file_too
def test_every_tap_is_stored_at_once_can_be_undone_and_is_never_sent(url, visit, red):
    page = turned_on(visit, url, script=FAKE)
    choose(page, "Flare", "Bumps", "Sun", "Bad flare", "Alcohol")
    for _ in range(2):
        press(page, wording.UNDO)
    page.get_by_label(diary.NOTE).press_sequentially("<b>Hot")
    press(page, diary.TAKE_PHOTO)
    allow(page, portrait(red))
    press(page, wording.SHOOT)
    press(page, diary.DROP_PHOTO)
    expect(page.locator(".own-photo")).to_have_count(0)
    press(page, wording.UNDO)
    choose(page, "Eye pain")
    expect(page.locator("[data-rule=eye_pain]")).to_be_in_viewport(ratio=1)
    expect(deadline(page)).to_have_text(advice.TODAY)
    assert not [address for address in page.requests if "/api/" in address]

    page = page.context.new_page()
    page.goto(url)
    expect(page.get_by_role("heading", level=1)).to_have_text("Thursday, February 12")
    (day,) = backed_up(page)["days"]
    assert day["picture"].startswith("data:image/jpeg")
    assert [day[field] for field in ("date", "skin", "symptoms", "triggers", "note")] == [
        *("2026-02-12", 2, ["bumps", "eye_pain"], ["sun"], "<b>Hot")
    ]


def test_eye_pain_in_the_diary_reaches_the_checks_advice_and_summary(hosted, visit):
    page = turned_on(visit, hosted.url)
    choose(page, "Eye pain")
    page.reload()
    expect(chip(page, "Eye pain")).to_be_checked()
    assert rules(page) == ["eye_pain"]
    assert 'data-sign="eye_pain"' in summary(page)
    follow(page, "Diary")
    chip(page, "Eye pain").uncheck()
    assert rules(page) == ["nothing"]


def set_clock(page, time):
    """To this day and time in February, with no event, as on a desktop that is left on."""
    page.clock.set_fixed_time(f"2026-02-{time}:00-08:00")


@pytest.mark.parametrize(
    ("day", "begun", "later"),
    [
        ("12", "12T20:00", "13T20:00"),
        ("11", "12T08:00", "12T08:30"),
        ("12", "12T23:58", "13T00:02"),
    ],
)
def test_a_page_left_open_overwrites_no_day(day, begun, later, hosted, visit):
    page = turned_on(visit, hosted.url, script="window.setInterval = () => {}")
    set_clock(page, begun)
    open_day(page, day)
    choose(page, "Flare")
    set_clock(page, later)
    page.keyboard.press("Shift")
    choose(page, "Calm")
    assert skins(page) == {day: 2, later[:2]: 0}


def test_no_past_day_comes_back_with_back_or_a_reload(hosted, visit):
    page = turned_on(visit, hosted.url)
    for leave in (page.reload, lambda: (follow(page, "Today"), page.go_back())):
        open_day(page, "10")
        expect(page.get_by_text(diary.PAST_DAY)).to_be_in_viewport()
        leave()
        expect(page.locator("#calendar")).to_be_visible()


def test_the_calendar_shows_each_day_and_a_deletion_names_its_own(hosted, visit):
    page = restored(visit, hosted.url)
    follow(page, "Calendar")
    expect(page.locator("[data-id='2026-02-13']")).to_be_disabled()
    press(page, diary.EARLIER)
    levels = {entry["date"]: diary.SKIN[entry["skin"]] for entry in ENTRIES}
    expect(page.locator(".dates .level + .unseen")).to_have_text(
        [levels.get(f"2026-01-{day:02}", diary.MISSED) for day in range(1, 32)]
    )
    first, thursday = page.locator(".dates button").first, page.locator(".month small").nth(4)
    expect(thursday).to_have_text("Thu")
    assert first.bounding_box()["x"] == thursday.bounding_box()["x"]

    before = backed_up(page)["days"]
    press(page, diary.DELETE)
    expect(page.locator("#diary-says")).to_contain_text("Feb 12, 2026")
    press(page, "Yes, delete it")
    assert backed_up(page)["days"] == before[:-1]
    press(page, wording.UNDO)
    assert backed_up(page)["days"] == before


def test_triggers_are_added_renamed_and_hidden(hosted, visit):
    page = turned_on(visit, hosted.url)
    choose(page, "Sun")
    follow(page, diary.YOUR_OWN)
    page.get_by_role("group", name="Stress").get_by_label(diary.SHOWN).uncheck()
    page.get_by_role("group", name="Sun").get_by_label(diary.NAME).fill("Sunshine")
    page.get_by_label(diary.NEW_TRIGGER).fill(" heat")
    press(page, diary.ADD)
    expect_notice(page, "has_trigger")
    page.get_by_label(diary.NEW_TRIGGER).fill("=<i>Soap")
    press(page, diary.DONE)
    expect(chip(page, "Sunshine")).to_be_checked()
    expect(chip(page, "Stress")).to_have_count(0)
    choose(page, "=<i>Soap")
    follow(page, diary.KEEPING)
    (row,) = csv.DictReader(downloaded(page, diary.CSV).splitlines())
    assert [row[name] for name in ("date", "Sunshine", "Heat", "'=<i>Soap")] == [
        "2026-02-12",
        "1",
        "0",
        "1",
    ]


def rate(entries, least=2):
    return f"{sum(entry['skin'] >= least for entry in entries)} of {len(entries)}"


def test_a_treatment_has_a_start_a_stop_and_its_flare_days(hosted, visit):
    page = restored(visit, hosted.url)
    follow(page, diary.NEW_TREATMENT)
    page.get_by_label(diary.TREATMENT_NAME).fill("Hydrocortisone")
    page.locator("#new-treatment").get_by_label(diary.STARTED).fill("2026-02-01")
    press(page, diary.ADD)
    expect(page.locator("[data-rule=steroid]")).to_be_visible()
    page.get_by_label(diary.TREATMENT_NAME).fill("hydrocortisone")
    press(page, diary.ADD)
    expect_notice(page, "has_treatment")
    page.get_by_label(diary.TREATMENT_NAME).fill("New gel")
    press(page, diary.ADD)
    stop = page.get_by_role("group", name="Hydrocortisone").get_by_label(diary.STOPPED)
    stop.fill("2026-01-05")
    stop.blur()
    expect_notice(page, "dates")
    expect(stop).to_have_value("")
    stop.fill("2026-02-05")
    expect(page.locator("[data-rule=steroid]")).to_have_count(0)

    follow(page, "Patterns")
    card = page.locator(".treatment").filter(has_text="Hydrocortisone")
    expect(card).to_contain_text("Feb 1, 2026 – Feb 5, 2026")
    january = [entry for entry in ENTRIES if entry["date"] < "2026-02"]
    periods = january, ENTRIES[len(january) :][:5]
    expect(card.locator(".rate b")).to_have_text(
        [rate(days, least) for least in (2, 1) for days in periods]
    )
    new = page.locator(".treatment").filter(has_text="New gel")
    expect(new).to_contain_text(diary.TOO_EARLY)
    expect(new.locator(".rate")).to_have_count(0)
    expect(page.get_by_text(diary.COME_AND_GO)).to_be_visible()
    finding = page.locator(".finding").first
    expect(finding.locator("h3")).to_have_text("Flares came more often on days with “Sun”")
    sides = ([e for e in ENTRIES if ("sun" in e["triggers"]) == side] for side in (True, False))
    expect(finding.locator(".rate b")).to_have_text([*map(rate, sides)])


def test_the_sheet_counts_one_period_and_lists_every_treatment(url, visit, pdftotext):
    page = restored(visit, url)
    page.get_by_label(diary.NOTE).fill("After the sauna")
    page.clock.set_fixed_time("2026-12-01T20:00:00Z")
    follow(page, "Patterns")
    follow(page, wording.SUMMARY)
    expect(page.locator(".sheet img[src^=data]")).to_have_count(2)
    (sheet,) = printed(page)
    assert "Jan 2, 2026 – Feb 12, 2026. Days noted: 41." in sheet
    assert "Feb 12, 2026 After the sauna" in sheet
    assert diary.BACKUP not in sheet
    assert "0 of 0" not in sheet
    page.get_by_label("4 weeks").check()
    days = [entry for entry in ENTRIES if entry["date"] >= "2026-01-16"]
    text = " ".join(page.inner_text("#diary-sheet").split())
    assert f"Jan 16, 2026 – Feb 12, 2026. Days noted: {len(days)}." in text
    assert max(map(int, re.findall(r"\d of (\d+)", text))) <= len(days)
    assert f"Dry eyes: {sum(entry['eyes'] == 1 for entry in days)} of" in text
    assert "Tablets Since Jan 30, 2026" in text
    assert "Crème <b>A</b> Jan 12, 2026 – Jan 29, 2026" in text


def test_photos_are_compared_and_lined_up_by_dragging(hosted, visit, red):
    page = turned_on(visit, hosted.url)
    for day in ("09", "10", "11"):
        open_day(page, day)
        add_photo(page, red)
    follow(page, "Photos")
    for tapped, shown in ((10, (9, 10)), (10, (9, 10)), (11, (10, 11))):
        page.locator(f".album [data-id='2026-02-{tapped}']").click()
        expect(page.locator(".two [data-slot=date]")).to_have_text(
            [f"Feb {n}, 2026" for n in shown]
        )
    page.get_by_role("button", name=diary.LINE_UP).first.click()
    box = page.locator("#lining").bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 100 + box["width"] / 3, box["y"] + 100, steps=4)
    page.mouse.up()
    press(page, diary.DONE)
    page.get_by_label(diary.MODES["slider"]).check()
    page.get_by_label(diary.SLIDE).fill("20")
    expect(page.locator(".sliding .framed").last).to_have_css("clip-path", "inset(0px 0px 0px 20%)")
    assert [day["frame"]["x"] for day in backed_up(page)["days"]] == pytest.approx(
        [0.5, 0.25, 0.5], abs=0.005
    )


def test_a_photo_from_before_the_model_arrived_is_lined_up_later(offline_page, visit, red):
    never = "if (!location.search) Worker.prototype.postMessage = () => {}"
    page = turned_on(
        visit, offline_page.as_uri(), script=never, viewport={"width": 800, "height": 900}
    )
    for day, pixels in (("10", red), ("11", changes.moved(0.7, 0.1, 12)(red)[60:])):
        open_day(page, day)
        add_photo(page, pixels)
    choose(page, "Calm")
    page.goto(f"{offline_page.as_uri()}?again#diary_photos")
    expect(page.locator(".two .framed").first).to_have_attribute(
        "style", re.compile(r"turn: ?-?\d+\.\d")
    )
    first, second = (
        stored.shipped().landmarks(decoding.decode(each.screenshot()))
        for each in page.locator(".two .framed").all()
    )
    assert abs(first - second).mean() < 3


def test_it_gives_a_reminder(hosted, visit):
    page = turned_on(visit, hosted.url)
    follow(page, diary.KEEPING)
    page.get_by_label(diary.REMIND_AT).fill("07:30")
    lines = downloaded(page, diary.REMIND).splitlines()
    assert {"DTSTART:20260212T073000", "RRULE:FREQ=DAILY", "SUMMARY:My skin diary"} <= set(lines)
    assert max(map(len, lines)) <= 75


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_accessible(scheme, hosted, visit, axe):
    views = [*diary.TABS, "diary_sheet", "diary_triggers", "diary_treatments", "diary_keeping"]
    page = restored(visit, hosted.url, color_scheme=scheme)
    for view in views:
        show(page, view)
        assert axe(page, "html") + small_targets(page) == [], view
    page.set_viewport_size({"width": 320, "height": 568})
    page.locator("#language").select_option("Deutsch" if scheme == "dark" else "Español")
    page.add_style_tag(content="html { font-size: 200% !important }")
    for view in views:
        show(page, view)
        assert not scrolls_sideways(page), view
