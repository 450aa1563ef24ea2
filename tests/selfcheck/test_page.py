"""The result and the advice, in the app and in an export."""

import re

import pytest
from playwright.sync_api import expect

import rosacea
from rosacea import Reason
from rosacea.datasets.synthetic import changes, paint
from rosacea.photos import encoding, opening
from rosacea.selfcheck import wording
from tests.makers import in_scene, in_space, oriented, resized, saved
from tests.selfcheck.using import (
    CLEAR,
    RED,
    box,
    check,
    downloaded,
    expect_outcome,
    numbers,
    outcome,
    rules,
    similarities,
)
from tests.serving import give


def test_a_phone_photo_gets_its_answer_and_next_step_on_the_first_screen(url, visit, red):
    page = visit(url)
    expect(page.get_by_text(wording.UPLOAD)).to_be_in_viewport(ratio=1)
    expect(outcome(page)).to_have_count(0)
    stored, profile = in_space(resized(red, 3000), "Display P3")
    stored, exif = oriented(stored, 6)
    content = saved(stored, "JPEG", quality=92, icc_profile=profile, exif=exif)
    page.mouse.wheel(0, 2000)
    give(page, content)
    expect_outcome(page, RED)
    expect(outcome(page)).to_be_in_viewport(ratio=1)
    expect(outcome(page).locator(".deadline")).to_have_text("See a doctor in the next few weeks")
    shown = encoding.from_base64(outcome(page).locator("img").get_attribute("src").split(",")[1])
    assert abs(resized(shown, 64).astype(int) - resized(red, 64)).mean() < 4
    expect(page.locator("#check .faces b")).to_have_text(
        ["Less like this", "Clearly more like this", "Less like this"]
    )
    expect(page.get_by_text(wording.NOT_SEVERITY, exact=True)).to_be_visible()

    expect(page.locator(".chart")).to_be_hidden()
    page.get_by_text(wording.NUMBERS).click()
    expect(page.locator(".chart .marker")).to_be_visible()
    expect(page.locator(".hundred:visible")).to_have_count(3)
    expected = rosacea.check(content)
    assert similarities(page) == pytest.approx(list(expected.similarities.values()), abs=0.008)
    assert numbers(page, ".region td:last-child") == pytest.approx(
        list(expected.contributions.values())[:6], abs=0.008
    )
    widths = page.locator("#check .faces img, .regions img").evaluate_all(
        "all => all.map(i => i.naturalWidth)"
    )
    assert widths == [192] * 5


def test_a_faint_result_is_only_a_little_more_like(url, visit, clear):
    page, landmarks = visit(url), rosacea.check(clear).face.landmarks
    faces = (paint.with_rosacea(clear, landmarks, n / 20, 0) for n in range(4, 20))
    check(page, next(face for face in faces if rosacea.check(face).score > 0.09), RED)
    expect(page.locator("#check .faces b").nth(1)).to_have_text("A little more like this")


def test_a_refusal_gives_its_reason_and_no_reassurance(url, visit, red):
    page = visit(url)
    check(page, changes.saturated(0)(red), "unusable")
    expect(outcome(page)).to_contain_text(wording.REASONS[Reason.NO_COLOUR][0])
    expect(outcome(page)).to_contain_text("says nothing about your skin")
    expect(page.locator("#check .faces")).to_have_count(0)
    give(page, b"<script>alert(1)</script>", "<b>x.jpg")
    expect(outcome(page)).to_contain_text("JPEG")
    expect(outcome(page).locator("img")).to_have_count(0)


def test_an_oversize_file_takes_the_old_results_place_with_a_sentence(url, visit, red, tmp_path):
    with (large := tmp_path / "large.jpg").open("wb") as stream:
        stream.truncate(opening.MAX_BYTES + 1)
    page = visit(url)
    check(page, red, RED)
    page.set_input_files("#photo", large)
    expect(outcome(page)).to_contain_text("The file is over 80 MB.")
    expect(page.locator("#check .faces")).to_have_count(0)


def test_even_redness_tells_one_story(url, visit, evenly_red):
    page = visit(url)
    check(page, evenly_red, "unclear")
    why = wording.REASONS[Reason.EVEN_REDNESS][0]
    expect(outcome(page)).to_contain_text(why)
    expect(outcome(page)).not_to_contain_text("between the two")
    expect(page.locator("#check .faces b")).to_have_text(["We cannot tell"] * 2)
    expect(page.locator(".marker")).to_have_count(0)
    assert why in downloaded(page, wording.SAVE)


def test_another_rash_tells_one_story(url, visit, clear):
    landmarks = rosacea.check(clear).face.landmarks
    page = visit(url)
    check(
        page,
        paint.redden(clear, paint.onto(0.6 * paint.acne_pattern(0), landmarks, clear.shape)),
        "unclear",
    )
    why = wording.REASONS[Reason.LOOKALIKE][0]
    expect(outcome(page)).to_contain_text(why)
    expect(outcome(page)).not_to_contain_text("between the two")
    expect(page.locator("#check .faces b")).to_have_text(
        ["Less like this", "Less like this", "Clearly more like this"]
    )
    expect(page.locator("#check .further")).to_contain_text(wording.ILLUSTRATION)
    expect(page.locator(".scale")).to_have_count(0)
    assert why in downloaded(page, wording.SAVE)


def test_symptoms_outweigh_a_normal_photo_and_only_the_earliest_deadline_shows(url, visit, clear):
    page = visit(url)
    box(page, "redness").check()
    check(page, clear, CLEAR)
    assert rules(page) == ["criteria"]
    box(page, "eyes").check()
    box(page, "joints").check()
    box(page, "eye_pain").check()
    assert rules(page) == ["eye_pain", "joints", "criteria", "eyes"]
    assert set(page.locator(".deadline").all_text_contents()) == {"Get medical care today"}
    assert not re.search("few weeks|this week", page.inner_text("#check"))


def test_urgent_advice_comes_into_view_at_its_box(url, visit, red):
    page = visit(url)
    check(page, red, RED)
    box(page, "eye_pain").evaluate("box => box.scrollIntoView({block: 'end'})")
    box(page, "eye_pain").check()
    expect(page.locator(".question [data-rule=eye_pain]")).to_be_in_viewport(ratio=0.98)
    expect(box(page, "eye_pain")).to_be_in_viewport()
    expect(box(page, "eye_pain")).to_be_focused()


def test_being_bothered_a_lot_is_reason_to_go(url, visit, clear):
    page = visit(url)
    check(page, clear, CLEAR)
    page.get_by_label("How much does it bother you?").select_option("A lot")
    assert rules(page) == ["bothered"]


def test_an_example_is_marked_and_feeds_no_advice(url, visit):
    page = visit(url)
    page.get_by_role("button", name=wording.EXAMPLES["red"], exact=True).press("Enter")
    expect(page.locator("[data-outcome]")).to_have_attribute("data-outcome", RED)
    expect(page.get_by_text(wording.IS_EXAMPLE)).to_be_in_viewport()
    assert rules(page) == ["nothing"]


def test_a_small_face_in_a_large_photo_is_judged(url, visit, red):
    page, content = visit(url), saved(in_scene(red, 115, (4000, 3000))[0], "JPEG", quality=95)
    give(page, content)
    expect_outcome(page, RED)
    expected = list(rosacea.check(content).similarities.values())
    assert similarities(page) == pytest.approx(expected, abs=0.015)
