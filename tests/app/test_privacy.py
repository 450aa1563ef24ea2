"""A hosted demo, started as a host would start it, with its sockets and file writes watched."""

import http.client
import re
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect

from rosacea.datasets.synthetic.demo import demo
from rosacea.selfcheck import wording
from tests import serving
from tests.app.researching import choose, press
from tests.makers import resized, saved, write_files
from tests.serving import give


def test_a_photo_goes_nowhere_and_is_not_kept(hosted, visit, red):
    page, other = visit(hosted.url), visit(hosted.url)
    expect(page.get_by_text(wording.PRIVACY["hosted"])).to_be_visible()
    start, content = len(hosted.log), saved(resized(red, 1500), "BMP")
    assert len(content) > 2**20
    give(page, content, "my-secret-name.bmp")
    expect(page.locator("[data-outcome]")).to_have_attribute("data-outcome", "resembles_rosacea")

    assert not page.context.cookies()
    assert hosted.log[start:] == ""
    assert "WATCHED outside" not in hosted.log
    assert all(url.startswith((hosted.url, "data:", "blob:")) for url in page.requests)
    assert not [url for url in page.requests if "/media/" in url and "/static/" not in url]
    other.reload()
    expect(other.get_by_text(wording.UPLOAD)).to_be_visible()
    expect(other.locator("[data-outcome]")).to_have_count(0)


def test_a_foreign_origin_makes_the_server_ask_no_one(hosted, visit):
    connection = http.client.HTTPConnection(urlsplit(hosted.url).netloc)
    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    }
    connection.request(
        "GET", "/_stcore/stream", headers=upgrade | {"Origin": "http://elsewhere.invalid"}
    )
    assert connection.getresponse().status == 403
    assert "WATCHED outside" not in hosted.log


def test_a_crash_shows_no_traceback(visit, tmp_path):
    with serving.serving(
        serving.HOSTED, tmp_path, env={"ROSACEA_LAUNCH": '{"data": 5, "on_loopback": true}'}
    ) as server:
        page = visit(f"{server.url}/researcher")
        expect(page.get_by_test_id("stException")).to_be_visible()
        assert not re.search(r"iterable|Traceback|\.py", page.inner_text("body"))
        assert "not iterable" in server.log


def test_named_folders_and_deepface_are_for_this_computer_only(visit, tmp_path):
    demo_folder = write_files(tmp_path / "few", {c.name: c.photo for c in demo().cases[::7]})

    def choices(page):
        expect(page.locator(".tile").first).to_be_visible()
        page.get_by_role("combobox", name="Data").click()
        expect(page.get_by_role("option").first).to_be_visible()
        return " ".join(page.get_by_role("option").all_inner_texts())

    with serving.serving(serving.LOCAL, tmp_path, "--data", str(demo_folder)) as server:
        listening = [
            c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"
        ]
        assert listening == ["127.0.0.1"]
        proxied = visit(
            f"{server.url}/researcher",
            serving.DESKTOP,
            extra_http_headers={"X-Forwarded-For": "192.0.2.1"},
        )
        assert not re.search("Folder 1|paper", choices(proxied))
        page = visit(f"{server.url}/researcher", serving.DESKTOP)
        assert "The paper's data" in choices(page)
        page.get_by_role("option", name="Folder 1").click()
        expect(page.get_by_text("28 photos in few")).to_be_visible()
        press(page, "Train on it")
        choose(page, "Method", "Class-independent PCA")
        page.get_by_text("Align faces with DeepFace").click()
        expect(page.get_by_role("checkbox", name="Align faces")).to_be_checked()
        press(page, "Train", exact=True)
        expect(page.get_by_role("combobox", name="Run")).to_have_value(
            re.compile("pca.*DeepFace"), timeout=90_000
        )
        expect(visit(server.url).get_by_text(wording.PRIVACY["local"])).to_be_visible()
