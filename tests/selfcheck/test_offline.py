import re

import numpy as np
import pytest
from playwright.sync_api import expect

import rosacea
from rosacea.core.paths import ROOT
from rosacea.datasets.dataset import Dataset
from rosacea.datasets.synthetic.demo import demo
from rosacea.modelfile import stored
from rosacea.selfcheck import exporting, wording
from tests.browsing import stand_in_runtime
from tests.hosting import Habits, static_host
from tests.makers import saved
from tests.selfcheck.using import (
    CLEAR,
    RED,
    check,
    expect_outcome,
    outcome,
    press,
    rules,
    show,
    similarities,
    summary,
    tick,
)
from tests.serving import give


def rosacea_similarity(page):
    expect(outcome(page)).to_be_visible()
    return similarities(page)[1]


def test_it_is_small_and_makes_no_request(offline_page, on_device, red):
    assert offline_page.stat().st_size <= 7e6
    check(on_device, red, RED)
    asked = [url for url in on_device.requests if not url.startswith(("data:", "blob:"))]
    assert asked == [offline_page.as_uri()]


def test_on_a_static_host_its_policy_forbids_requests(stand_in_page, visit, red):
    with static_host(stand_in_page.parent, habits := Habits()) as address:
        page = visit(f"{address}/{stand_in_page.name}")
        give(page, saved(red))
        expect(page.locator("[data-outcome]")).to_have_attribute(
            "data-outcome", "resembles_rosacea"
        )
        attempts = """() => Promise.allSettled([fetch(location), import(location.href),
            Object.assign(new Image(), {src: location}).decode()])
            .then(all => all.map(each => each.status))"""
        assert page.evaluate(attempts) == ["rejected"] * 3
    assert habits.asked == [(f"/{stand_in_page.name}", 0)]


def test_a_format_that_the_browser_lacks_gets_advice(on_device, red):
    give(on_device, saved(red, "HEIF"), "photo.heic")
    expect(outcome(on_device)).to_contain_text(wording.BROWSER_CANNOT_READ[1])


def test_a_retrained_model_keeps_its_threshold_and_its_name_stays_text(command, visit, tmp_path):
    model = rosacea.train(Dataset("</pre><img src=x>", demo().cases, synthetic=True), threshold=1.5)
    model.save(tmp_path / "m.onnx")
    assert command("export", tmp_path / "m.html", "--model", tmp_path / "m.onnx")[0] == 0
    page = visit((tmp_path / "m.html").as_uri())
    give(page, photo := demo().by_name["rosacea/light01-marked.jpg"].photo)
    shown = rosacea_similarity(page)
    assert 0.1 < shown == pytest.approx(model.check(photo).similarity.rosacea, abs=1e-3)
    expect(page.locator("#result").get_by_text(wording.SYNTHETIC)).to_be_visible()
    expect_outcome(page, CLEAR)
    sheet = summary(page)
    assert (wording.SYNTHETIC in sheet, "It flags a score above +1.5" in sheet) == (True, True)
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


def test_a_model_of_format_1_still_becomes_a_page_with_its_own_answer(command, visit, tmp_path):
    model, face = (
        ROOT / "tests/fixtures" / name for name in ("format-1-screening.onnx", "face.jpg")
    )
    assert command("export", tmp_path / "old.html", "--model", model)[0] == 0
    page = visit((tmp_path / "old.html").as_uri())
    give(page, face.read_bytes())
    shown = rosacea_similarity(page)
    assert shown == pytest.approx(rosacea.check(face, model).similarity.rosacea, abs=1e-3)


@pytest.mark.parametrize("cut", [False, True])
def test_it_works_while_it_arrives_and_owns_up_to_a_cut(cut, visit, red, tmp_path):
    with stand_in_runtime(3_000_000):
        (tmp_path / "a.html").write_bytes(exporting.single_file(stored.shipped()))
    page = visit("about:blank")
    page.clock.install()
    habits = Habits(breaks={".html": ["stall, then drop" if cut else "stall"]})
    with static_host(tmp_path, habits) as address:
        page.goto(f"{address}/a.html", wait_until="commit")
        tick(page, "eye_pain")
        assert rules(page) == ["eye_pain"]
        show(page, "check")
        expect(page.locator(".arriving progress")).to_be_in_viewport()
        give(page, saved(red))
        bar = page.locator("[data-status=loading] progress")
        expect(bar).to_have_attribute("value", re.compile(r"^0\.(0[1-9]|[12])"))
        habits.go.set()
        if cut:
            page.wait_for_timeout(300)
            page.clock.fast_forward(11_000)
            press(page, wording.RELOAD)
            press(page, wording.RETRY)
        expect_outcome(page, RED)
        assert rules(page) == ["eye_pain", "photo"]


def test_a_cut_copy_says_so_before_any_photo_is_chosen(stand_in_page, visit, tmp_path):
    (cut := tmp_path / "cut.html").write_bytes(stand_in_page.read_bytes()[:-5000])
    expect(visit(cut.as_uri()).get_by_text(wording.TROUBLES["cut_short"][0])).to_be_in_viewport()


def short_of_memory(megabytes):
    """A browser that refuses to reserve more, until `megabytes` is raised."""
    return f"""window.megabytes = {megabytes};
    const limit = () => `WebAssembly.Memory = new Proxy(WebAssembly.Memory, {{
        construct(Memory, [wanted]) {{
            if (wanted.maximum / 16 > ${{megabytes}}) throw new RangeError("Out of memory");
            return new Memory(wanted);
        }}
    }});`;
    window.Blob = class extends Blob {{
        constructor(parts, options) {{
            super(options?.type === "text/javascript" ? [limit(), ...parts] : parts, options);
        }}
    }}"""


def test_a_runtime_short_of_memory_says_so_and_can_be_retried(offline_page, visit, red):
    page = visit(offline_page.as_uri(), script=short_of_memory(32))
    give(page, saved(red))
    expect(page.locator("#result")).to_contain_text("short of memory")
    tick(page, "eye_pain")
    assert rules(page) == ["eye_pain"]
    page.evaluate("megabytes = 300")
    show(page, "result")
    press(page, wording.RETRY)
    expect_outcome(page, RED)
