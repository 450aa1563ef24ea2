"""The exported site, and what a host can make their own."""

import io
import json
import re

import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect

from rosacea import RosaceaError
from rosacea.core.paths import EXAMPLES, ROOT
from rosacea.selfcheck import branding, colours, diary, logos, wording
from tests.browsing import stand_in_runtime
from tests.hosting import static_host
from tests.makers import noise, saved, write_files
from tests.selfcheck.noting import choose
from tests.selfcheck.using import (
    RED,
    check,
    expect_outcome,
    follow,
    is_kept_offline,
    press,
    show,
    summary,
    tick,
)

HOSTILE = "</style><img src=x>{{ 1 }} & Co"


def documented(language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs/site.md").read_text("utf-8"), re.S)[
        1
    ]


def every_setting():
    return re.sub(r"(?m)^#(?=\S)", "", (ROOT / "site.toml").read_text("utf-8"))


def config(folder, text, encoding="utf-8"):
    write_files(folder, {"logo.png": saved(noise(0)), "host.toml": text.encode(encoding)})
    return folder / "host.toml"


@pytest.fixture
def quick_exports():
    with stand_in_runtime():
        yield


@pytest.mark.usefixtures("quick_exports")
def test_it_installs_opens_offline_and_updates_without_touching_the_diary(
    command, visit, tmp_path, red
):
    site = write_files(tmp_path / "www/deep/path", {"CNAME": b"mine"})
    assert command("export", f"{site}/")[0] == 0
    with static_host(tmp_path / "www") as address:
        page = visit(f"{address}/deep/path/#diary")
        press(page, diary.TURN_ON)
        choose(page, "Flare")
        is_kept_offline(page)
        manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
        assert (manifest["errors"], json.loads(manifest["data"])["display"]) == ([], "standalone")

        old_parts = set(site.glob("*model*"))
        model, host = (
            ROOT / "tests/fixtures/format-3-screening.onnx",
            config(tmp_path, 'name = "New"'),
        )
        assert command("export", site, "--config", host, "--model", model)[0] == 0
        assert not old_parts & set(site.iterdir())
        page.reload()
        expect(page.locator(".brand")).to_have_text("New", timeout=60_000)
        is_kept_offline(page)
        assert all(each.startswith((address, "data:", "blob:")) for each in page.requests)

    page.goto("about:blank")
    page.goto(f"{address}/deep/path/index.html?lang=en#diary")
    expect(page.get_by_label("Flare", exact=True)).to_be_checked()
    follow(page, "Learn")
    expect(page.locator(".gallery .sign").first).to_have_css(
        "background-image", re.compile("blob:")
    )
    check(page, red, RED)
    assert len(page.evaluate("caches.keys()")) == 1
    assert (site / "CNAME").read_bytes() == b"mine"


def test_someone_elses_page_is_not_written_over(command, tmp_path):
    write_files(tmp_path, {"index.html": b"mine"})
    code, _, errors = command("export", tmp_path)
    assert (code, "is not from an exported site" in errors) == (2, True)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"mine"]


@pytest.mark.usefixtures("quick_exports")
def test_the_documented_config_shows_as_text(command, visit, axe, tmp_path):
    host = config(tmp_path, every_setting().replace("Skin Friends", HOSTILE))
    assert command("export", tmp_path / "a.html", "--config", host)[0] == 0
    page = visit((tmp_path / "a.html").as_uri())
    expect(page.locator(".brand")).to_have_text(HOSTILE)
    expect(page.locator(".main").first).to_have_css("background-color", "rgb(91, 42, 134)")
    expect(page.locator(".main").first).to_have_css("border-radius", "7px")
    expect(page.locator("body")).to_have_css("font-family", re.compile("^Georgia, "))
    expect(page.locator("body")).to_have_css("font-size", "17.6px")
    expect(page.get_by_role("link", name="Our helpline")).to_have_attribute(
        "href", "https://example.org/help"
    )
    show(page, "next")
    expect(page.locator("#next-step .local")).to_contain_text("Start with your family doctor.")
    tick(page, "eye_pain")
    expect(page.locator(".question a")).to_have_attribute("href", "tel:111")
    sheet = BeautifulSoup(summary(page), "html.parser").body.text
    assert all(each in sheet for each in (HOSTILE, "Urgent care: 111", "Not a diagnosis"))
    show(page, "next")
    page.emulate_media(color_scheme="dark")
    assert axe(page, "html") == []
    press(page, wording.REMOVE_ANSWERS)
    show(page, "next")
    page.locator("#language").select_option("Deutsch")
    expect(page.locator("#next-step .local")).to_contain_text("Hausarztpraxis")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_a_config_reads_the_same_as_any_editor_saves_it(encoding, tmp_path):
    found = branding.load(
        config(tmp_path, 'name = "Hautnähe"\r\nurgent_number = 116117\r\n', encoding)
    )
    assert (found.name["es"], found.dialled) == ("Hautnähe", "116117")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[colours]\naccent = "yellow"', r"the accent \(#ffff00\) would be hard to read"),
        ('[colours]\nbackground = "#808080"', "hard to read"),
        ('[colours.dark]\ntext = "#333"', "colours.dark, the text"),
        ('[colours]\ntext = "#00000000"', "a solid colour"),
        ('[colours]\naccent = "red; display: none"', "a solid colour"),
        ('[design]\nfont = "a</style>"', "the name of one font"),
        ("[design]\ntext_size = 0.5", "from 1 to 1.3"),
        ('[design]\ncorners = "1"', "must be a number"),
        ("cautions = false", "no setting cautions"),
        ('[colours]\nname = "a"', "Move it above"),
        ('[[links]]\ntext = "a"\nurl = "javascript:alert(1)"', "starts with https://"),
        ('urgent_number = "none needed"', "a phone number"),
        ('care_advice = { xx = "a" }', "no setting xx"),
        ('logo = "host.toml"', "not an image"),
        ("[design]\ntext_size = 1,1", "line 2: text_size = 1,1  Write a number with a point"),
        ('[design]\nurl = "a"', r"starts with the line \[\[links"),
        ('logo = "Logo.PNG"', "Did you mean logo.png"),
        ('language = "fr"', "one of en, de, es"),
        ('address = "example.org"', "such as https://"),
        ("name = “a”", "not valid TOML.*line 1"),
        (f'name = "{"a" * 81}"', "The limit is 80"),
    ],
)
def test_a_bad_config_names_its_cause(text, message, tmp_path):
    with pytest.raises(RosaceaError, match=message):
        branding.load(config(tmp_path, text))


SVG = '<svg {}><path d="M0 0h9v9" {}/></svg>'
XMLNS = 'xmlns="http://www.w3.org/2000/svg"'


def test_a_white_logo_gets_a_backdrop_and_one_that_cannot_show_is_refused(tmp_path):
    def read(name, content):
        return logos.read(write_files(tmp_path, {name: content}) / name)

    white = Image.new("RGBA", (60, 60), (255, 255, 255, 0))
    white.paste("white", (20, 20, 40, 40))
    icon = Image.open(io.BytesIO(logos.icon(read("a.png", saved(white)), "#000000", 192)))
    assert [icon.getpixel(at) for at in ((96, 96), (20, 20))] == [(255,) * 3, (102,) * 3]
    for paint, backdrop in (('style="fill: #FFF"', logos.GREY), ('fill="navy"', logos.WHITE)):
        assert read("a.svg", SVG.format(XMLNS, paint).encode()).backdrop == backdrop
    with pytest.raises(RosaceaError, match="Add xmlns="):
        read("a.svg", SVG.format("", "").encode())
    with pytest.raises(RosaceaError, match="is blank"):
        read("a.png", saved(white.convert("RGB")))


@pytest.mark.parametrize("colour", ["yellow", "hotpink", "#4090e0"])
def test_the_shade_that_a_refusal_suggests_is_taken_and_no_darker_than_it_must_be(colour):
    with pytest.raises(RosaceaError) as error:
        colours.palettes({"accent": colour}, {})
    light, _ = colours.palettes({"accent": str(error.value)[-8:-1]}, {})
    assert colours.contrast(light["accent"], light["panel"]) < 4.8


def test_contrast_is_wcags_and_a_dark_background_brings_light_text():
    assert colours.contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.005)
    assert colours.palettes({"background": "black"}, {})[0]["urgent"] == colours.DARK["urgent"]
    assert branding.Branding(urgent_number="+44 (0)20 7946-0000").dialled == "+442079460000"


def test_the_snippet_gives_the_page_its_height_and_the_camera_the_screen(hosted, visit, tmp_path):
    snippet = re.sub('src=".*?"', f'src="{hosted.url}"', documented("html"))
    (tmp_path / "index.html").write_text(f"<!doctype html><p style='height: 300px'></p>{snippet}")
    with static_host(tmp_path) as address:
        page = visit(address.replace("127.0.0.1", "localhost"))
        inside = page.frame_locator("iframe")
        inside.locator("#photo").set_input_files(EXAMPLES / "red.jpg")
        expect_outcome(inside, RED)
        height = inside.locator("body").evaluate(
            "body => Math.ceil(body.getBoundingClientRect().height)"
        )
        expect(page.locator("iframe")).to_have_css("height", f"{height}px")
        assert height > 600
        follow(inside, wording.NEW_PHOTO)
        press(inside, wording.CAMERA)
        expect(inside.get_by_role("button", name=wording.SHOOT)).to_be_visible()
        expect(page.locator("iframe")).to_have_css("height", "720px")
        expect(page.locator("iframe")).to_be_in_viewport(ratio=0.99)
        press(inside, wording.CLOSE)
        inside.get_by_role("link", name=wording.TO_RESULT).click()
        expect(page.locator("iframe")).to_have_css("height", f"{height}px")


def test_a_frame_with_no_storage_offers_the_diary_a_tab_and_shows_no_error(hosted, visit, tmp_path):
    (tmp_path / "index.html").write_text(f"<iframe src='{hosted.url}#diary' height=600></iframe>")
    blocked = """for (const name of ["localStorage", "indexedDB"])
        Object.defineProperty(window, name, { get() { throw new Error() } })"""
    with static_host(tmp_path) as address:
        page = visit(address, script=blocked)
        inside = page.frame_locator("iframe")
        with page.expect_popup() as opened:
            follow(inside, diary.OWN_TAB)
        expect(opened.value.get_by_text(diary.TURN_ON)).to_be_visible()
        expect(inside.locator("[data-trouble]")).to_have_count(0)


def test_in_a_frame_a_dialog_keeps_the_place_and_a_source_opens_apart(hosted, visit, tmp_path):
    snippet = re.sub('src=".*?"', f'src="{hosted.url}"', documented("html"))
    spacer = "<p style='height: 900px'></p>"
    (tmp_path / "index.html").write_text(f"<!doctype html>{spacer}{snippet}{spacer}")
    with static_host(tmp_path) as address:
        page = visit(address.replace("127.0.0.1", "localhost"))
        inside = page.frame_locator("iframe")
        inside.get_by_role("button", name=wording.CAMERA).wait_for()
        page.evaluate("scrollTo(0, 1150)")
        press(inside, wording.CAMERA)
        expect(page.locator("iframe")).to_be_in_viewport(ratio=0.99)
        press(inside, wording.CLOSE)
        page.wait_for_function("() => Math.abs(scrollY - 1150) < 3", timeout=5000)
        sources = inside.locator("article a[href^=http]")
        assert set(sources.evaluate_all("all => all.map(each => each.target)")) == {"_blank"}
