"""What the app and the offline page must both do."""

import re

import pytest
from playwright.sync_api import expect

import rosacea
from rosacea import Reason
from rosacea.datasets.synthetic import changes
from rosacea.selfcheck import advice, wording
from tests.browsing import scrolls_sideways
from tests.makers import in_scene, in_space, oriented, resized, saved
from tests.serving import DESKTOP, give


@pytest.fixture(params=["app", "offline"])
def url(request):
    if request.param == "app":
        return request.getfixturevalue("hosted").url
    return request.getfixturevalue("offline_page").as_uri()


def outcome(page):
    return page.locator("[data-outcome]")


def tick(page, question):
    page.locator("label", has_text=advice.QUESTIONS[question].text).click()


def steps(page):
    return page.locator("[aria-live] .step:visible")


def test_a_phone_photo_gets_its_result_in_view(url, visit, red):
    page = visit(url)
    expect(page.get_by_text(wording.UPLOAD)).to_be_in_viewport()
    expect(page.get_by_text(wording.PROMPT_CARE).first).to_be_attached()
    expect(outcome(page)).to_have_count(0)

    stored, profile = in_space(resized(red, 3000), "Display P3")
    stored, exif = oriented(stored, 6)
    content = saved(stored, "JPEG", quality=92, icc_profile=profile, exif=exif)
    give(page, content)
    expect(outcome(page)).to_have_attribute("data-outcome", "resembles_rosacea")
    expect(outcome(page)).to_be_in_viewport(ratio=0.99)

    expected = rosacea.check(content)
    shown = [float(text) for text in page.locator(".faces b[data-slot]").all_inner_texts()]
    assert shown == pytest.approx(expected.similarity, abs=0.008)
    expect(page.locator("[data-slot=region]")).to_have_count(len(expected.contributions))
    shares = [
        float(text) for text in page.locator("[data-slot=region] td:last-child").all_inner_texts()
    ]
    assert sum(shares) == pytest.approx(shown[1] - shown[0], abs=0.005)
    expect(page.locator(".hundred")).to_have_count(3)
    assert (
        page.locator(".faces img, .regions img").evaluate_all("all => all.map(i => i.naturalWidth)")
        == [192] * 4
    )
    assert not scrolls_sideways(page)

    page.get_by_role("button", name=wording.REMOVE).click()
    expect(page.get_by_text(wording.REMOVED)).to_be_visible()
    expect(outcome(page)).to_have_count(0)
    expect(page.locator(f"img[alt='{wording.THIS_FACE}'][src]")).to_have_count(0)


def test_a_refusal_gives_its_reason_and_no_reassurance(url, visit, red):
    page = visit(url)
    give(page, saved(changes.saturated(0)(red)), "grey.png")
    expect(outcome(page)).to_contain_text(wording.REASONS[Reason.NO_COLOUR][0])
    expect(outcome(page)).to_contain_text("says nothing about your skin")
    expect(page.locator(".faces")).to_have_count(0)
    give(page, b"<script>alert(1)</script>", "<b>x.jpg")
    expect(outcome(page)).to_contain_text(re.compile("JPEG"))
    expect(outcome(page)).to_have_attribute("data-outcome", "unusable")


def test_the_camera_gives_a_photo(url, visit):
    page = visit(url)
    page.get_by_text(wording.CAMERA).click()
    page.wait_for_function("() => document.querySelector('video')?.videoWidth > 0")
    page.get_by_role("button", name=re.compile("Take (the )?photo", re.I)).click()
    expect(outcome(page)).to_contain_text(wording.REASONS[Reason.NO_FACE][0])


def test_symptoms_outweigh_a_normal_photo_and_red_flags_come_first(url, visit, clear):
    page = visit(url)
    tick(page, "redness")
    expect(steps(page)).to_have_attribute("data-rule", "criteria")
    give(page, saved(clear))
    expect(outcome(page)).to_have_attribute("data-outcome", "resembles_normal")
    tick(page, "eye_pain")
    expect(steps(page)).to_have_text([re.compile("today"), re.compile("next few weeks")])


def test_an_example_is_marked_and_feeds_no_advice(url, visit):
    page = visit(url)
    page.get_by_role("button", name=wording.EXAMPLES["red"], exact=True).press("Enter")
    expect(outcome(page)).to_have_attribute("data-outcome", "resembles_rosacea")
    expect(page.get_by_text(wording.IS_EXAMPLE)).to_be_visible()
    expect(steps(page)).to_have_attribute("data-rule", "nothing")


def test_the_summary_is_one_page_with_the_photo_only_if_ticked(url, visit, red):
    def saved_summary():
        with page.expect_download() as download:
            page.get_by_role("button", name="Save it as a file").click()
        return download.value.path().read_text("utf-8-sig")

    page = visit(url)
    give(page, saved(red))
    expect(page.get_by_text(wording.WITH_PHOTO)).to_be_visible()
    tick(page, "vessels")
    expect(page.locator(".summary [data-question]:not([hidden])")).to_have_count(1)
    text = saved_summary()
    assert "<img" not in text
    assert advice.QUESTIONS["vessels"].text in text
    assert advice.QUESTIONS["bumps"].text not in text
    assert "looks more like skin with rosacea" in text

    for question in set(advice.QUESTIONS) - {"vessels"}:
        tick(page, question)
    page.get_by_text(wording.WITH_PHOTO).click()
    expect(page.locator(".summary p:not([hidden]) img")).to_have_count(1)
    assert 'src="data:image' in saved_summary()
    page.evaluate("window.print = () => {}")
    page.get_by_role("button", name="Print the summary").click()
    assert (
        len(
            re.findall(
                rb"/Type\s*/Page\b",
                page.pdf(format="Letter", margin=dict.fromkeys(("top", "bottom"), "1cm")),
            )
        )
        == 1
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(scheme, url, visit, axe, red):
    page = visit(url, DESKTOP, color_scheme=scheme)
    expect(steps(page)).to_be_visible()
    assert axe(page) == []
    give(page, saved(red))
    tick(page, "eye_pain")
    expect(steps(page)).to_have_attribute("data-rule", "eye_pain")
    expect(page.locator(".hundred")).to_have_count(3)
    page.get_by_text("See the summary").click()
    assert axe(page) == []


@pytest.mark.parametrize(
    ("path", "text"), [("about_rosacea", "Triggers"), ("how_it_works", "Five steps")]
)
def test_the_articles_fit_a_phone(path, text, hosted, visit, axe):
    page = visit(f"{hosted.url}/{path}")
    expect(page.get_by_role("heading", name=text)).to_be_visible()
    assert not scrolls_sideways(page)
    assert axe(page, "[data-testid=stMarkdownContainer]") == []


def test_a_small_face_in_a_large_photo_is_judged_with_its_third_similarity(url, visit, red):
    page, content = visit(url), saved(in_scene(red, 115, (4000, 3000))[0], "JPEG", quality=95)
    give(page, content)
    expect(outcome(page)).to_have_attribute("data-outcome", "resembles_rosacea")
    shown = page.locator(".faces b[data-slot], [data-slot=further]").all_inner_texts()
    assert list(map(float, shown)) == pytest.approx(
        list(rosacea.check(content).similarities.values()), abs=0.015
    )
