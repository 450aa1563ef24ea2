import re
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import psutil
import pytest
import requests
from playwright.sync_api import expect

import rosacea
from rosacea.core.paths import EXAMPLES
from rosacea.datasets.synthetic.demo import demo
from tests import serving
from tests.browsing import scrolls_sideways
from tests.makers import resized, saved, write_files, zipped
from tests.serving import DESKTOP, PHONE, give, peak_memory

HOSTILE = "=cmd <img src=x> **b**"


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def current_run(page):
    return page.get_by_role("combobox", name="Run")


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def tab(page, name):
    expect(page.get_by_test_id("stException")).to_have_count(0)
    assert not scrolls_sideways(page)
    page.get_by_role("tab", name=name).dispatch_event("click")


def exported(page, button, file):
    press(page, button)
    with page.expect_download() as download:
        press(page, f"Download {file}")
    return download.value.path()


def arrive(server, visit, viewport=DESKTOP):
    page = visit(f"{server.url}/researcher", viewport)
    expect(current_run(page)).to_have_value("1: screening on Demo set (synthetic)")
    return page


def upload_zip(page, content, name="mine.zip"):
    choose(page, "Data", "Upload a ZIP")
    expect(page.get_by_text("Choose a ZIP file")).to_be_visible()
    give(page, content, name)


def test_the_whole_round(hosted, visit):
    page = arrive(hosted, visit)
    names = {"normal": "Healthy", "rosacea": "cases"}
    cases = [c for c in demo().cases if c.groups["redness"] in ("trace", "marked")]
    files = {
        f"{c.split}\\{names[c.name.split('/')[0]]}\\{HOSTILE}{n}.jpg": c.photo
        for n, c in enumerate(cases)
    }
    upload_zip(page, zipped(files | {"notes.txt": b"hello"}))
    expect(page.get_by_text("Which class is “cases”?")).to_be_visible()
    page.get_by_test_id("stForm").get_by_text("rosacea", exact=True).click()
    press(page, "Use these answers")
    expect(current_run(page)).to_have_value("2: screening on mine.zip")
    expect(page.get_by_text("Files left out: 1. See")).to_be_visible()
    expect(page.get_by_role("radio", name="test")).to_have_count(0)

    press(page, "Labelled rosacea, called rosacea")
    expect(page.get_by_role("heading", name="Labelled rosacea, called rosacea")).to_be_visible()
    press(page, "Open case")
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".tiles img")).to_have_count(4)
    expect(dialog.locator(".case")).to_contain_text(HOSTILE)
    expect(dialog.locator(".region")).to_have_count(6)
    expect(page.locator("img[src=x]")).to_have_count(0)
    press(dialog, "Exclude")
    expect(page.get_by_text("Label edits: 1")).to_be_visible()

    # Other pages, a reload and a lost link cost nothing.
    page.get_by_role("link", name="Self-check").click()
    page.context.set_offline(True)
    page.wait_for_timeout(1000)
    page.context.set_offline(False)
    page.get_by_role("link", name="For researchers").click()
    expect(current_run(page)).to_have_value("2: screening on mine.zip")
    expect(page.get_by_text("now excluded")).to_be_visible()

    press(page, "Open test")
    press(page, "Open the test split")
    expect(page.get_by_role("radio", name="test")).to_be_checked()
    page.get_by_role("button", name="Retrain").dblclick()
    expect(current_run(page)).to_have_value("3: screening on mine.zip, 1 edit, after test was seen")
    tab(page, "Compare")
    expect(page.locator(".table").first).to_contain_text("excluded")
    expect(page.locator(".table").last).to_contain_text("sensitivity")
    expect(page.locator(".heat")).to_have_count(2)

    tab(page, "Threshold")
    press(page, "Choose the threshold")
    expect(page.get_by_text("too few to show 95% sensitivity. That takes 59")).to_be_visible()
    page.get_by_label("Per cent", exact=True).fill("60")
    page.keyboard.press("Enter")
    press(page, "Choose the threshold")
    expect(current_run(page)).to_have_value(re.compile("4: .*60% sensitivity"))
    tab(page, "Runs and export")
    file = exported(page, "Export run 4's model as an ONNX file", "run-4.onnx")
    assert "60% sensitivity: it is right on 4 of the 6" in rosacea.load(file).card.notes[-1]

    tab(page, "Report")
    report = exported(page, "Make the report", "report-4-val.zip")
    with zipfile.ZipFile(report) as archive:
        assert "relabelled 0 and excluded 1" in archive.read("report.html").decode()
    page.get_by_text("Replay a run", exact=True).click()
    expect(page.get_by_text("Choose a run or report ZIP")).to_be_visible()
    give(page, report.read_bytes(), "report.zip")
    expect(page.get_by_text("Every figure agrees")).to_be_visible(timeout=60_000)

    page.get_by_text("Validate a model").click()
    expect(page.get_by_text("Upload a model file")).to_be_visible()
    give(page, file.read_bytes(), "theirs.onnx")
    expect(page.get_by_role("combobox", name="Model")).to_have_value("theirs.onnx")
    choose(page, "Data", "Demo set")
    expect(page.get_by_text("Read the demo set")).to_be_visible()
    page.get_by_role("button", name="Validate", exact=True).click()
    expect(current_run(page)).to_have_value(re.compile("5: theirs.onnx on Demo set"))

    # Another visitor sees none of it, and still gets the shipped model.
    other = arrive(hosted, visit)
    other.goto(hosted.url)
    give(other, (EXAMPLES / "red.jpg").read_bytes())
    expect(other.locator(".numbers [data-slot=similarity-1]")).to_have_text(
        f"{rosacea.check(EXAMPLES / 'red.jpg').similarity.rosacea:+.3f}"
    )
    press(page, "Erase everything")
    press(page, "Yes, do it")
    expect(current_run(page)).to_have_value("1: screening on Demo set (synthetic)")


def test_every_view_works_on_a_phone(hosted, visit, axe):
    page = arrive(hosted, visit, PHONE)
    expect(page.locator(".st-key-matrix")).to_be_in_viewport(ratio=1)
    expect(page.locator(".figures").first).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Open case").first).to_be_visible()
    assert axe(page, ".rc, .st-key-matrix") == []
    recall = page.locator(".figures > div", has_text="Recall").last
    own = recall.inner_text()
    tab(page, "Threshold")
    expect(page.locator(".charts img")).to_have_count(2)
    expect(recall).to_have_text(own, use_inner_text=True)

    tab(page, "Groups and folds")
    press(page, "Cross-validate")
    expect(page.get_by_text("160 photos")).to_be_visible()
    press(page, "Open case")
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".region")).to_have_count(6)
    normal, red = map(float, re.findall(r"[+-]0\.\d{4}", dialog.locator(".case").inner_text()))
    shares = map(float, dialog.locator(".region td:last-child").all_inner_texts())
    assert sum(shares) == pytest.approx(red - normal, abs=0.003)
    page.keyboard.press("Escape")

    tab(page, "Audit")
    press(page, "Run the audit")
    press(page, "Cancel")
    expect(page.get_by_text("It was cancelled")).to_be_visible()
    press(page, "Run the audit")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    tab(page, "What it learned")
    expect(page.get_by_role("img", name="Discriminant")).to_be_visible(timeout=60_000)
    tab(page, "Audit")
    expect(page.get_by_text(re.compile("passes the audit on .* synthetic"))).to_be_visible()
    tab(page, "Try a photo")
    expect(page.get_by_text("a photo for this run's model")).to_be_visible()
    give(page, (EXAMPLES / "red.jpg").read_bytes())
    expect(page.locator("[data-outcome]")).to_have_attribute("data-outcome", "resembles_rosacea")
    tab(page, "Errors")
    press(page, "Retrain")
    page.get_by_role("link", name="See run 2").click()
    expect(current_run(page)).to_be_in_viewport()


def test_an_upload_is_refused_with_a_sentence_or_outlasts_a_lost_link(hosted, visit, tmp_path):
    page = arrive(hosted, visit)
    upload_zip(page, b"no zip")
    expect(page.get_by_text("is not a ZIP file")).to_be_visible()
    expect(page.get_by_role("button", name="Retrain")).to_be_disabled()
    with (large := tmp_path / "large.zip").open("wb") as stream:
        stream.truncate(90 * 2**20)
    page.locator("input[type=file]").set_input_files(large)
    expect(page.get_by_text("That is 90 MB, and the limit here is 80 MB")).to_be_visible()

    folder = write_files(tmp_path / "few", {c.name: c.photo for c in demo().cases[::7]})
    choose(page, "Data", "Upload a folder")
    expect(page.get_by_text("Choose a folder")).to_be_visible()
    page.route("**/api/upload*rosacea*", lambda route: route.abort(), times=1)
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.get_by_text("The connection dropped")).to_be_visible()
    expect(current_run(page)).to_have_value("2: screening on few")
    expect(page.get_by_text("Read few: 28 photos")).to_be_visible()
    tab(page, "Data health")
    expect(page.get_by_text("Leaks between splits")).to_be_visible()


def test_people_and_splits_are_asked_about_and_each_person_can_get_one_result(hosted, visit):
    page = arrive(hosted, visit)
    cases = [c for c in demo().cases if c.groups["skin tone"] == "light"]
    files = {
        f"{'holdout' if c.person > 'light09' else 'train'}/{c.person}/{c.name}": c.photo
        for c in cases
    }
    upload_zip(page, zipped(files))
    for question, answer in (("Which split is “holdout”?", "test"), ("may name each", "folder 2")):
        expect(page.get_by_text(question)).to_be_visible()
        page.get_by_test_id("stForm").get_by_text(answer, exact=True).click()
        press(page, "Use these answers")
    expect(current_run(page)).to_have_value("2: screening on mine.zip")
    expect(page.get_by_text("8 photos, with")).to_be_visible()
    page.get_by_text("person", exact=True).click()
    press(page, "Retrain")
    expect(current_run(page)).to_have_value("3: screening on mine.zip, by person")
    expect(page.get_by_text("4 people, with")).to_be_visible()


def test_researchers_cannot_crowd_out_the_self_check(visit, red, tmp_path):
    with serving.serving(serving.HOSTED, tmp_path) as server, peak_memory(server.pid) as peak:
        page = arrive(server, visit)
        with page.expect_request("**/api/upload*") as sent:
            upload_zip(page, b"no zip")

        def send(upload, size, content):
            query = {"upload": upload, "kind": "data", "count": 1, "size": size, "file": "a.zip"}
            headers = {"X-Lab": sent.value.headers["x-lab"]}
            return requests.post(f"{server.url}/api/upload", content, params=query, headers=headers)

        assert send("a lie", 10, bytes(1000)).status_code == 413
        assert requests.put(f"{server.url}/_stcore/upload_file/a/b", b"x").status_code == 404
        # Each of these sets stays in the lab, until one finds no room.
        heavy = zipped(
            {"cases/a.jpg": saved(red), "cases/b": np.random.default_rng(0).bytes(70 << 20)}
        )
        with ThreadPoolExecutor(4) as pool:
            sending = [pool.submit(send, n, len(heavy), heavy) for n in range(2)]
            wait(sending, 10)
            sending += [pool.submit(send, n, len(heavy), heavy) for n in range(2, 4)]
            photo = saved(
                resized(red, 3500), "HEIF", quality=50, enc_params={"preset": "ultrafast"}
            )
            reply = requests.post(f"{server.url}/api/check", photo).json()
            psutil.Process(server.pid).kill()
    assert reply["outcome"] == "resembles_rosacea"
    assert peak[0] < 640
