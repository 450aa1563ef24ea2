"""The page in Firefox, and in WebKitGTK, which is the nearest to Safari that runs on Linux."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

import rosacea
from rosacea.photos import encoding
from rosacea.selfcheck import advice, wording
from tests.makers import grainy, in_space, oriented, resized, saved
from tests.needs import need
from tests.selfcheck.noting import ENTRIES
from tests.selfcheck.test_diary_keeping import PLANT, STORE_1, format_1


def program(name):
    found = shutil.which(name) or shutil.which(name, path=Path(sys.prefix, "tools", "bin"))
    need(found, f"{name} is not on PATH")
    return found


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("dom.storageManager.prompt.testing", True)
    options.set_preference("media.navigator.streams.fake", True)
    options.set_preference("media.navigator.permission.disabled", True)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


def webkit():
    screen = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as display:
        try:
            env = os.environ | {"DISPLAY": f":{display.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=env)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            display.terminate()


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    yield from request.param()


@pytest.mark.parametrize("url", ["app", "offline_page"], indirect=True)
def test_a_whole_visit(driver, url, red, tmp_path):
    def find(selector):
        return WebDriverWait(driver, 120, 0.1, [StaleElementReferenceException]).until(
            lambda d: d.find_element("css selector", selector)
        )

    def texts(selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return driver.execute_script(script, selector)

    stored, profile = in_space(grainy(resized(red, 4000, 4000), 12), "Display P3")
    stored, exif = oriented(stored[:, 300:-300], 6)
    (file := tmp_path / "selfie.jpg").write_bytes(
        saved(stored, "JPEG", quality=92, icc_profile=profile, exif=exif)
    )
    driver.get(url)
    find("#photo").send_keys(str(file))
    assert find("[data-outcome]").get_attribute("data-outcome") == "resembles_rosacea"
    expected = list(rosacea.check(file).similarities.values())
    assert list(map(float, texts(".numbers .similarities b"))) == pytest.approx(expected, abs=0.012)
    thumbnail = find(".thumbnail")
    assert thumbnail.get_property("naturalWidth") < thumbnail.get_property("naturalHeight")

    find("#result .main").click()
    find("[name=eye_pain]").click()
    find("[data-tab=about_rosacea]").click()
    driver.back()
    driver.refresh()
    WebDriverWait(driver, 60).until(lambda _: texts("[data-rule] .deadline") == [advice.TODAY])
    find(".brand").click()
    find("[data-action=camera]").click()
    find("#camera .hint p")
    find("[data-action=close_camera]").click()
    find(".start .row").click()
    find("#result [data-action=remove]").click()
    assert find("#notices span").text == wording.REMOVED

    driver.execute_async_script(f"({PLANT})(arguments[0]).then(arguments[1])", STORE_1)
    find("[data-tab=diary]").click()
    driver.refresh()
    find("[name=skin][value='2']").click()
    driver.execute_script("document.getElementById('diary-photo').hidden = false")
    find("#diary-photo").send_keys(str(file))
    find(".own-photo img")
    find(".saved svg")
    driver.refresh()
    picture = find(".own-photo img[src^=data]").get_attribute("src")
    assert len(encoding.from_base64(picture.split(",")[1])) == 1000
    assert find("[name=skin][value='2']").is_selected()
    find("[href='#diary_photos']").click()
    WebDriverWait(driver, 60).until(lambda _: len(texts(".album img[src^=data]")) == 3)
    # This browser's own JPEG passes the checks on a backup that has no checksum.
    photo = ENTRIES[0]["photo"] | {"picture": picture}
    (tmp_path / "diary.json").write_bytes(format_1([ENTRIES[0] | {"photo": photo}]))
    driver.execute_script("document.getElementById('diary-backup').hidden = false")
    find("#diary-backup").send_keys(str(tmp_path / "diary.json"))
    find("[data-notice=restored]")
    find("[data-action=reply]").click()
    find("[href='#diary_keeping']").click()
    find("[data-action=erase]").click()
    find("[data-action=reply][value=yes]").click()
    find("[data-notice=erased]")
