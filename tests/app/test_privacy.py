"""A hosted demo, started as a host would start it, with its sockets and file writes watched."""

import http.client
import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from rosacea.selfcheck import wording
from tests import serving
from tests.browsing import starting
from tests.makers import resized, saved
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
    env = starting(tmp_path) | {"ROSACEA_LAUNCH": '{"data": 5, "on_loopback": true}'}
    with serving.serving(serving.HOSTED, tmp_path, env=env) as server:
        page = visit(f"{server.url}/researcher")
        expect(page.get_by_test_id("stException")).to_be_visible()
        assert not re.search(r"iterable|Traceback|\.py", page.inner_text("body"))
        assert "not iterable" in server.log
