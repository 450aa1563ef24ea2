"""The exported site on hosts with bad habits, and how it is found."""

import io
import os
import re
import subprocess
import sys
import zipfile
from unittest.mock import patch

import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect

from rosacea.core.paths import ROOT
from rosacea.modelfile import stored
from rosacea.selfcheck import branding, settings, site, wording
from tests.browsing import stand_in_runtime
from tests.hosting import Habits, static_host
from tests.makers import write_files
from tests.selfcheck.using import RED, check, expect_outcome, follow, is_kept_offline

MONTH = {"Cache-Control": "max-age=2592000"}
STRICT = {"Content-Security-Policy": "default-src 'self'; frame-ancestors 'self'"}


def exported(model=None):
    with stand_in_runtime(), patch.dict(settings.fixed(), stallSeconds=3):
        return site.contents(model or stored.shipped(), branding.Branding())


@pytest.fixture(scope="module")
def files():
    return exported()


@pytest.fixture
def www(files, tmp_path):
    write_files(tmp_path / "skin", files)
    return tmp_path


def is_ready(page):
    page.wait_for_function("() => document.body.dataset.ready === ''")


def opens_offline(page):
    is_kept_offline(page)
    page.context.set_offline(True)
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.reload()
    is_ready(page)


@pytest.mark.parametrize(
    ("path", "habits"),
    [("skin", {}), ("skin/index.html", {"folders": False}), ("skin/", {"headers": STRICT})],
    ids=["no slash", "only index.html", "a security policy"],
)
def test_it_works_and_is_kept_offline(path, habits, www, visit, red):
    if "headers" in habits:  # The policy is about WebAssembly, so this needs the real runtime.
        site.write(www / "skin", site.contents(stored.shipped(), branding.Branding()))
    with static_host(www, Habits(**habits)) as address:
        page = visit(f"{address}/{path}")
        check(page, red, RED)
        is_kept_offline(page)
    opens_offline(page)
    kept = page.evaluate("async () => (await fetch('./')).headers.get('Content-Security-Policy')")
    assert (kept and kept.strip()) == ("frame-ancestors 'self'" if "headers" in habits else None)


@pytest.mark.parametrize("fault", ["cut short", "index.html", "one byte"])
def test_a_visit_during_an_upload_mends_itself_past_every_cache(fault, www, visit):
    whole = (model := next(www.glob("skin/*model*"))).read_bytes()
    model.write_bytes(whole[:1000] if fault == "cut short" else whole[:-1] + b"!")
    if fault == "index.html":
        model.unlink()
    habits = Habits(headers=MONTH, missing="skin/index.html", remembers=True)
    with static_host(www, habits) as address:
        page = visit(f"{address}/skin/")
        expect(notice := page.get_by_text(wording.TROUBLES["cut_short"][0])).to_be_visible()
        model.write_bytes(whole)
        is_ready(page)
        expect(notice).to_have_count(0)
        is_kept_offline(page)
    opens_offline(page)


@pytest.mark.parametrize("ranges", [True, False])
def test_a_download_goes_on_after_a_stall_or_a_drop(ranges, www, visit):
    size = next(www.glob("skin/*model*")).stat().st_size
    breaks = ["stall", "drop"] if ranges else ["drop"] * 4
    with static_host(www, habits := Habits(breaks={"model": breaks}, ranges=ranges)) as address:
        page = visit(f"{address}/skin/")
        is_kept_offline(page)
        is_ready(page)
    first, second, third, *_ = (start for path, start in habits.asked if "model" in path)
    # What a browser had read when a link dropped may be less than had arrived.
    assert (first, second, third >= second) == (0, size // 3 * ranges, True)


def test_a_result_stays_when_a_new_export_arrives(www, visit, red):
    with static_host(www) as address:
        page = visit(f"{address}/skin/")
        check(page, red, RED)
        is_kept_offline(page)
        model = stored.load(ROOT / "tests/fixtures/format-3-screening.onnx")
        site.write(www / "skin", exported(model))
        page.add_init_script("navigator.serviceWorker.oncontrollerchange = () => { news = 1 }")
        page.reload()
        page.wait_for_function("() => window.news", timeout=20_000)
        page.wait_for_timeout(500)
        expect_outcome(page, RED)


def test_from_a_disk_it_asks_for_a_server(www, visit):
    page = visit((www / "skin/index.html").as_uri())
    expect(page.get_by_text(wording.TROUBLES["needs_server"][0])).to_be_visible()


def test_a_visitor_waits_for_their_own_language_alone(www, visit):
    assert b"Rosazea" not in (www / "skin/index.html").read_bytes()
    with static_host(www, habits := Habits(breaks={"model": ["stall"]})) as address:
        page = visit(f"{address}/skin/", locale="de-DE")
        expect(page.locator("h1:visible")).to_contain_text("Rosazea")
        assert [
            re.findall("language-(..)", path) for path, _ in habits.asked if "lang" in path
        ] == [["de"]]
        page.locator("#language").select_option("Español")
        expect(page.locator("h1:visible")).to_contain_text("rosácea")


def test_the_articles_read_without_javascript_under_a_policy(www, visit):
    with static_host(www, Habits(headers=STRICT)) as address:
        page = visit(f"{address}/skin/", java_script_enabled=False)
        follow(page, "About rosacea")
        expect(page).to_have_title("About rosacea")
        expect(page.get_by_text("You cannot catch it")).to_be_visible()
        expect(page.locator(".sign").last).to_have_css("background-position", "100% 100%")
        page.get_by_role("link", name=wording.HOW_IT_WORKS).first.click()
        assert page.locator(".means img").first.evaluate("image => image.naturalWidth") > 100
        follow(page, "Deutsch")
        expect(page.locator("html")).to_have_attribute("lang", "de")


def test_the_workflow_and_its_settings_make_a_site_to_share(visit, tmp_path):
    """Every commented setting is switched on, as a volunteer would."""
    chosen = re.sub(r"(?m)^#(?=\S)", "", (ROOT / "site.toml").read_text("utf-8"))
    chosen = re.sub(r"(?m)^address = .*", "", chosen).replace('language = "en"', 'language = "de"')
    Image.new("RGB", (40, 40), "navy").save(tmp_path / "logo.png")
    (tmp_path / "site.toml").write_text(chosen, "utf-8")
    workflow = (ROOT / ".github/workflows/site.yml").read_text()
    line = re.search(r"run: rosacea (export .*)", workflow)[1].replace("site/", "site.zip")
    subprocess.run(
        f"{sys.executable} -m rosacea {line}",
        shell=True,
        check=True,
        cwd=tmp_path,
        env=os.environ | {"ADDRESS": "https://example.org/skin"},
    )
    with zipfile.ZipFile(tmp_path / "site.zip") as archive:
        assert sum(each.file_size for each in archive.infolist()) < 5.5e6
        archive.extractall(tmp_path / "skin")
        for name in ("index.html", "rosacea-about-de.html"):
            head = BeautifulSoup(archive.read(name), "html.parser").head
            said = {each.get("property"): each.get("content") for each in head("meta")}
            assert "Rosazea" in said["og:title"] and said["og:description"]
            file = said["og:image"].removeprefix("https://example.org/skin/")
            assert Image.open(io.BytesIO(archive.read(file))).size == (1200, 630)
    # With its address, it even starts where the host both drops the slash and sends a policy.
    with static_host(tmp_path, Habits(headers=STRICT)) as address:
        page = visit(f"{address}/skin", locale="en-GB")
        expect(page.locator("#self-check h1:visible")).to_contain_text("Rosazea")
