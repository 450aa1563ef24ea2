import csv
import re
import zipfile

import pytest
from playwright.sync_api import expect

import rosacea
from rosacea.core.paths import EXAMPLES
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation.compare import paired
from rosacea.photos.decoding import decode
from tests.app.researching import (
    answer,
    arrive,
    choose,
    current_run,
    downloaded,
    go,
    open_case,
    press,
    tab,
    upload,
    upload_zip,
)
from tests.makers import resized, saved, write_files, zipped
from tests.serving import PHONE, give

HOSTILE = "=cmd <img src=x> **b**"
NEXT_AT_ONCE = """() => new MutationObserver((_, observer) => {
    if (!document.querySelector(".rc.keys")) return;
    observer.disconnect();
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true}));
}).observe(document.body, {childList: true, subtree: true})"""
"""Presses the key in the instant in which a case is drawn."""


@pytest.fixture(autouse=True)
def without_pandas(hosted):
    """With it loaded, a hosted demo soon has no room for any upload."""
    yield
    assert "import of pandas" not in hosted.log


def test_from_an_upload_to_a_report(hosted, visit):
    page = arrive(hosted, visit)
    names = {"normal": "Healthy", "rosacea": "cases"}
    cases = [c for c in demo().cases if c.groups["redness"] in ("trace", "marked")]
    files = {
        f"{c.split}\\{names[c.name.split('/')[0]]}\\{HOSTILE}{n}.jpg": c.photo
        for n, c in enumerate(cases)
    }
    leak = {"test/Healthy/copy.jpg": next(c.photo for c in cases if c.split == "train")}
    upload_zip(page, zipped(files | leak | {"notes.txt": b"hello"}))
    answer(page, "Which class is “cases”?", "normal")
    expect(page.get_by_role("row", name="train")).to_have_text("train66066")
    page.get_by_test_id("stForm").get_by_text("rosacea", exact=True).click()
    press(page, "Change the answers")
    expect(page.get_by_role("row", name="train")).to_have_text("train333366")
    expect(page.get_by_role("row", name="notes.txt")).to_contain_text("not a photo")

    leaks = page.locator("[class*=st-key-fault-Leaks]")
    expect(leaks.locator(".tile", has_text="copy.jpg").locator("img")).to_be_visible()
    leaks.get_by_role("button", name="Exclude 1 photo").dblclick()
    expect(page.get_by_text("Your edits: 1", exact=True)).to_be_visible()
    expect(leaks).to_have_count(0)
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(leaks).to_be_visible()
    press(page, "Train on it")
    press(page, "Train", exact=True)
    expect(current_run(page)).to_have_value("2: screening")
    expect(page.get_by_role("radio", name="test")).to_have_count(0)

    press(page, "Labelled rosacea, called rosacea")
    expect(page.get_by_role("heading", name="Labelled rosacea, called rosacea")).to_be_visible()
    case = open_case(page)
    expect(case.locator(".near img")).to_have_count(4)
    expect(case.locator("h3").first).to_contain_text(HOSTILE)
    expect(case.locator(".region")).to_have_count(6)
    expect(page.locator("img[src=x]")).to_have_count(0)
    page.keyboard.press("x")
    expect(case.locator("mark")).to_have_text("now excluded")
    page.keyboard.press("Escape")

    # Other pages, a reload and a lost link cost nothing.
    go(page, "Self-check")
    expect(page.locator("iframe")).to_be_visible()
    page.context.set_offline(True)
    page.wait_for_timeout(1000)
    page.context.set_offline(False)
    page.reload()
    page.get_by_role("link", name="For researchers").click()
    expect(current_run(page)).to_have_value("2: screening")
    expect(page.get_by_text("now excluded")).to_be_visible()

    press(page, "Open test")
    press(page, "Open the test split")
    expect(page.get_by_role("radio", name="test")).to_be_checked()
    page.get_by_role("button", name="Retrain with your changes").dblclick()
    expect(current_run(page)).to_have_value("3: screening, 1 edit, after test was seen")

    tab(page, "Charts")
    press(page, "Choose the threshold")
    expect(page.get_by_role("alert")).to_contain_text("to show 95% sensitivity. That takes 59")
    page.get_by_label("Per cent", exact=True).fill("60")
    page.keyboard.press("Enter")
    press(page, "Choose the threshold")
    expect(current_run(page)).to_have_value(re.compile("4: .*60% sensitivity"))
    go(page, "Export")
    file = downloaded(page, "Download run-4.onnx", "run-4.onnx")
    assert "60% sensitivity: it is right on 4 of the 6" in rosacea.load(file).card.notes[-1]
    report = downloaded(page, "Download the report", "report-4-val.zip")
    with zipfile.ZipFile(report) as archive:
        assert "relabelled 0 and excluded 1" in archive.read("report.html").decode()

    go(page, "Train")
    page.get_by_text("Replay a run", exact=True).click()
    upload(page, "Choose a run or report ZIP", report.read_bytes(), "report.zip")
    expect(page.get_by_text("Every figure agrees")).to_be_visible(timeout=60_000)
    page.get_by_text("Validate a model").click()
    upload(page, "Upload a model file", file.read_bytes(), "theirs.onnx")
    expect(page.get_by_role("combobox", name="Model")).to_have_value("theirs.onnx")
    choose(page, "Data", "Demo set")
    expect(current_run(page)).to_have_value("1: screening")
    press(page, "Validate", exact=True)
    expect(current_run(page)).to_have_value(re.compile("5: theirs.onnx"))

    # Another visitor sees none of it, and still gets the shipped model.
    other = arrive(hosted, visit)
    other.goto(hosted.url)
    give(other, (EXAMPLES / "red.jpg").read_bytes())
    expect(other.locator(".numbers [data-slot=similarity-1]")).to_have_text(
        f"{rosacea.check(EXAMPLES / 'red.jpg').similarity.rosacea:+.3f}"
    )
    go(page, "Export")
    press(page, "Erase everything")
    press(page, "Yes, do it")
    expect(current_run(page)).to_have_value("1: screening")


@pytest.fixture(scope="module")
def on_val(measured):
    """What the page's first run should show."""
    return rosacea.evaluate("screening", "demo", "val", workspace=measured)


def test_any_photo_can_be_found_gone_through_and_relabelled(hosted, visit, on_val):
    page = arrive(hosted, visit, {"width": 1280, "height": 800})
    shades = [
        page.locator(f".matrix td.{kind}").first.evaluate(
            "e => getComputedStyle(e).backgroundColor"
        )
        for kind in ("right", "wrong")
    ]
    (right_red, _, right_blue), (wrong_red, _, wrong_blue) = (
        [*map(float, re.findall(r"[\d.]+", each))] for each in shades
    )
    assert (right_blue > right_red, wrong_red > wrong_blue) == (True, True)
    press(page, "Labelled normal, called normal")
    expect(page.locator(".tile .name")).to_have_text([c.name for c, _ in on_val.cell(0, 0)])
    expect(page.locator(".tile").first).to_be_in_viewport(ratio=1)

    go(page, "Photos")
    press(page, "Page 4")
    expect(page.locator(".tile .name").first).to_have_text(sorted(demo().by_name)[72])
    choose(page, "Split", "val")
    choose(page, "Sort by", "lowest score")
    by_score = [case.name for case, _ in sorted(on_val, key=lambda pair: pair[1].score)]
    expect(page.locator(".tile .name")).to_have_text(by_score[:24])
    choose(page, "Column", "skin tone")
    choose(page, "Group", "dark")
    page.get_by_role("textbox", name="Name").press_sequentially("ROSACEA/", delay=60)
    wanted = [name for name in by_score if name.startswith("rosacea/dark")]
    expect(page.locator(".tile .name")).to_have_text(wanted)

    page.evaluate(NEXT_AT_ONCE)
    case = open_case(page)
    expect(case.locator("h3").first).to_have_text(wanted[1])
    width = case.locator(".zoom img").bounding_box()["width"]
    case.locator(".zoom").click()
    assert case.locator(".zoom img").bounding_box()["width"] == pytest.approx(2.5 * width, abs=2)
    page.keyboard.press("1")
    expect(case.locator("mark")).to_have_text("now normal")
    page.keyboard.press("u")
    expect(case.locator("mark")).to_have_count(0)
    # However quickly they come, each key acts on the photo that the others have led to.
    for key in ("ArrowLeft", "x", "ArrowRight", "ArrowRight", "1", "ArrowRight", "Escape"):
        page.keyboard.press(key)
    marked = page.locator(".gallery .tile", has_text="was rosacea")
    expect(marked).to_have_text(
        [re.compile(f"{wanted[0]}.*excluded", re.S), re.compile(f"{wanted[2]}.*normal", re.S)]
    )
    open_case(page)
    nearest = case.locator(".near .name").first.inner_text()
    case.locator(".near .tile").first.click()
    expect(case.locator("h3").first).to_have_text(nearest)
    page.keyboard.press("Escape")

    press(page, "Clear the filters")
    choose(page, "Split", "test")
    expect(page.get_by_text("32 of 192 photos")).to_be_visible()
    expect(open_case(page)).to_contain_text("It gets a result once the test split is opened")
    expect(page.locator(".called, .region")).to_have_count(0)


def point(page, chart, number):
    """Move the pointer to a point of a chart."""
    mark = page.locator(".js-plotly-plot").nth(chart).locator(".scatterlayer .point").nth(number)
    mark.scroll_into_view_if_needed()
    mark.hover(force=True)
    mark.hover(force=True, position={"x": 2, "y": 2})
    return page.locator(".hovertext")


def test_a_chart_gives_its_threshold_and_opens_its_photo(hosted, visit, on_val, measured):
    page = arrive(hosted, visit)
    tab(page, "Charts")
    expect(page.locator(".js-plotly-plot")).to_have_count(5)
    threshold = float(on_val.curves.thresholds[5])
    expect(point(page, 0, 5)).to_contain_text(f"Threshold {threshold:+.3g}")
    page.mouse.down()
    page.mouse.up()
    tried = rosacea.evaluate("screening", "demo", "val", threshold=threshold, workspace=measured)
    recall = page.locator(".figures > div", has_text="Recall").locator("b")
    expect(recall).to_have_text(f"{tried.metrics['recall'].value:.3f}")
    press(page, f"Keep {threshold:+.3g}")
    expect(current_run(page)).to_have_value(f"2: screening, threshold {threshold:g}")
    expect(page.get_by_label("Flag a score above")).to_have_value(f"{threshold:.4g}")
    expect(recall).to_have_text(f"{tried.metrics['recall'].value:.3f}")

    name = next(case.name for case in on_val.cases if case.label == 0)
    expect(point(page, 2, 0)).to_contain_text(name)
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".case h3").first).to_have_text(name)


def test_comparing_is_one_step_and_a_deleted_model_is_missed(hosted, visit, on_val, measured):
    page = arrive(hosted, visit)
    go(page, "Compare")
    for name in ("Screening: whitened", "KNN with L2 metric after", "the shipped model"):
        press(page, name)
        expect(page.get_by_role("button", name=name, pressed=True)).to_be_visible()
    press(page, "Compare", exact=True)
    rows = page.locator(".ranking tbody tr")
    expect(rows).to_have_count(3)
    shipped = rosacea.evaluate(None, "demo", "val", workspace=measured)
    expect(rows.filter(has_text="shipped")).to_contain_text(f"{shipped.metrics['auc'].value:.3f}")
    expect(rows.last).to_contain_text("knn")
    choose(page, "Against run", "against run 1")
    difference = paired(shipped, on_val).figures["sensitivity"]
    expect(page.get_by_role("cell", name=str(difference)).first).to_be_visible()
    saved = csv.DictReader(downloaded(page, "Download these", "ranking.csv").open())
    row = next(each for each in saved if "shipped" in each["run"])
    assert float(row["sensitivity_difference_low"]) == pytest.approx(difference.low)
    page.get_by_role("radio", name="person").click()
    expect(rows.first).to_contain_text("14 people")
    press(page, "False clears")
    expect(page.locator("[aria-sort]")).to_have_text("False clears")

    go(page, "Train")
    page.get_by_text("Validate a model").click()
    choose(page, "Model", "run 2's model")
    go(page, "Export")
    choose(page, "Run", "2: knn")
    expect(page.get_by_text("It has no file")).to_be_visible()
    expect(page.get_by_role("button", name="Download run-2")).to_have_count(0)
    press(page, "Delete run 2")
    press(page, "Yes, do it")
    expect(page.get_by_role("dialog")).to_have_count(0)
    go(page, "Train")
    expect(page.get_by_role("alert")).to_contain_text("run 2's model, which has been deleted")
    expect(page.get_by_role("button", name="Validate", exact=True)).to_be_disabled()


def test_every_view_works_on_a_phone(hosted, visit, axe):
    page = arrive(hosted, visit, PHONE)
    expect(page.locator(".matrix")).to_be_in_viewport(ratio=1)
    expect(page.locator(".tile img").first).to_be_visible()
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_timeout(500)
        assert axe(page) == []
    press(page, "Labelled rosacea, called rosacea")
    expect(page.locator(".tile").first).to_be_in_viewport()

    tab(page, "Checks")
    press(page, "Cross-validate")
    expect(page.get_by_text("160 photos")).to_be_visible()
    case = open_case(page)
    expect(case.locator(".region")).to_have_count(6)
    normal, red = map(
        float, re.findall(r"[+-]0\.\d{4}", case.locator(".similarities").inner_text())
    )
    shares = map(float, case.locator(".region td:last-child").all_inner_texts())
    assert sum(shares) == pytest.approx(red - normal, abs=0.003)
    page.keyboard.press("Escape")

    press(page, "Run the audit")
    press(page, "Cancel")
    expect(page.get_by_role("status").filter(has_text="was cancelled")).to_be_visible()
    press(page, "Run the audit")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    go(page, "Train")
    expect(page.get_by_role("img", name="Discriminant")).to_be_visible(timeout=60_000)
    upload(page, "Try a photo on this model", (EXAMPLES / "red.jpg").read_bytes(), "a.jpg")
    expect(page.locator("[data-outcome]")).to_have_attribute("data-outcome", "resembles_rosacea")
    go(page, "Results")
    expect(page.get_by_text(re.compile("passes the audit on .* synthetic"))).to_be_visible()
    for name in ("Photos", "Compare", "Export", "Data"):
        go(page, name)


def test_an_upload_is_refused_with_a_sentence_or_outlasts_a_lost_link(hosted, visit, tmp_path):
    page = arrive(hosted, visit)
    upload_zip(page, b"no zip")
    expect(page.get_by_role("alert")).to_contain_text("is not a ZIP file")
    with (large := tmp_path / "large.zip").open("wb") as stream:
        stream.truncate(90 * 2**20)
    page.get_by_label("Choose a ZIP file").set_input_files(large)
    expect(page.locator(".failure", has_text="90 MB, and the limit here is 80")).to_be_visible()

    files = {c.name: c.photo for c in demo().cases[::7]}
    files |= {n: saved(resized(decode(c), 60)) for n, c in files.items() if "rosacea" in n}
    page.route("**/api/upload*rosacea*", lambda route: route.abort(), times=1)
    page.get_by_label("Choose a folder").set_input_files(write_files(tmp_path / "few", files))
    expect(page.get_by_text("The connection dropped")).to_be_visible()
    expect(page.get_by_text("28 photos in few")).to_be_visible()
    expect(page.locator(".tile", has_text="face too small").first).to_contain_text("rosacea/")


def test_people_and_splits_are_asked_about_and_each_person_can_get_one_result(hosted, visit):
    page = arrive(hosted, visit)
    cases = [c for c in demo().cases if c.groups["skin tone"] == "light"]
    files = {
        f"{'holdout' if c.person > 'light09' else 'train'}/{c.person}/{c.name}": c.photo
        for c in cases
    }
    upload_zip(page, zipped(files))
    answer(page, "Which split is “holdout”?", "test")
    answer(page, "may name each", "folder 2")
    press(page, "Train on it")
    page.get_by_role("radio", name="person").click()
    press(page, "Train", exact=True)
    expect(current_run(page)).to_have_value("2: screening, by person")
    expect(page.get_by_text("4 people, with")).to_be_visible()
    go(page, "Photos")
    expect(open_case(page)).to_contain_text("person: light1")
