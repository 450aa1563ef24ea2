"""The app behind the proxy of docs/hosting.md, and on hosts that pass on less."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

import rosacea
from rosacea.core.paths import APP, ROOT
from rosacea.datasets.synthetic.demo import demo
from rosacea.selfcheck import wording
from tests import serving
from tests.app.researching import go, upload, upload_zip
from tests.browsing import starting
from tests.makers import grainy, resized, saved, write_files, zipped
from tests.needs import need
from tests.selfcheck.using import CLEAR, RED, expect_outcome, follow, press, show


def documented(language):
    text = (ROOT / "docs/hosting.md").read_text()
    return re.search(f"```{language}\n(.*?)```", text, re.S)[1]


@pytest.fixture(params=["/", "/rosacea/"])
def proxied(request, hosted, tmp_path):
    need(nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx is missing")
    port = serving.free_port()
    location = documented("nginx").replace("http://127.0.0.1:8501", hosted.url)
    if request.param != "/":  # Like a free host's proxy, it passes on only the headers it knows.
        known = ("Origin", "Sec-WebSocket-Key", "Sec-WebSocket-Version", "Sec-WebSocket-Protocol")
        passed = (f"proxy_set_header {k} $http_{k.lower().replace('-', '_')};" for k in known)
        strict = "proxy_pass_request_headers off; proxy_hide_header Set-Cookie;"
        location = location.replace("}", f"{strict}{''.join(passed)}}}")
    # Its temporary folders are closed to its workers, so a body that went to disk would fail.
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (tmp_path / "nginx.conf").write_text(
        "daemon off; pid pid; events {} http { access_log off;"
        + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        + f"server {{ listen 127.0.0.1:{port}; {location.replace('/rosacea/', request.param)} }} }}"
    )
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        serving.wait_for(port, process)
        for kind in kinds:
            (tmp_path / kind).chmod(0)
        yield f"http://127.0.0.1:{port}{request.param}"
        process.terminate()


def test_every_page_works_behind_nginx(proxied, visit, red):
    page = visit(f"{proxied}about_rosacea")
    expect(page.get_by_role("heading", name="Is it catching?")).to_be_visible()
    page.get_by_role("link", name="Check", exact=True).click()
    serving.give(page, saved(resized(red, 2000), "BMP"))
    expect_outcome(page, RED)
    show(page, "example")
    press(page, wording.EXAMPLES["clear"])
    expect_outcome(page, CLEAR)
    show(page, "next")
    page.get_by_role("link", name="For researchers").click()
    expect(page.get_by_text("Synthetic data.").first).to_be_visible()
    upload_zip(page, zipped({case.name: case.photo for case in demo().cases[::40]}))
    expect(page.get_by_text("5 photos in mine.zip")).to_be_visible()
    page.reload()
    expect(page.get_by_text("5 photos in mine.zip")).to_be_visible()
    go(page, "Self-check")
    expect_outcome(page.frame_locator("iframe"), RED)
    page.reload()
    expect_outcome(page, RED)
    assert page.url.startswith(proxied)


def test_it_works_under_streamlits_own_base_path(visit, tmp_path, red):
    base, env = "--server.baseUrlPath=skin", starting(tmp_path)
    with serving.serving(serving.HOSTED, tmp_path, base, env=env) as server:
        page = visit(f"{server.url}/skin")
        serving.give(page, saved(red))
        expect_outcome(page, RED)
        page.goto(f"{server.url}/skin/data")
        upload(page, "Choose a ZIP file", b"no zip", "mine.zip")
        expect(page.get_by_role("alert")).to_contain_text("is not a ZIP file", timeout=60_000)


def test_the_default_page_works_where_only_streamlit_is_reached(visit, tmp_path, red):
    """Run as a plain script, the app has none of its own routes."""
    (script := tmp_path / "plain.py").write_text(
        f"import runpy; runpy.run_path({str(APP)!r}, run_name='__main__')"
    )
    command = tuple(str(script) if each == str(APP) else each for each in serving.HOSTED)
    photo = saved(grainy(resized(red, 2400), 4), "JPEG", quality=95)
    with serving.serving(
        command, tmp_path, "--browser.serverAddress=localhost", "--browser.gatherUsageStats=false"
    ) as server:
        page = visit(server.url)
        inside = page.frame_locator("iframe")
        inside.locator("#photo").set_input_files(write_files(tmp_path, {"a.jpg": photo}) / "a.jpg")
        expect_outcome(inside, RED)
        shown = float(inside.locator(".numbers [data-slot=similarity-1]").text_content())
        follow(inside, wording.TO_QUESTIONS)
        expect(inside.locator("[data-outcome]")).to_be_hidden()
        page.evaluate("history.back()")
        expect(inside.locator("[data-outcome]")).to_be_visible()
    assert shown == pytest.approx(rosacea.check(photo).similarity.rosacea, abs=0.02)
    assert not [url for url in page.requests if "/api/" in url or "/pictures/" in url]


def test_an_unknown_address_gets_the_menu(hosted, visit):
    page = visit(f"{hosted.url}/nowhere")
    expect(page.get_by_role("link", name="Self-check")).to_be_visible()


def test_a_port_in_use_is_named(hosted, command):
    code, _, errors = command("app", "--port", hosted.url.rpartition(":")[2])
    assert (code, "Try another --port" in errors) == (2, True)
