"""The result, the questions and the advice, in the app and in an export."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import rosacea
from rosacea import Reason
from rosacea.datasets.synthetic import changes, paint
from rosacea.photos import encoding, opening
from rosacea.selfcheck import advice, diary, questions, wording
from tests.browsing import in_a_file_too
from tests.makers import in_scene, in_space, oriented, resized, saved
from tests.selfcheck.using import (
    CLEAR,
    RED,
    box,
    check,
    deadline,
    expect_outcome,
    follow,
    numbers,
    outcome,
    press,
    rules,
    show,
    similarities,
    summary,
    tick,
)
from tests.serving import give


def closest(page):
    return page.locator("[data-class]").filter(has_text=wording.CLOSEST)


def with_spots(face, strength):
    landmarks = rosacea.check(face).face.landmarks
    return paint.redden(face, paint.onto(strength * paint.acne_pattern(0), landmarks, face.shape))


def test_a_phone_photo_gets_the_command_lines_numbers(judging, red):
    page = judging
    expect(page.get_by_text(wording.UPLOAD)).to_be_in_viewport(ratio=1)
    expect(outcome(page)).to_have_count(0)
    stored, profile = in_space(resized(red, 3000), "Display P3")
    stored, exif = oriented(stored, 6)
    content = saved(stored, "JPEG", quality=92, icc_profile=profile, exif=exif)
    give(page, content)
    expect_outcome(page, RED)
    expect(deadline(page)).to_have_text(advice.SOON)
    expect(deadline(page)).to_have_attribute("data-rule", "photo")
    expect(closest(page)).to_have_attribute("data-class", "rosacea")
    widths = page.locator("#result img").evaluate_all("all => all.map(i => i.naturalWidth)")
    assert widths == [192] * 5

    expected = rosacea.check(content)
    bars = page.locator(".meter").evaluate_all(
        "all => all.map(m => m.firstChild.offsetWidth / m.offsetWidth)"
    )
    assert bars == pytest.approx(
        [0.5 + each / 0.6 for each in expected.similarities.values()], abs=0.03
    )
    expect(page.locator(".chart")).to_be_hidden()
    page.get_by_text(wording.NUMBERS).click()
    expect(page.locator(".chart .marker")).to_be_visible()
    expect(page.locator(".hundred:visible")).to_have_count(3)
    assert similarities(page) == pytest.approx(list(expected.similarities.values()), abs=0.012)
    assert numbers(page, ".region td:last-child") == pytest.approx(
        list(expected.contributions.values())[:6], abs=0.012
    )
    follow(page, wording.STEPS["next"])
    shown = encoding.from_base64(page.locator("#next-step img").get_attribute("src").split(",")[1])
    assert abs(resized(shown, 64).astype(int) - resized(red, 64)).mean() < 4


@pytest.mark.parametrize("locale", ["en", "de", "es"])
def test_every_result_fits_one_phone_screen(locale, hosted, visit, red, clear, evenly_red):
    page = visit(hosted.url, locale=locale)
    for face, expected in (
        (red, RED),
        (with_spots(clear, 0.6), "unclear"),
        (clear, CLEAR),
        (evenly_red, "unclear"),
    ):
        check(page, face, expected)
        assert page.evaluate("document.documentElement.scrollHeight") == 720
        expect(page.locator(".main:visible")).to_have_count(1)
        expect(page.locator("[data-action=remove]:visible")).to_be_in_viewport(ratio=1)


def test_three_steps_with_one_main_button_each(url, visit, red):
    page = visit(url)
    check(page, red, RED)
    for title in questions.TITLES.values():
        page.locator(".main:visible").dblclick()
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        expect(page.locator("[aria-current=step]")).to_have_text(wording.STEPS["questions"])
    follow(page, questions.BACK)
    expect(page.get_by_role("heading", level=1)).to_have_text(questions.TITLES["history"])
    follow(page, questions.SKIP)
    expect(page.locator("#self-check :checked")).to_have_count(0)
    expect(page.get_by_role("heading", level=1)).to_have_text(advice.SOON)
    expect(page.locator(".main:visible")).to_have_text(wording.SUMMARY)
    assert "rosacea" not in page.title()
    press(page, diary.START_WITH_PHOTO)
    expect(page.locator("#diary-view img").first).to_have_js_property("naturalWidth", len(red))


def test_answers_alone_give_advice(url, visit):
    page = visit(url)
    follow(page, wording.SKIP_PHOTO)
    follow(page, questions.NONE)
    follow(page, questions.NONE)
    page.get_by_label("More than a year").check()
    page.get_by_label("Most days").check()
    follow(page, questions.NEXT)
    box(page, "tried_steroid").check()
    expect(page.locator("[data-rule=steroid]")).to_be_in_viewport(ratio=1)
    follow(page, questions.FINISH)
    expect(deadline(page)).to_have_text(advice.SOON)
    assert rules(page) == ["steroid", "lasting", "constant"]


def test_a_refusal_gives_its_reason_and_no_reassurance(judging, red):
    page = judging
    check(page, changes.saturated(0)(red), "unusable")
    expect(outcome(page)).to_contain_text(wording.REASONS[Reason.NO_COLOUR][0])
    expect(outcome(page)).to_contain_text("says nothing about your skin")
    expect(page.locator(".alike, .deadline:visible")).to_have_count(0)
    tick(page, "eye_red")
    give(page, b"<script>alert(1)</script>", "<b>x.jpg")
    expect(outcome(page)).to_contain_text("JPEG")
    expect(page.locator("#result img")).to_have_count(0)
    expect(deadline(page)).to_have_text(advice.TODAY)


def test_an_oversize_file_takes_the_old_results_place_with_a_sentence(judging, red, tmp_path):
    with (large := tmp_path / "large.jpg").open("wb") as stream:
        stream.truncate(opening.MAX_BYTES + 1)
    page = judging
    check(page, red, RED)
    page.set_input_files("#photo", large)
    expect(outcome(page)).to_contain_text("The file is over 80 MB.")
    expect(page.locator(".alike")).to_have_count(0)


def test_even_redness_tells_one_story(judging, evenly_red):
    page = judging
    check(page, evenly_red, "unclear")
    why = wording.REASONS[Reason.EVEN_REDNESS][0]
    expect(outcome(page)).to_contain_text(why)
    expect(outcome(page)).not_to_contain_text("falls between")
    expect(page.locator(".meter, .marker")).to_have_count(0)
    assert why in summary(page)


def test_a_face_nearest_to_another_rash_is_told_so_and_who_can_help(judging, clear):
    page = judging
    check(page, with_spots(clear, 0.6), "unclear")
    expect(outcome(page).locator("h1")).to_have_text(wording.RASH)
    expect(closest(page)).to_contain_text(wording.ILLUSTRATION)
    expect(deadline(page)).to_have_text(advice.ASK)
    assert wording.SHEET["rash"] in summary(page)

    def cleared_but_nearest(face):
        result = rosacea.check(face)
        normal, _, rash = result.similarities.values()
        return str(result.outcome) == CLEAR and rash > normal + 0.01

    faint = (with_spots(clear, strength) for strength in np.arange(0.1, 0.6, 0.02))
    check(page, next(filter(cleared_but_nearest, faint)), CLEAR)
    expect(outcome(page).get_by_text(wording.ALSO_RASH)).to_be_in_viewport(ratio=1)
    expect(deadline(page)).to_have_text(advice.ASK)


def test_symptoms_outweigh_a_normal_photo_and_only_the_earliest_deadline_shows(url, visit, clear):
    page = visit(url)
    tick(page, "redness")
    expect(deadline(page)).to_have_text(advice.SOON)
    expect(deadline(page)).to_be_in_viewport(ratio=1)
    check(page, clear, CLEAR)
    assert rules(page) == ["criteria"]
    tick(page, "eyes", "joints", "eye_pain")
    assert rules(page) == ["eye_pain", "joints", "criteria", "eyes"]
    expect(deadline(page)).to_have_text(advice.TODAY)
    assert not re.search("few weeks|this week|sunscreen", page.inner_text("main"))


@pytest.mark.parametrize("name", questions.URGENT)
def test_urgent_advice_comes_into_view_at_its_box(name, hosted, visit):
    page = visit(hosted.url, {"width": 360, "height": 560})
    tick(page, name)
    advised = page.locator(f"[data-rule={name}]")
    expect(advised).to_be_in_viewport(ratio=1)
    advised.click(position={"x": 20, "y": advised.bounding_box()["height"] - 5}, trial=True)
    expect(box(page, name)).to_be_in_viewport()
    expect(box(page, name)).to_be_focused()


def test_an_example_is_marked_and_feeds_no_advice(judging):
    page = judging
    press(page, wording.TRY_EXAMPLE)
    expect_outcome(page, RED)
    expect(page.get_by_text(wording.IS_EXAMPLE)).to_be_in_viewport()
    press(page, wording.EXAMPLES["clear"])
    expect_outcome(page, CLEAR)
    assert rules(page) == ["nothing"]


def test_an_example_that_arrives_late_moves_nothing(hosted, visit):
    page, held = visit(hosted.url), []
    page.route("**/api/check*", lambda route: held.append(route))
    with page.expect_request("**/api/check*"):
        press(page, wording.TRY_EXAMPLE)
    show(page, "tried")
    page.get_by_label(questions.TRIED_OTHER).fill("honey")
    place = page.evaluate("scrollY")
    with page.expect_event("requestfinished"):
        held[0].continue_()
    expect(page.get_by_label(questions.TRIED_OTHER)).to_be_focused()
    assert page.evaluate("[location.hash, scrollY]") == ["#tried", place]


def test_a_small_face_in_a_large_photo_is_judged(judging, red):
    page = judging
    content = saved(in_scene(red, 115, (4000, 3000))[0], "BMP")
    give(page, content)
    expect_outcome(page, RED)
    expected = list(rosacea.check(content).similarities.values())
    assert similarities(page) == pytest.approx(expected, abs=0.015)


@in_a_file_too
def test_learn_shows_each_sign_on_three_tones_of_skin(url, visit):
    page = visit(f"{url}#learn")
    tiles = page.locator(".gallery .sign")
    expect(tiles.first).to_have_css("background-image", re.compile("blob:"))
    places = tiles.evaluate_all("all => all.map(e => getComputedStyle(e).backgroundPosition)")
    assert places == [f"{x}% {y}%" for x in range(0, 101, 20) for y in (0, 50, 100)]
    expect(page.locator(".gallery").get_by_text(wording.ILLUSTRATIONS)).to_have_count(6)
    page.get_by_text("Where can I find support?").click()
    expect(page.get_by_role("link", name="Changing Faces")).to_be_visible()
