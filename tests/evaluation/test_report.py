"""A report, and its replay."""

import csv
import json
import re
import shutil
import zipfile
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from sklearn.svm import SVC

import rosacea
from rosacea import RosaceaError, Workspace
from rosacea.core.paths import ROOT
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation import record
from rosacea.evaluation.targets import Target
from rosacea.methods.catalogue import method
from rosacea.modelfile import stored
from tests import makers
from tests.browsing import scrolls_sideways
from tests.makers import write_files, zipped

HOSTILE = "=$a$ <script>"
CASES = [case for case in demo().cases if case.groups["redness"] in ("none", "marked")][::3]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """32 photos of which 10 are for test, one of those twice, and two other files."""
    split = ["train"] * 8 + ["val"] * 3 + ["test"] * 5
    rows = [
        f"{n}.jpg,{demo().classes[c.label]},{split[n % 16]},{[HOSTILE, 'b'][n // 16]}"
        for n, c in enumerate(CASES)
    ]
    table = "\n".join(["file,label,split,site", *rows, rows[-1].replace("31.", "copy.")]).encode()
    files = {f"{n}.jpg": c.photo for n, c in enumerate(CASES)} | {"copy.jpg": CASES[-1].photo}
    more = {"labels.csv": table, "a.txt": b"a", "b.txt": b"b"}
    return write_files(tmp_path_factory.mktemp("study"), files | more)


@pytest.fixture(scope="module")
def written(folder, tmp_path_factory, measured):
    return rosacea.report(
        "screening", folder, tmp_path_factory.mktemp("report"), by=["site"], workspace=measured
    ).parent


def rows(file):
    with file.open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def changed(source, target, **details):
    with zipfile.ZipFile(source) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    contents["run.json"] = json.dumps(json.loads(contents["run.json"]) | details).encode()
    target.write_bytes(zipped(contents))
    return target


def test_its_figures_are_the_evaluations(written, folder, measured):
    expected = rosacea.evaluate("screening", folder, workspace=measured)
    page = BeautifulSoup((written / "report.html").read_text("utf-8"), "html.parser")
    assert [int(row["photos"]) for row in rows(written / "flow.csv")][:4] == [35, 33, 11, 10]
    assert float(rows(written / "metrics.csv")[1]["recall_low"]) == expected.metrics["recall"].low
    assert [int(row["photos"]) for row in rows(written / "subgroups.csv")] == [10, 5, 5]
    assert f"Sensitivity {expected.metrics['recall']}" in page.select_one("#methods").text
    assert "16 training, 6 validation, 11 test" in page.select_one("#methods").text
    assert "Exact duplicates: 1" in page.text
    assert len(list(written.glob("*.svg"))) == len(page.select("img")) == 9


def test_it_shows_no_face_and_text_stays_text(written, visit, axe):
    page = BeautifulSoup((written / "report.html").read_text("utf-8"), "html.parser")
    assert all(image["src"].startswith("data:image/svg") for image in page.select("img"))
    assert not any("<image" in file.read_text("utf-8") for file in written.glob("*.svg"))
    assert not page.select("script")
    assert HOSTILE in "".join(ElementTree.parse(written / "subgroups.svg").getroot().itertext())
    shown = visit((written / "report.html").as_uri())
    assert not scrolls_sideways(shown)
    assert axe(shown, "html") == []


@pytest.mark.parametrize("options", [[], ["--by", "surname", "--by", "born", "--unit", "person"]])
def test_only_the_private_folder_names_a_file_or_a_patient(options, command, tmp_path):
    names = [f"Ward7/scan_MRN77{n}.jpg" for n in range(3)]
    lines = [f"{name},normal,MRN77{n},Smith{n},1971-03-0{n + 1}" for n, name in enumerate(names)]
    table = "\n".join(["file,label,patient,surname,born", *lines, "Smith9.jpg,normal"]).encode()
    files = {name: case.photo for name, case in zip(names, CASES[-3:], strict=True)}
    photos = write_files(tmp_path / "clinic", files | {"Smith.csv": table, "Smith8.jpg": b""})
    assert command("report", photos, *options, "-o", photos / "out")[0] == 0
    with zipfile.ZipFile(photos / "out/run.zip") as archive:
        written = [*map(archive.read, archive.namelist())]
    written += [file.read_bytes() for file in (photos / "out").glob("*.*") if file.suffix != ".zip"]
    assert not re.search(b"mrn77|smith|1971-03|ward7", b"".join(written))
    assert not re.search(b"MRN77|Smith|Ward7", b"".join(written))
    assert [row["file"] for row in rows(photos / "out/private/cases.csv")] == names
    for number, name in enumerate(names):
        (photos / name).rename(photos / f"{9 - number}.jpg")
    assert command("replay", photos / "out", photos)[0] == 0


def test_a_runs_rows_tell_nothing_by_their_order_or_by_several_columns(tmp_path, measured):
    def saved_run(names):
        lines = [
            f"{name}.jpg,{demo().classes[case.label]},{('train', 'test')[n % 2]},"
            f"{n // 2 % 2},{n // 2 % 3}"
            for n, (name, case) in enumerate(zip(names, CASES, strict=True))
        ]
        files = {f"{name}.jpg": case.photo for name, case in zip(names, CASES, strict=True)}
        table = "\n".join(["file,label,split,sex,site", *lines]).encode()
        folder = write_files(tmp_path / names[0], files | {"a.csv": table})
        data = rosacea.load_data(folder, workspace=measured)
        run = makers.ran(
            method("sklearn.ensemble.RandomForestClassifier"), data, measured, by=("sex", "site")
        )
        return record.read(record.to_zip(run), "")

    names = [f"{n:02}" for n in range(32)]
    first, second = saved_run(names), saved_run(names[::-1])
    assert (first.labels, first.cases) == (second.labels, second.cases)
    assert first.labels.splitlines()[0] == b"file,label,split,person,sex"


def test_a_replay_needs_no_option_and_says_when_labels_have_changed(command, tmp_path):
    lines = [f"{n}.png,{n % 2},{n // 2}" for n in range(24)]
    files = {f"{n}.png": makers.saved(makers.noise(n)) for n in range(24)}
    photos = write_files(
        tmp_path / "a", files | {"a.csv": "\n".join(["key,grade,MRN", *lines]).encode()}
    )
    asked = "--column file=key --column label=grade --column person=MRN --class 0=normal "
    asked += "--class 1=rosacea"
    command(
        "report",
        photos / "a.csv",
        *asked.split(),
        "--method",
        "pca",
        "--size",
        4,
        "--folds",
        3,
        "-o",
        tmp_path / "out",
    )
    code, out, _ = command("replay", tmp_path / "out", photos / "a.csv")
    assert (code, "changed" in out) == (0, False)
    (photos / "a.csv").write_text("\n".join(["key,grade,MRN", "0.png,1,0", *lines[1:]]))
    code, out, _ = command("replay", tmp_path / "out", photos)
    assert (code, "Every figure agrees" in out, "1 of them have changed" in out) == (0, True, True)


def test_one_class_gets_a_report_with_faces_on_request_and_no_stale_curve(
    written, command, tmp_path
):
    again = shutil.copytree(written, tmp_path / "again")
    photos = write_files(
        tmp_path / "one", {f"normal/{n}.jpg": c.photo for n, c in enumerate(CASES[-3:])}
    )
    assert command("report", photos, "--faces", "-o", again)[0] == 0
    text = (again / "report.html").read_text("utf-8")
    assert "needs held-out photos of both classes" in text
    assert text.count("data:image/jpeg") == 3 + 3
    assert not (again / "roc.svg").exists()
    assert command("replay", again / "run.zip", photos)[0] == 0


def test_it_replays_from_a_moved_folder_and_notices_another_photo(
    written, folder, command, tmp_path, measured
):
    moved = shutil.copytree(folder, tmp_path / "elsewhere" / "photos")
    found = rosacea.replay(written / "run.zip", moved.parent, workspace=measured)
    assert (bool(found), found.compared > 100) == (True, True)

    plain = changed(written / "run.zip", tmp_path / "plain.zip", checks={})
    (moved / "15.jpg").write_bytes(demo().cases[1].photo)
    code, out, _ = command("replay", plain, moved)
    assert code == 1
    assert "test photos" in out
    assert "The photos are not those of the run." in out


def test_one_altered_figure_is_named(written, folder, tmp_path, measured):
    results = record.load(written).details["results"]
    results["test"]["intervals"]["auc"][0] -= 0.01
    file = changed(written / "run.zip", tmp_path / "run.zip", results=results, checks={})
    found = rosacea.replay(file, folder, workspace=measured)
    assert [row["figure"] for row in found.differences] == ["test intervals auc low"]


@pytest.mark.parametrize(
    "subject",
    [
        lambda: method("knn-l2", size=8),
        lambda: method("screening", stored.shipped(), prior=5.0),
        lambda: method("sklearn.svm.SVC", C=0.5),
        lambda: rosacea.load(ROOT / "tests/fixtures/format-1-paper.onnx"),
    ],
)
def test_every_kind_of_run_replays(subject, folder, tmp_path, measured):
    data = makers.edited(rosacea.load_data(folder, workspace=measured), {"0.jpg": None})
    run = makers.ran(
        subject(), data, Workspace(cache=measured.cache), target=Target("specificity", 0.3)
    )
    (tmp_path / "run.zip").write_bytes(record.to_zip(run))
    assert rosacea.replay(tmp_path / "run.zip", folder, workspace=measured).differences == []


def test_a_runs_file_cannot_name_code_to_run(written, folder, tmp_path, measured):
    file = changed(written / "run.zip", tmp_path / "run.zip", method="antigravity.fly")
    with pytest.raises(RosaceaError, match="Give it as model"):
        rosacea.replay(file, folder)
    run = makers.ran(method(SVC()), rosacea.load_data(folder), measured)
    file.write_bytes(record.to_zip(run))
    assert rosacea.replay(file, folder, model=SVC(), workspace=measured)
    assert not rosacea.replay(file, folder, model=SVC(C=9, gamma=1), workspace=measured)


def test_the_first_releases_run_replays_with_its_counts_and_says_what_has_changed():
    """The demo photos have been drawn again since, and intervals now allow for people."""
    found = rosacea.replay(ROOT / "tests/fixtures/run-1.zip", "demo")
    assert found.compared == 172
    assert not any(re.search("(tp|fp|tn|fn|outcome)$", row["figure"]) for row in found.differences)
    assert "from release 0.1.0" in found.verdict


@pytest.mark.parametrize(("name", "count"), [("run-2.zip", 190), ("run-3.zip", 320)])
def test_a_run_on_an_earlier_skin_network_opens_and_says_why_it_differs(name, count, measured):
    found = rosacea.replay(ROOT / "tests/fixtures" / name, "demo", workspace=measured)
    assert found.compared == count
    assert not any(re.search("(photos|seen|shared)$", row["figure"]) for row in found.differences)
    assert all(None not in (row["recorded"], row["now"]) for row in found.differences)
    assert "The run is from release" in found.verdict


@pytest.mark.parametrize("content", [b"", b"PK", zipped({"run.json": b"[]", "cases.csv": b""})])
def test_another_file_is_no_run(content, command, tmp_path):
    (tmp_path / "run.zip").write_bytes(content)
    code, _, errors = command("replay", tmp_path / "run.zip", "demo")
    assert (code, "is not a run's ZIP file" in errors) == (2, True)
