"""`rosacea app` on the user's own computer, with a folder and a config."""

import re

import psutil
import pytest
from playwright.sync_api import expect

from rosacea.app import launch
from rosacea.datasets.synthetic.demo import demo
from rosacea.selfcheck import wording
from tests import serving
from tests.app.researching import choose, press
from tests.browsing import starting
from tests.makers import write_files


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    files = {f"few/{case.name}": case.photo for case in demo().cases[::13]}
    files |= {"opener": b'#!/bin/sh\necho "$1" > opened\n', "host.toml": b'name = "Skin Friends"'}
    folder = write_files(tmp_path_factory.mktemp("local"), files)
    (folder / "opener").chmod(0o755)
    env = {"BROWSER": str(folder / "opener"), "STREAMLIT_SERVER_HEADLESS": "false"}
    env |= starting(folder)
    options = "--data", "few", "--config", "host.toml"
    with serving.serving(serving.LOCAL, folder, *options, env=env) as server:
        server.settle()
        yield server


def test_it_listens_to_this_computer_alone_and_opens_a_browser(local):
    sockets = psutil.Process(local.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
    opened = (local.folder / "opened").read_text().strip()
    assert opened == local.url.replace("127.0.0.1", "localhost")


def test_the_page_has_the_config_and_says_where_the_photo_stays(local, visit):
    page = visit(local.url)
    expect(page.locator(".brand")).to_have_text("Skin Friends")
    expect(page.get_by_text(wording.PRIVACY["local"])).to_be_visible()


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Host": "localhost:8501"}, True),
        ({"Host": "[::1]:8501", "Origin": "http://127.0.0.1:8501"}, True),
        ({"Host": "example.org"}, False),
        ({"Host": "example.org", "Origin": "http://localhost"}, False),
        ({"Host": "localhost", "Origin": "https://example.org"}, False),
        ({"Host": "localhost", "Forwarded": "for=192.0.2.1"}, False),
    ],
)
def test_a_visitor_is_local_only_under_this_computers_own_name(headers, expected, monkeypatch):
    assert not launch.is_local(headers)
    monkeypatch.setenv(launch.VARIABLE, '{"on_loopback": true}')
    assert launch.is_local(headers) is expected


def offered(page):
    expect(page.locator(".tile").first).to_be_visible()
    page.get_by_role("combobox", name="Data").click()
    expect(page.get_by_role("option").first).to_be_visible()
    return " ".join(page.get_by_role("option").all_inner_texts())


def test_a_visitor_through_a_proxy_is_offered_no_folder(local, visit):
    forwarded = {"X-Forwarded-For": "192.0.2.1"}
    page = visit(f"{local.url}/researcher", serving.DESKTOP, extra_http_headers=forwarded)
    assert not re.search("Folder 1|paper", offered(page))


def test_a_named_folder_is_trained_on_with_deepface(local, visit):
    page = visit(f"{local.url}/researcher", serving.DESKTOP)
    assert "The paper's data" in offered(page)
    page.get_by_role("option", name="Folder 1").click()
    expect(page.get_by_text("15 photos in few")).to_be_visible()
    press(page, "Train on it")
    choose(page, "Method", "Class-independent PCA")
    page.get_by_text("Align faces with DeepFace").click()
    expect(page.get_by_role("checkbox", name="Align faces")).to_be_checked()
    press(page, "Train", exact=True)
    expect(page.get_by_role("combobox", name="Run")).to_have_value(
        re.compile("pca.*DeepFace"), timeout=90_000
    )
