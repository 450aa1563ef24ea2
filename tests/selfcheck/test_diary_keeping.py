"""Nothing in the diary is lost: to an upgrade, a backup, another tab or the browser."""

import base64
import io
import json
import zlib

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from rosacea.core.paths import ROOT
from rosacea.selfcheck import diary, wording
from tests.browsing import in_a_file_too
from tests.selfcheck.noting import (
    BACKUP_1,
    ENTRIES,
    add_photo,
    backed_up,
    chip,
    choose,
    expect_notice,
    open_day,
    opened,
    restore,
    restored,
    skins,
    turned_on,
)
from tests.selfcheck.using import RED, check, downloaded, follow, press, show

STORE_1 = json.loads((ROOT / "tests/fixtures/diary-store-1.json").read_text("utf-8"))
"""The database that release 0.3.0 left in Chromium."""
PLANT = """({ name, version, table, keyPath, records }) => new Promise((done) => {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
        const store = request.result.createObjectStore(table, { keyPath });
        for (const record of records) store.put(record);
    };
    request.onsuccess = () => done(request.result.close());
})"""


def format_1(entries):
    return json.dumps({"format": "rosacea-diary", "version": 1, "entries": entries}).encode()


def as_entry(day):
    """Back in format 1, which shows that nothing of it was lost."""
    eyes = [name in day["symptoms"] for name in ("dry_eyes", "eye_pain")]
    return {
        "date": day["date"],
        "skin": day["skin"],
        "eyes": eyes[0] + 2 * eyes[1] if "eye_pain" in day["asked"] else None,
        "triggers": day["triggers"],
        "treatment": day["typed"],
        "photo": day["frame"] and {"picture": day["picture"], "frame": day["frame"]},
    }


def entries(page):
    return [as_entry(day) for day in backed_up(page)["days"]]


def kept(page):
    return page.evaluate("indexedDB.databases().then(all => all.length + localStorage.length)")


@in_a_file_too
def test_it_is_off_until_turned_on_and_erasing_leaves_nothing(url, visit, red):
    page = visit(url, script="navigator.storage.persist = async () => (window.asked = true)")
    check(page, red, RED)
    follow(page, "Diary")
    expect(page.get_by_text(diary.CAN_BE_CLEARED)).to_be_visible()
    assert kept(page) == 0
    page.get_by_role("button", name=diary.TURN_ON).dblclick()
    choose(page, "Flare")
    assert kept(page) == 1
    follow(page, diary.KEEPING)
    expect(page.get_by_text(diary.PROMISED)).to_be_visible()
    press(page, diary.ERASE)
    press(page, "Yes, erase everything")
    expect_notice(page, "erased")
    assert kept(page) + page.evaluate("sessionStorage.length") == 0
    expect(page.locator("[data-outcome]")).to_have_count(0)


def test_the_first_releases_store_opens_whole(hosted, visit):
    page = opened(visit, hosted.url)
    expect(page.get_by_text(diary.TURN_ON)).to_be_visible()
    page.evaluate(PLANT, STORE_1)
    page.reload()
    assert entries(page) == STORE_1["records"]
    assert [
        (each["name"], each["start"], each["stop"]) for each in backed_up(page)["treatments"]
    ] == [
        ("Crème <b>A</b>", "2026-02-08", "2026-02-09"),
        ("Tablets", "2026-02-09", None),
    ]
    restore(page, format_1(STORE_1["records"]))
    expect_notice(page, "restored")


def test_backups_of_each_format_restore_whole(hosted, visit):
    page = restored(visit, hosted.url)
    assert entries(page) == ENTRIES
    page = opened(visit, hosted.url)
    restore(page, (second := ROOT / "tests/fixtures/diary-2.json").read_bytes())
    expect_notice(page, "restored")
    assert backed_up(page) == json.loads(second.read_bytes())


def test_it_says_when_the_last_backup_was_and_when_one_is_due(hosted, visit):
    page = opened(visit, hosted.url)
    page.clock.set_fixed_time("2026-03-01T20:00:00Z")
    restore(page, BACKUP_1.read_bytes())
    expect(page.locator(".keeping")).to_contain_text("Last backup: Feb 12, 2026")
    expect(page.locator(".keeping")).not_to_contain_text(diary.BACKUP_DUE)

    page = turned_on(visit, hosted.url)
    page.clock.set_fixed_time("2026-03-01T20:00:00Z")
    page.reload()
    choose(page, "Calm")
    restore(page, BACKUP_1.read_bytes())
    expect_notice(page, "restored")
    expect(page.locator(".keeping")).to_contain_text(diary.BACKUP_DUE)
    backed_up(page)
    expect(page.locator(".keeping")).to_contain_text("Last backup: Mar 1, 2026")
    expect(page.locator(".keeping")).not_to_contain_text(diary.BACKUP_DUE)


def test_a_restore_asks_before_it_replaces_and_refuses_a_bad_file(url, visit):
    page = turned_on(visit, url)
    choose(page, "Bad flare", "Heat")
    whole = BACKUP_1.read_bytes()
    for content, notice in (
        (b"A shopping list", "not_a_backup"),
        (whole[:-50], "damaged"),
        (whole.replace(b"2026-01-31", b"2026-02-31"), "damaged"),
        (whole.replace(b"data:image/jpeg", b"https://a.invalid"), "damaged"),
        (whole.replace(b'"sun"', b'"sum"', 1), "damaged"),
        (whole.replace(b'"version":1', b'"version":3'), "newer"),
    ):
        restore(page, content)
        expect_notice(page, notice)
    page.get_by_label(diary.NOTE).fill("Only here")
    for answer, skin in (("Those on this device", 3), ("Those in the backup", ENTRIES[-1]["skin"])):
        restore(page, b"\xef\xbb\xbf" + whole)
        expect(page.locator("#diary-says")).to_contain_text("this device: Feb 12, 2026. Which")
        press(page, answer)
        expect_notice(page, "restored")
        *others, last = backed_up(page)["days"]
        assert [day["skin"] for day in others] == [entry["skin"] for entry in ENTRIES[:-1]]
        assert (last["skin"], last["note"]) == (skin, "Only here")
        assert last["picture"] == ENTRIES[-1]["photo"]["picture"]


def test_a_day_far_ahead_is_asked_about_and_hides_no_other(hosted, visit):
    page = opened(visit, hosted.url)
    for answer, count in (("Leave them out", 3), ("Restore them too", 4)):
        restore(page, format_1([*ENTRIES[1:4], ENTRIES[4] | {"date": "2926-01-01"}]))
        expect(page.locator("#diary-says")).to_contain_text("Jan 1, 2926")
        press(page, answer)
        expect_notice(page, "restored")
        assert len(entries(page)) == count
        show(page, "diary_sheet")
        expect(page.locator(".period")).to_contain_text("Days noted: 3.")


def changed(text, at):
    return text[:at] + "AB"[text[at] == "A"] + text[at + 1 :]


def with_checksum(backup):
    records = [*backup["triggers"], *backup["treatments"], *backup["days"]]
    lines = (json.dumps(each, separators=(",", ":"), ensure_ascii=False) for each in records)
    return backup | {"crc32": zlib.crc32("".join(lines).encode())}


def test_a_damaged_photo_is_refused_with_or_without_a_checksum(hosted, visit):
    page = turned_on(visit, hosted.url, script="delete Crypto.prototype.subtle")
    choose(page, "Calm")
    add_photo(page, np.random.default_rng(0).integers(0, 256, (500, 500, 3), np.uint8))
    backup = backed_up(page)
    assert backup == with_checksum(backup)
    (day,), good = backup["days"], backup["days"][0]["picture"]
    cuts = [good[:9000] + good[9000 + length :] for length in (100_000, 100_001, 400)]
    for damaged in (
        *(backup | {"days": [day | {"picture": each}]} for each in (changed(good, 9000), *cuts)),
        backup | {"days": []},
        with_checksum(backup | {"days": [day | {"picture": changed(good, 24)}]}),
    ):
        restore(page, json.dumps(damaged).encode())
        expect_notice(page, "damaged")
    for picture in (*cuts, good[:-400]):
        restore(page, format_1([as_entry(day | {"picture": picture})]))
        expect_notice(page, "damaged")
    page.reload()
    assert backed_up(page) == backup


def test_another_photo_of_the_same_length_is_asked_about(hosted, visit):
    page, photo = restored(visit, hosted.url), ENTRIES[-1]["photo"]
    # This changes how coarse the picture is, which leaves it a sound JPEG.
    other = ENTRIES[-1] | {"photo": photo | {"picture": changed(photo["picture"], 70)}}
    restore(page, format_1([*ENTRIES[:-1], other]))
    expect(page.locator("#diary-says")).to_contain_text("Feb 12, 2026")
    tab = page.context.new_page()
    tab.goto(page.url)
    open_day(tab, "11")
    choose(tab, diary.SKIN[level := 3 - ENTRIES[-2]["skin"]])
    press(page, "Those on this device")
    expect_notice(page, "restored")
    assert entries(page) == [*ENTRIES[:-2], ENTRIES[-2] | {"skin": level}, ENTRIES[-1]]


def test_a_backup_without_a_checksum_may_hold_any_sound_jpeg(hosted, visit, red):
    made = []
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
        made.append(ENTRIES[len(made)] | {"photo": ENTRIES[0]["photo"] | {"picture": picture}})
    page = opened(visit, hosted.url)
    restore(page, format_1(made))
    expect_notice(page, "restored")
    assert entries(page) == made


def test_a_full_store_loses_nothing(hosted, visit, red):
    page = opened(visit, hosted.url)
    device = page.context.new_cdp_session(page)
    device.send("Storage.overrideQuotaForOrigin", {"origin": hosted.url, "quotaSize": 20_000})
    press(page, diary.TURN_ON)
    add_photo(page, red)
    expect(page.locator("[data-trouble=full]")).to_be_in_viewport()
    expect(page.get_by_text(diary.SAVED, exact=True)).to_have_count(0)
    assert json.loads(downloaded(page, diary.RESCUE))["days"][0]["picture"]
    device.send("Storage.overrideQuotaForOrigin", {"origin": hosted.url})
    choose(page, "Sun")
    page.reload()
    assert backed_up(page)["days"][0]["picture"]


# The next `failures` attempts to use the database fail, as when a phone has dropped its connection.
LOSING = """
const transaction = IDBDatabase.prototype.transaction;
IDBDatabase.prototype.transaction = function (...given) {
    if (sessionStorage.failures-- > 0) throw new DOMException("", "UnknownError");
    return transaction.apply(this, given);
};
"""


def test_a_lost_connection_is_made_again_and_never_looks_like_no_diary(hosted, visit):
    page = turned_on(visit, hosted.url, script=LOSING)
    page.evaluate("sessionStorage.failures = 2")
    choose(page, "Flare")
    page.evaluate("sessionStorage.failures = 3")
    page.reload()
    expect(page.locator("[data-trouble=unopened]")).to_be_visible()
    expect(page.get_by_text(diary.TURN_ON)).to_have_count(0)
    press(page, wording.RETRY)
    expect(chip(page, "Flare")).to_be_checked()


def test_two_tabs_each_keep_what_they_set(hosted, visit):
    page = turned_on(visit, hosted.url)
    other = page.context.new_page()
    other.add_init_script("BroadcastChannel = class { postMessage() {} }")
    other.goto(page.url)
    expect(other.locator("#entry")).to_be_visible()
    choose(page, "Flare")
    choose(other, "Sun")
    other.reload()
    choose(page, "Bumps")
    assert (skins(other), backed_up(other)["days"][0]["triggers"]) == ({"12": 2}, ["sun"])
