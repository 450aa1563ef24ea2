"""A hosted demo at its memory's limit. It is a server of its own, since they fill it."""

from concurrent.futures import ThreadPoolExecutor, wait
from urllib.parse import parse_qs, urlsplit
from zipfile import ZIP_STORED

import numpy as np
import psutil
import pytest
import requests

from rosacea.core.files import zipped
from tests import serving
from tests.app.researching import arrive, upload_zip
from tests.makers import resized, saved
from tests.selfcheck.using import RED


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving.serving(serving.HOSTED, tmp_path_factory.mktemp("load")) as started:
        started.settle()
        yield started


def outcome(server, content):
    return requests.post(f"{server.url}/api/check", content, timeout=60).json().get("outcome")


def test_the_largest_files_take_turns_and_are_all_judged(server, red):
    large = resized(red, 5000)
    files = [saved(large, "BMP")] * 4 + [saved(large, "WEBP")]
    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(outcome, [server] * 5, files)) == [RED] * 5


def test_researchers_cannot_crowd_out_the_self_check(server, visit, red):
    page = arrive(server, visit)
    with page.expect_request("**/api/upload*") as sent:
        upload_zip(page, b"no zip")

    def send(upload, size, content):
        query = {"upload": upload, "kind": "data", "count": 1, "size": size, "file": "a.zip"}
        query["lab"] = parse_qs(urlsplit(sent.value.url).query)["lab"][0]
        return requests.post(f"{server.url}/api/upload", content, params=query)

    assert send("a lie", 10, bytes(1000)).status_code == 413
    assert requests.put(f"{server.url}/_stcore/upload_file/a/b", b"x").status_code == 404

    # Each of these sets stays in the lab, until one finds no room.
    filler = np.random.default_rng(0).bytes(70 << 20)
    heavy = zipped({"cases/a.jpg": saved(red), "cases/b": filler}, ZIP_STORED)
    with ThreadPoolExecutor(4) as pool, serving.peak_memory(server.pid) as peak:
        sending = [pool.submit(send, n, len(heavy), heavy) for n in range(2)]
        photo = saved(resized(red, 3500), "HEIF", quality=50)
        wait(sending, 4)
        sending += [pool.submit(send, n, len(heavy), heavy) for n in range(2, 4)]
        wait(sending, 1)
        judged = outcome(server, photo)
        psutil.Process(server.pid).kill()
    assert (judged, peak[0] < 640) == (RED, True)
