import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
import requests
from PIL import Image
from playwright.sync_api import expect

import rosacea
from rosacea.core.paths import EXAMPLES
from rosacea.modelfile import stored
from rosacea.photos import encoding, opening
from rosacea.selfcheck import wording
from tests.makers import in_scene, resized, saved
from tests.selfcheck.using import RED, expect_outcome, press
from tests.serving import give


def post(server, body, query="", **options):
    return requests.post(f"{server.url}/api/check{query}", body, timeout=60, **options)


def announce(server, length):
    """A connection that has sent its headers, and none of its body."""
    connection = socket.create_connection(("127.0.0.1", urlsplit(server.url).port), 20)
    connection.sendall(
        b"POST /api/check HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n" % length
    )
    return connection


def test_the_reply_is_checks_json(hosted, command):
    printed = json.loads(command("check", EXAMPLES / "red.jpg", "--json")[1])
    del printed["file"]
    content = (EXAMPLES / "red.jpg").read_bytes()
    reply = post(hosted, content)
    assert reply.json() == printed
    assert reply.headers["Cache-Control"] == "no-store"
    assert not reply.cookies
    assert post(hosted, iter([content[:1000], content[1000:]])).json() == printed


def test_pictures_come_on_request(hosted, red):
    pictures = post(hosted, saved(red), "?pictures=face,photo").json()["pictures"]
    photo, face = (encoding.from_base64(pictures[k].split(",")[1]) for k in ("photo", "face"))
    assert set(pictures) == {"face", "photo"}
    assert abs(photo - 1.0 * red).mean() < 3
    assert abs(face - 1.0 * rosacea.check(red).face.aligned).mean() < 3


def test_a_reduced_photo_is_run_once_and_says_where_to_look_closer(hosted, red):
    pixels = np.asarray(in_scene(red, 130, (2400, 1000))[0])
    reply, expected = post(hosted, saved(pixels), "?reduced=1").json(), stored.shipped().run(pixels)
    assert reply["closer_look"] == expected["closer_look"].tolist()
    assert reply["score"] == rosacea.check(pixels).score


def test_bad_requests_are_told_why(hosted):
    assert post(hosted, b"").json()["reason"] == "empty_file"
    assert post(hosted, b"hello").json()["reason"] == "not_an_image"
    assert post(hosted, b"x", "?pictures=all").status_code == 400
    assert "not as a form" in post(hosted, None, files={"photo": b"x"}).json()["error"]


def test_an_oversize_body_is_refused_before_it_is_sent(hosted):
    with announce(hosted, opening.MAX_BYTES + 1) as connection:
        assert connection.recv(1000).startswith(b"HTTP/1.1 413")
    endless = (bytes(2**20) for _ in range(81))
    assert post(hosted, endless).json()["reason"] == "file_too_large"


def test_stalled_large_uploads_keep_no_phone_photo_out_and_leave_nothing(hosted, red):
    start, stalled = len(hosted.log), [announce(hosted, opening.MAX_BYTES) for _ in range(8)]
    assert post(hosted, saved(resized(red, 3000), "JPEG")).json()["outcome"] == RED
    for connection in stalled:
        connection.close()
    assert post(hosted, saved(resized(red, 4000), "BMP")).json()["outcome"] == RED
    assert hosted.log[start:] == ""


def test_a_face_that_would_never_fit_in_memory_gets_advice_and_no_retry(hosted, red):
    scene = Image.new("RGB", (12000, 9000), "grey")
    scene.paste(Image.fromarray(resized(red, 280)), (5000, 4000))
    assert post(hosted, saved(scene, "JPEG")).json().get("reason") == "face_too_small"


def test_an_upload_whose_sender_leaves_is_not_kept(hosted):
    process = psutil.Process(hosted.pid)
    before = process.memory_info().rss
    for _ in range(5):
        with announce(hosted, 30_000_001) as connection:
            connection.sendall(bytes(30_000_000))
    for _ in range(100):
        if (grown := process.memory_info().rss - before) < 20e6:
            break
        time.sleep(0.1)
    assert grown < 20e6


def test_visitors_at_once_each_get_their_own_result(hosted, red, clear):
    mixes = [(red * a + clear * (1 - a)).astype(np.uint8) for a in np.linspace(0, 1, 16)]
    with ThreadPoolExecutor(16) as pool:
        replies = pool.map(lambda pixels: post(hosted, saved(pixels)).json()["score"], mixes)
    assert list(replies) == [rosacea.check(pixels).score for pixels in mixes]


@pytest.mark.parametrize(
    ("status", "shown"), [(500, "failed"), (200, "failed"), (413, "too_large")]
)
def test_a_failed_upload_gets_a_sentence_and_a_retry(status, shown, hosted, visit, red):
    page = visit(hosted.url)
    page.route("**/api/check*", lambda route: route.fulfill(status=status, body="<p>"), times=1)
    give(page, saved(red))
    expect(page.locator("#result h1")).to_contain_text(wording.TROUBLES[shown][0])
    press(page, wording.RETRY)
    expect_outcome(page, RED)


def test_a_busy_or_silent_server_is_tried_again_without_a_tap(hosted, visit, red):
    page = visit("about:blank")
    page.clock.install()
    page.goto(hosted.url)
    page.route("**/api/check*", lambda route: None, times=1)
    page.route("**/api/check*", lambda route: route.fulfill(status=503), times=1)
    give(page, saved(red))
    expect(page.locator("[data-status=busy]")).to_be_visible()
    expect(page.locator("[data-status=sending]")).to_be_visible()
    page.clock.fast_forward(60_000)
    expect_outcome(page, RED)


def test_a_format_that_the_browser_lacks_still_gets_its_thumbnail(hosted, visit, red):
    page = visit(hosted.url)
    give(page, saved(red, "HEIF"), "photo.heic")
    expect_outcome(page, RED)
    assert page.locator(".thumbnail").first.evaluate("image => image.naturalWidth") == len(red)
