import pytest
from playwright.sync_api import expect

from rosacea.core.paths import EXAMPLES
from rosacea.selfcheck import questions, wording
from tests.browsing import scrolls_sideways, small_targets
from tests.selfcheck.using import RED, box, check, expect_outcome, press, show, tick
from tests.serving import DESKTOP, PHONE

VIEWS = (
    *("result", *questions.TITLES, "next", "summary"),
    *("about_rosacea", "how_it_works", "model_card", "check"),
)


def fill(page, red):
    check(page, red, RED)
    page.locator(".numbers summary").click()
    tick(page, "eye_pain", "redness", "tried_steroid")


@pytest.mark.parametrize(("scheme", "size"), [("light", PHONE), ("dark", DESKTOP)])
def test_axe_finds_nothing_serious_and_every_target_is_large(scheme, size, hosted, visit, axe, red):
    page = visit(hosted.url, size, color_scheme=scheme)
    expect(page.get_by_text(wording.UPLOAD)).to_be_visible()
    assert axe(page, "html") == []
    fill(page, red)
    for view in VIEWS:
        show(page, view)
        assert axe(page, "html") + small_targets(page) == [], view
    press(page, wording.CAMERA)
    expect(page.locator("[data-hint]")).to_be_visible()
    assert axe(page, "html") == []


@pytest.mark.parametrize(("text", "locale"), [("100%", "en"), ("200%", "de")])
def test_nothing_scrolls_sideways_at_320_pixels(text, locale, hosted, visit, red):
    page = visit(hosted.url, {"width": 320, "height": 568}, locale=locale)
    page.add_style_tag(content=f"html {{ font-size: {text} !important }}")
    assert not scrolls_sideways(page)
    fill(page, red)
    for view in VIEWS:
        show(page, view)
        assert not scrolls_sideways(page), view
    assert "| --- |" not in page.locator("[data-view=model_card]").text_content()
    page.locator("[data-action=camera]").click()
    expect(page.locator("[data-action=shoot]")).to_be_in_viewport(ratio=1)


def test_it_works_by_keyboard_and_focus_is_never_lost_or_covered(url, visit):
    def tab_to(target):
        uncovered = """() => {
            const { x, y, width, height } = document.activeElement.getBoundingClientRect();
            const top = document.elementFromPoint(x + width / 2, y + height / 2);
            return document.activeElement.contains(top);
        }"""
        for _ in range(40):
            page.keyboard.press("Tab")
            assert page.evaluate(uncovered)
            if target.evaluate("target => target === document.activeElement"):
                return
        pytest.fail("Tab does not reach it")

    def go_on(view):
        tab_to(page.locator(".main:visible"))
        page.keyboard.press("Enter")
        expect(page.locator(f"[data-view={view}]")).to_be_focused()

    page = visit(url)
    with page.expect_file_chooser() as picker:
        tab_to(page.locator("#photo"))
        page.keyboard.press("Space")
    picker.value.set_files(EXAMPLES / "red.jpg")
    expect_outcome(page, RED)
    expect(page.locator("#result")).to_be_focused()
    go_on("urgent")
    tab_to(box(page, "eye_pain"))
    page.keyboard.press("Space")
    for view in ("signs", "history", "tried", "next"):
        go_on(view)
    expect(page.locator("[data-rule]").first).to_have_attribute("data-rule", "eye_pain")
    tab_to(page.get_by_role("button", name=wording.REMOVE_ALL))
    page.keyboard.press("Enter")
    expect(page.locator("[data-view=check]")).to_be_focused()
    page.get_by_role("link", name="Learn").press("Enter")
    expect(page.locator("[data-view~=learn]")).to_be_focused()
    expect(page).to_have_title("About rosacea")
