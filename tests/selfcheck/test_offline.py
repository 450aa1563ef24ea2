import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from playwright.sync_api import expect

import rosacea
from rosacea.core.paths import EXAMPLES, ROOT
from rosacea.datasets.dataset import Dataset
from rosacea.datasets.synthetic.demo import demo
from rosacea.selfcheck import wording
from tests.makers import saved
from tests.serving import give


def test_it_is_small_and_makes_no_request(offline_page, visit, red):
    assert offline_page.stat().st_size <= 11e6
    page = visit(offline_page.as_uri(), offline=True)
    give(page, saved(red))
    expect(page.locator("[data-outcome]")).to_have_attribute("data-outcome", "resembles_rosacea")
    assert [url for url in page.requests if not url.startswith(("data:", "blob:"))] == [
        offline_page.as_uri()
    ]


def test_on_a_static_host_its_policy_forbids_requests(offline_page, visit, red):
    paths = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            paths.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=offline_page.parent)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        page = visit(f"http://127.0.0.1:{server.server_port}/{offline_page.name}")
        give(page, saved(red))
        expect(page.locator("[data-outcome]")).to_have_attribute(
            "data-outcome", "resembles_rosacea"
        )
        attempts = """() => Promise.allSettled([fetch('/a'), import('/b.js'),
            Object.assign(new Image(), {src: '/c'}).decode()])
            .then(all => all.map(each => each.status))"""
        assert page.evaluate(attempts) == ["rejected"] * 3
        server.shutdown()
    assert paths == [f"/{offline_page.name}"]


def test_a_format_that_the_browser_lacks_gets_advice(offline_page, visit, red):
    page = visit(offline_page.as_uri())
    give(page, saved(red, "HEIF"), "photo.heic")
    expect(page.locator("[data-outcome]")).to_contain_text(wording.BROWSER_CANNOT_READ[1])


def test_a_retrained_model_gives_its_own_numbers_and_its_name_stays_text(
    npm, command, visit, tmp_path
):
    model = rosacea.train(Dataset("</pre><img src=x>", demo().cases, synthetic=True))
    model.save(tmp_path / "m.onnx")
    assert command("export", tmp_path / "m.html", "--model", tmp_path / "m.onnx")[0] == 0
    page = visit((tmp_path / "m.html").as_uri())
    give(page, (EXAMPLES / "red.jpg").read_bytes())
    shown = float(page.locator(".faces [data-slot=rosacea]").inner_text())
    assert shown == pytest.approx(model.check(EXAMPLES / "red.jpg").similarity.rosacea, abs=1e-3)
    expect(page.get_by_text(wording.SYNTHETIC)).to_be_visible()
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_its_outcomes_are_the_apps(offline_page, visit, data):
    files = [*data.glob("paper/test/*/*"), *data.glob("dev/*/*")]
    page, same = visit(offline_page.as_uri()), []
    for file in files:
        page.set_input_files("#photo", file)
        expected = str(rosacea.check(file).outcome)
        same.append(page.locator("[data-outcome]").get_attribute("data-outcome") == expected)
    print(f"{sum(same)} of {len(same)} outcomes are the same")
    assert len(same) >= 441
    assert np.mean(same) >= 0.99


def test_a_model_of_format_1_still_becomes_a_page_with_its_own_answer(
    npm, command, visit, tmp_path
):
    model, face = (
        ROOT / "tests/fixtures" / name for name in ("format-1-screening.onnx", "face.jpg")
    )
    assert command("export", tmp_path / "old.html", "--model", model)[0] == 0
    page = visit((tmp_path / "old.html").as_uri())
    give(page, face.read_bytes())
    shown = float(page.locator(".faces [data-slot=rosacea]").inner_text())
    assert shown == pytest.approx(rosacea.check(face, model).similarity.rosacea, abs=1e-3)
