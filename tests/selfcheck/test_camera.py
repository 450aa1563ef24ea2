import numpy as np
from playwright.sync_api import expect

from rosacea import Reason
from rosacea.core.paths import EXAMPLES
from rosacea.photos import decoding
from rosacea.selfcheck import wording
from tests.selfcheck.using import (
    FAKE,
    RED,
    allow,
    check,
    expect_outcome,
    follow,
    outcome,
    portrait,
    press,
)


def test_it_fills_the_screen_and_a_double_tap_opens_one_stream_which_closes(url, visit, red):
    page = visit(url, script=FAKE)
    page.get_by_role("button", name=wording.CAMERA).dblclick()
    allow(page, portrait(red))
    shutter = page.get_by_role("button", name=wording.SHOOT)
    expect(shutter).to_be_in_viewport(ratio=1)
    expect(page.locator(".outline")).to_be_in_viewport(ratio=1)
    assert page.locator("video").bounding_box() == {"x": 0, "y": 0, "width": 390, "height": 720}
    shutter.dblclick()
    expect_outcome(page, RED)
    assert page.evaluate("[streams.length, live()]") == [1, 0]


def test_nobody_outside_the_preview_is_in_the_photo(hosted, visit, red, clear):
    page = visit(hosted.url, script=FAKE)
    press(page, wording.CAMERA)
    allow(page, portrait(np.hstack([clear, red, clear])))
    press(page, wording.SHOOT)
    expect_outcome(page, RED)
    size = page.locator(".thumbnail").first.evaluate(
        "image => [image.naturalWidth, image.naturalHeight]"
    )
    assert size == [round(len(portrait(red)) * 390 / 720), len(portrait(red))]


def test_one_tap_retakes_after_a_refusal(url, visit):
    page = visit(url)
    press(page, wording.CAMERA)
    press(page, wording.SHOOT)
    expect(outcome(page)).to_contain_text(wording.REASONS[Reason.NO_FACE][0])
    expect(page.get_by_role("button", name=wording.RETAKE)).to_be_in_viewport(ratio=1)
    press(page, wording.RETAKE)
    expect(page.get_by_role("button", name=wording.SHOOT)).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name=wording.RETAKE)).to_be_focused()
    assert page.locator("video").evaluate("video => video.srcObject") is None


def test_a_slow_or_refused_camera_costs_nothing(url, visit, red):
    page = visit(url, script=FAKE)
    check(page, red, RED)
    follow(page, wording.NEW_PHOTO)
    press(page, wording.CAMERA)
    expect(page.get_by_text(wording.CAMERA_STARTING)).to_be_visible()
    press(page, wording.CLOSE)
    allow(page, red)
    assert page.evaluate("[streams.length, live()]") == [1, 0]

    press(page, wording.CAMERA)
    page.evaluate("waiting.pop().refuse(new DOMException('', 'NotAllowedError'))")
    expect(page.get_by_text(wording.NO_CAMERA)).to_be_visible()
    with page.expect_file_chooser():
        press(page, wording.CHOOSE_INSTEAD)
    page.get_by_role("link", name=wording.TO_RESULT).click()
    expect_outcome(page, RED)


def test_the_hints_follow_the_light_and_not_the_skin(url, visit, clear):
    page, across = visit(url, script=FAKE), np.linspace(-1, 1, len(clear))[:, None]
    face = np.hypot(across, across[:, None]) < 0.62
    lights = [
        ("fine", clear),
        ("fine", decoding.decode(EXAMPLES / "red-dark.jpg")),
        ("dark", clear * 0.25),
        ("bright", np.minimum(clear * 1.8, 255)),
        ("backlit", np.where(face, clear * 0.3, 255)),
        ("one_side", clear * np.where(across < 0, 0.4, 1)),
    ]
    for name, pixels in lights:
        press(page, wording.CAMERA)
        allow(page, portrait(pixels.astype(np.uint8)))
        expect(page.locator("[data-hint]")).to_have_attribute("data-hint", name)
        press(page, wording.CLOSE)
