"""The diary, in the app and in an export."""

import base64
import io
import json
import re
import zlib

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from rosacea.core.paths import ROOT
from rosacea.datasets.synthetic import changes
from rosacea.modelfile import stored
from rosacea.photos import decoding
from rosacea.selfcheck import diary, wording
from tests.browsing import scrolls_sideways
from tests.makers import saved
from tests.selfcheck.using import FAKE, RED, allow, check, downloaded, portrait, press, printed

FIXTURE = ROOT / "tests/fixtures/diary-1.json"
ENTRIES = json.loads(FIXTURE.read_text("utf-8"))["entries"]


def opened(visit, url, **options):
    """On the evening of the fixture's last day, west of Greenwich, where it is tomorrow in UTC."""
    page = visit("about:blank", timezone_id="America/Los_Angeles", **options)
    page.clock.set_fixed_time("2026-02-13T04:00:00Z")
    page.goto(f"{url}#diary")
    return page


def turned_on(visit, url, **options):
    page = opened(visit, url, **options)
    press(page, diary.TURN_ON)
    return page


def restore(page, content):
    page.locator("#diary-backup").set_input_files(
        {"name": "a.json", "mimeType": "", "buffer": content}
    )


def restored(visit, url, **options):
    page = opened(visit, url, **options)
    restore(page, FIXTURE.read_bytes())
    expect(page.locator("[data-notice=restored]")).to_be_visible()
    press(page, wording.CLOSE)
    return page


def choose(page, name):
    page.locator("#entry").get_by_label(name, exact=True).check()


def save(page):
    press(page, diary.SAVE)
    expect(page.get_by_text(diary.SAVED)).to_be_visible()


def backed_up(page):
    return json.loads(downloaded(page, diary.BACKUP))["entries"]


def kept(page):
    return page.evaluate("indexedDB.databases().then(all => all.length + localStorage.length)")


def test_it_is_off_until_turned_on_and_erasing_leaves_nothing(url, visit, red):
    page = visit(url, script="navigator.storage.persist = async () => (window.asked = true)")
    check(page, red, RED)
    page.get_by_role("link", name="Diary").click()
    expect(page.get_by_text(diary.CAN_BE_CLEARED)).to_be_visible()
    assert kept(page) == 0
    page.get_by_role("button", name=diary.TURN_ON).dblclick()
    expect(page.get_by_text(diary.PROMISED)).to_be_visible()
    choose(page, "Flare")
    save(page)
    assert kept(page) == 1
    press(page, diary.ERASE)
    press(page, "Yes, erase everything")
    expect(page.locator("[data-notice=erased]")).to_be_visible()
    assert kept(page) + page.evaluate("sessionStorage.length") == 0
    expect(page.locator("[data-outcome]")).to_have_count(0)


def test_an_entry_outlasts_a_reload_and_a_new_language_and_is_never_sent(url, visit, red):
    page = turned_on(visit, url, script=FAKE)
    page.on("dialog", lambda leaving: leaving.accept())
    page.get_by_label(diary.DAY, exact=True).fill("2026-02-10")
    press(page, diary.SAVE)
    expect(page.locator("[data-notice=no_skin]")).to_be_visible()
    press(page, wording.CLOSE)
    for name in ("Bad flare", "Sun", "Alcohol", "Painful"):
        choose(page, name)
    expect(page.locator("#entry [data-rule=eye_pain]")).to_contain_text("today")
    page.get_by_label(diary.TREATMENT).fill("Gel")
    page.locator("#diary-photo").set_input_files(
        {"name": "a", "mimeType": "", "buffer": saved(red)}
    )
    expect(page.locator(".lining img")).to_be_visible()
    page.reload()
    for language in ("Deutsch", "English"):
        page.locator("#language").select_option(language)
    press(page, "Feb 10, 2026")
    save(page)

    page.reload()
    expect(page.get_by_label(diary.TREATMENT)).to_have_value("Gel")
    choose(page, "Calm")
    press(page, diary.TAKE_PHOTO)
    allow(page, portrait(red))
    expect(page.locator("#camera .ghost img")).to_be_visible()
    press(page, wording.SHOOT)
    expect(page.locator(".lining img").first).to_be_visible()
    save(page)
    first, second = backed_up(page)
    assert first.pop("photo") and second.pop("photo")
    assert [list(each.values()) for each in (first, second)] == [
        ["2026-02-10", 3, 2, ["sun", "alcohol"], "Gel"],
        ["2026-02-12", 0, None, [], "Gel"],
    ]
    assert not [address for address in page.requests if "/api/" in address]


def test_the_first_backup_restores_whole_and_is_drawn_right(url, visit):
    page = restored(visit, url)
    assert backed_up(page) == ENTRIES
    heights = page.locator("#weeks .day").evaluate_all(
        "days => days.map(day => day.querySelector('i')?.offsetHeight ?? 0)"
    )
    levels = [entry["skin"] + 1 for entry in ENTRIES]
    assert np.round(np.array(heights) / 26).tolist() == [*levels[:20], 0, *levels[20:]]
    expect(page.locator("#weeks .starts li")).to_have_text(
        ["1 Jan 12, 2026: Crème <b>A</b>", "2 Jan 30, 2026: Tablets"]
    )
    expect(page.locator("#weeks .day").nth(28).locator("b")).to_have_text("2")
    sides = [
        [e["skin"] >= 2 for e in ENTRIES if ("sun" in e["triggers"]) == s] for s in (True, False)
    ]
    expect(page.locator("#patterns [data-trigger=sun] td")).to_have_text(
        [*(f"{sum(days)} of {len(days)}" for days in sides), diary.FOUND["same_day"]]
    )
    expect(page.locator("#patterns .found")).to_have_count(1)
    page.get_by_label(diary.FIRST).select_option("2026-02-12")
    expect(page.locator("#two-photos img").first).to_have_attribute(
        "src", ENTRIES[-1]["photo"]["picture"]
    )


def test_after_a_long_break_no_chart_is_empty(hosted, visit):
    page = restored(visit, hosted.url)
    page.clock.set_fixed_time("2026-12-01T20:00:00Z")
    page.reload()
    before, weeks = (
        re.compile(r"Jan 2, 2026 – Feb 12, 2026\s+Days noted: 41\."),
        page.locator("#weeks"),
    )
    expect(weeks).to_contain_text(before)
    choose(page, "Calm")
    save(page)
    expect(weeks).to_contain_text(re.compile(r"Dec 1, 2026\s+Days noted: 1\."))
    press(page, diary.EARLIER)
    expect(weeks).to_contain_text(before)


def set_clock(page, time):
    """To this day and time in February, with no event, as on a desktop that is left on."""
    page.clock.set_fixed_time(f"2026-02-{time}:00-08:00")


def skins(page):
    return {entry["date"]: entry["skin"] for entry in backed_up(page)}


@pytest.mark.parametrize(
    ("day", "begun", "ended", "later"),
    [
        ("12", "12T20:00", "12T20:01", "13T20:00"),
        ("11", "12T20:00", "12T20:01", "13T20:00"),
        ("11", "12T08:00", "12T08:01", "12T20:00"),
        ("12", "12T23:58", "13T00:02", "13T20:00"),
        ("12", "12T23:58", "12T23:59", "13T00:02"),
    ],
)
def test_a_page_left_open_records_the_new_day(day, begun, ended, later, hosted, visit):
    page = turned_on(visit, hosted.url, script="window.setInterval = () => {}")
    set_clock(page, begun)
    if day != begun[:2]:
        page.get_by_label(diary.DAY, exact=True).fill(f"2026-02-{day}")
    choose(page, "Flare")
    set_clock(page, ended)
    save(page)
    set_clock(page, later)
    choose(page, "Calm")
    save(page)
    assert skins(page) == {f"2026-02-{day}": 2, f"2026-02-{later[:2]}": 0}


def test_the_form_moves_on_untouched_and_keeps_the_draft(url, visit):
    page = turned_on(visit, url)
    choose(page, "Flare")
    set_clock(page, "13T20:00")
    expect(page.get_by_label(diary.DAY, exact=True)).to_have_value("2026-02-13")
    choose(page, "Calm")
    save(page)
    press(page, "Feb 12, 2026")
    save(page)
    assert skins(page) == {"2026-02-12": 2, "2026-02-13": 0}


def test_a_question_left_open_deletes_the_day_that_it_asked_about(hosted, visit):
    page = restored(visit, hosted.url)
    set_clock(page, "11T23:59")
    expect(page.get_by_label(diary.DAY, exact=True)).to_have_value("2026-02-11")
    press(page, diary.DELETE)
    set_clock(page, "12T00:01")
    press(page, "Yes, delete it")
    expect(page.locator("#weeks")).to_contain_text("Days noted: 40.")
    assert backed_up(page) == [*ENTRIES[:-2], ENTRIES[-1]]


def test_a_restore_asks_before_it_replaces_and_refuses_a_bad_file(url, visit):
    page = turned_on(visit, url)
    choose(page, "Bad flare")
    choose(page, "Heat")
    save(page)
    expect(page.locator("#patterns [data-trigger=heat] td")).to_have_text(diary.TOO_FEW)
    whole = FIXTURE.read_bytes()
    for content, notice in (
        (b"A shopping list", "not_a_backup"),
        (whole[:-50], "damaged"),
        (whole.replace(b"2026-01-31", b"2026-02-31"), "damaged"),
        (whole.replace(b"data:image/jpeg", b"https://a.invalid"), "damaged"),
        (whole.replace(b'"sun"', b'"sum"', 1), "damaged"),
        (whole.replace(b'"version":1', b'"version":2'), "newer"),
    ):
        restore(page, content)
        expect(page.locator(f"[data-notice={notice}]")).to_be_visible()
        press(page, wording.CLOSE)
    (mine,) = backed_up(page)
    for answer, last in ((diary.KEEP_MINE, mine), ("Those in the backup", ENTRIES[-1])):
        restore(page, b"\xef\xbb\xbf" + whole)
        press(page, answer)
        press(page, wording.CLOSE)
        assert backed_up(page) == [*ENTRIES[:-1], last]


def expect_notice(page, name):
    expect(page.locator("[data-notice]")).to_have_attribute("data-notice", name)
    press(page, wording.CLOSE)


def with_picture(backup, picture):
    """The backup, with this as its last day's photo."""
    *others, last = backup["entries"]
    last = last | {"photo": last["photo"] | {"picture": picture}}
    return json.dumps(backup | {"entries": [*others, last]}).encode()


def changed(text, at):
    return text[:at] + "AB"[text[at] == "A"] + text[at + 1 :]


def test_a_damaged_photo_is_refused_with_or_without_a_checksum(url, visit):
    page = restored(visit, url, script="delete Crypto.prototype.subtle")
    noise = np.random.default_rng(0).integers(0, 256, (500, 500, 3), np.uint8)
    press(page, diary.DROP_PHOTO)
    page.locator("#diary-photo").set_input_files(
        {"name": "a", "mimeType": "", "buffer": saved(noise)}
    )
    expect(page.get_by_role("button", name=diary.DROP_PHOTO)).to_be_visible()
    save(page)
    text = downloaded(page, diary.BACKUP)
    new = json.loads(text)
    assert new["version"] == 1
    lines = "".join(line.removesuffix(",") for line in text.splitlines()[1:-1])
    assert new["crc32"] == zlib.crc32(lines.encode())
    old = {key: value for key, value in new.items() if key != "crc32"}
    good = new["entries"][-1]["photo"]["picture"]
    cuts = [good[:9000] + good[9000 + length :] for length in (100_000, 100_001, 400)]
    for content in (
        with_picture(new, changed(good, 9000)),
        text.replace("Tablets", "Tablet", 1).encode(),
        json.dumps(new | {"entries": new["entries"][1:]}).encode(),
        *(with_picture(backup, cut) for backup in (new, old) for cut in cuts),
        with_picture(old, good[:-400]),
        with_picture(old, changed(good, 24)),
    ):
        restore(page, content)
        expect_notice(page, "damaged")
    for backup in (new, old):
        restore(page, with_picture(backup, good))
        expect_notice(page, "restored")
    page.reload()
    assert backed_up(page) == new["entries"]


def test_another_photo_of_the_same_length_is_asked_about(hosted, visit):
    page = restored(visit, hosted.url)
    # This changes how coarse the picture is, which leaves it a sound JPEG.
    other = changed(ENTRIES[-1]["photo"]["picture"], 70)
    restore(page, with_picture(json.loads(FIXTURE.read_bytes()), other))
    expect(page.locator("#diary-says")).to_have_text(diary.QUESTIONS["merge"][0])
    tab = page.context.new_page()
    tab.goto(page.url)
    tab.get_by_label(diary.DAY, exact=True).fill(ENTRIES[1]["date"])
    choose(tab, "Bad flare")
    save(tab)
    press(page, diary.KEEP_MINE)
    expect_notice(page, "restored")
    assert backed_up(page) == [ENTRIES[0], ENTRIES[1] | {"skin": 3}, *ENTRIES[2:]]


def test_a_backup_without_a_checksum_may_hold_any_sound_jpeg(hosted, visit, red):
    entries = []
    for mode, options in (
        ("RGB", {"subsampling": 0, "quality": 100}),
        ("RGB", {"subsampling": 1, "optimize": True}),
        ("RGB", {"restart_marker_blocks": 3}),
        ("RGB", {"progressive": True}),
        ("L", {}),
    ):
        file = io.BytesIO()
        Image.fromarray(red[:301, :203]).convert(mode).save(file, "JPEG", **options)
        picture = f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
        photo = ENTRIES[0]["photo"] | {"picture": picture}
        entries.append(ENTRIES[len(entries)] | {"photo": photo})
    page = opened(visit, hosted.url)
    restore(page, json.dumps(diary.rules()["backup"] | {"entries": entries}).encode())
    expect_notice(page, "restored")
    assert backed_up(page) == entries


def test_a_full_store_loses_nothing(hosted, visit, red):
    page = opened(visit, hosted.url)
    device = page.context.new_cdp_session(page)
    device.send("Storage.overrideQuotaForOrigin", {"origin": hosted.url, "quotaSize": 20_000})
    press(page, diary.TURN_ON)
    choose(page, "Flare")
    page.locator("#diary-photo").set_input_files(
        {"name": "a", "mimeType": "", "buffer": saved(red)}
    )
    expect(page.locator(".lining img")).to_be_visible()
    press(page, diary.SAVE)
    expect(page.locator("[data-notice=full]")).to_be_visible()
    assert json.loads(downloaded(page, diary.RESCUE))["entries"][0]["photo"]
    press(page, wording.CLOSE)
    expect(page.get_by_text(diary.UNSAVED)).to_be_visible()
    device.send("Storage.overrideQuotaForOrigin", {"origin": hosted.url})
    save(page)
    assert backed_up(page)[0]["photo"]


def test_a_blocked_store_says_so(url, visit):
    page = turned_on(visit, url, script="IDBFactory.prototype.open = () => { throw new Error() }")
    expect(page.locator("[data-notice=blocked]")).to_be_visible()
    expect(page.locator("#entry")).to_have_count(0)


def test_a_second_tab_replaces_nothing_unasked(hosted, visit):
    page = turned_on(visit, hosted.url)
    choose(page, "Calm")
    other = page.context.new_page()
    other.goto(page.url)
    choose(other, "Flare")
    save(other)
    press(page, diary.SAVE)
    expect(page.locator("[data-notice=changed]")).to_be_visible()
    press(page, wording.CLOSE)
    save(page)
    expect(other.get_by_label("Calm", exact=True)).to_be_checked()


def test_the_model_on_the_device_lines_two_photos_up(offline_page, visit, red):
    page = turned_on(visit, offline_page.as_uri())
    for day, pixels in (("10", red), ("11", changes.moved(0.7, 0.1, 12)(red)[60:])):
        page.get_by_label(diary.DAY, exact=True).fill(f"2026-02-{day}")
        choose(page, "Calm")
        page.locator("#diary-photo").set_input_files(
            {"name": "a", "mimeType": "", "buffer": saved(pixels)}
        )
        expect(page.locator(".lining .framed").first).to_have_attribute(
            "style", re.compile(r"turn: ?-?\d+\.\d")
        )
        save(page)
    page.set_viewport_size({"width": 800, "height": 900})
    first, second = (
        stored.shipped().landmarks(decoding.decode(each.screenshot()))
        for each in page.locator("#two-photos .framed").all()
    )
    assert abs(first - second).mean() < 3


def test_it_prints_on_one_page_and_gives_a_reminder(url, visit, pdftotext):
    page = restored(visit, url)
    page.get_by_label(diary.WITH_PHOTOS).check()
    page.locator("#language").select_option("Deutsch")
    (sheet,) = printed(page)
    assert "Notierte Tage: 41" in sheet
    assert "Tablets" in sheet
    assert "Sicherung" not in sheet
    page.locator("#language").select_option("English")
    page.get_by_label(diary.REMIND_AT).fill("07:30")
    lines = downloaded(page, diary.REMIND).splitlines()
    assert {"DTSTART:20260212T073000", "RRULE:FREQ=DAILY", "SUMMARY:My skin diary"} <= set(lines)
    assert max(map(len, lines)) <= 75


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_accessible(scheme, hosted, visit, axe):
    page = restored(visit, hosted.url, viewport={"width": 320, "height": 568}, color_scheme=scheme)
    for summary in page.locator("#diary-view summary").all():
        summary.click()
    press(page, wording.SEE_SUMMARY)
    assert axe(page, "html") == []
    page.locator("#language").select_option("Deutsch")
    page.add_style_tag(content="html { font-size: 200% !important }")
    assert not scrolls_sideways(page)
