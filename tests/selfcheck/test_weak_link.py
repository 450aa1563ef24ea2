"""The app is sent little, and still gives the command line's answer."""

import pytest
from playwright.sync_api import expect

import rosacea
from rosacea.photos import decoding
from rosacea.selfcheck import wording
from tests.makers import grainy, in_scene, resized, saved
from tests.selfcheck.using import RED, expect_outcome, press, similarities
from tests.serving import give

# It notes the size of each upload, and drops the one whose number is `cut`.
WATCH = """
window.sizes = [];
const send = XMLHttpRequest.prototype.send;
XMLHttpRequest.prototype.send = function (body) {
    if (sizes.push(body.size) === window.cut) queueMicrotask(() => this.onloadend());
    else send.call(this, body);
};
"""


@pytest.mark.parametrize(
    ("face", "size"), [(1500, (3000, 4000)), (130, (4000, 3000)), (130, (1900, 1400))]
)
def test_a_grainy_photo_takes_400_kb_at_most(face, size, hosted, visit, red):
    content = saved(grainy(in_scene(red, face, size)[0], 5), "JPEG", quality=95)
    page, expected = visit(hosted.url, script=WATCH), rosacea.check(content)
    give(page, content)
    expect_outcome(page, str(expected.outcome))
    assert sum(page.evaluate("sizes")) <= 400_000 < len(content)
    assert similarities(page) == pytest.approx(list(expected.similarities.values()), abs=0.02)


def test_after_a_lost_link_only_the_rest_is_sent(hosted, visit, red):
    page = visit(hosted.url, script=f"{WATCH} window.cut = 2")
    give(page, saved(in_scene(red, 130, (4000, 3000))[0], "BMP"))
    expect_outcome(page, RED)
    whole, lost, face = page.evaluate("sizes")
    assert whole != lost == face


def test_a_reload_while_sending_what_the_browser_cannot_read_gets_a_button(hosted, visit, red):
    page = visit(hosted.url)
    page.route("**/api/check*", lambda route: None)
    give(page, saved(resized(red, 200), "HEIF"), "photo.heic")
    expect(page.locator("[data-status=sending]")).to_be_visible()
    page.reload()
    with page.expect_file_chooser():
        press(page, wording.CHOOSE_AGAIN)


def test_photos_of_a_phones_size_get_the_command_lines_outcome(hosted, visit, data):
    files = [
        *data.glob("dev/rosacea-more/*"),
        *data.glob("dev/selfies/*front*"),
        *data.glob("dev/unfit/*"),
    ]
    page, same = visit(hosted.url), []
    for file in files[::2]:
        pixels = decoding.decode(file)
        large = resized(pixels, 2400, 2400 * len(pixels) // pixels.shape[1])
        give(page, content := saved(grainy(large, 3), "JPEG", quality=92))
        shown = page.locator("[data-outcome]").get_attribute("data-outcome")
        same.append(shown == str(rosacea.check(content).outcome))
    print(f"{sum(same)} of {len(same)} outcomes are the same")
    assert len(same) >= 35
    assert same.count(False) <= 1
