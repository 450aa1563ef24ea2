"""A researcher's work, without the page."""

import threading
from dataclasses import replace

import onnx
import pytest

import rosacea
from rosacea.app.hosting import limits
from rosacea.app.lab import differences, running, state
from rosacea.app.lab.state import Lab
from rosacea.app.lab.store import LabStore
from rosacea.datasets import sources
from rosacea.methods.catalogue import method
from rosacea.modelfile import sealing, stored
from tests.makers import noise, png, saved, write_files, zipped

PCA = method("pca", size=4)
FILES = {
    f"{split}/{name}/{n}.png": saved(noise([n, len(split), len(name)]))
    for split in ("train", "test")
    for name in ("normal", "rosacea")
    for n in range(10)
}


def settled(lab):
    """What the last job has for the page."""
    assert lab.jobs[-1].ended.wait(60)
    return lab.jobs[-1].changes


@pytest.fixture
def lab():
    made = Lab(hosted=True)
    running.read_upload(made, {"mine.zip": zipped(FILES)})
    assert settled(made) == {"data": "mine.zip"}
    return made


def train(lab, chosen=PCA, key="mine.zip"):
    running.start(lab, running.study_of(lab, key, chosen), key, chosen.label)
    return settled(lab)


def edited(lab, key):
    return running.study_of(lab, key, PCA).edited_data()


def test_a_job_is_known_by_its_study(lab):
    go = threading.Event()
    lab.start("Long", lambda workspace: go.wait() and None)
    for size in (4, 4, 5):
        running.start(
            lab, running.study_of(lab, "mine.zip", method("pca", size=size)), "mine.zip", "pca"
        )
    go.set()
    settled(lab)
    assert [each.run.study.subject.size for each in lab.runs.values()] == [4, 5]


def test_validating_marks_test_as_seen(lab):
    train(lab)
    running.start(lab, running.study_of(lab, "mine.zip", lab.runs[1].run.model), "mine.zip", "it")
    settled(lab)
    train(lab)
    assert [each.run.study.after_test for each in lab.runs.values()] == [False, False, True]


def test_test_is_opened_on_purpose_and_later_runs_say_so(lab):
    train(lab)
    first = lab.runs[1]
    assert list(first.run.evaluations) == ["val"]
    assert (first.run.model.card.photos, len(first.run.evaluations["val"].cases)) == ([8, 8], 4)
    running.open_test(lab, first)
    settled(lab)
    assert len(first.run.evaluations["test"].cases) == 20
    lab.sets["mine.zip"].edit(first.run.data.split("test")[0], "rosacea")
    train(lab)
    assert differences.titles(lab.runs) == {
        1: "1: pca on mine.zip, size 4",
        2: "2: pca on mine.zip, size 4, 1 edit, after test was seen",
    }
    assert "after test results" in lab.runs[2].run.notes[0]
    assert differences.between(lab.runs[2], first)["mine/test/normal/0.png"] == (
        "relabelled as rosacea",
        None,
    )


def test_no_run_is_dropped_to_make_room(lab, monkeypatch):
    monkeypatch.setattr(state, "HOSTED", replace(limits.HOSTED, runs=9))
    changes = [train(lab) for _ in range(10)]
    assert list(lab.runs) == list(range(1, 10))
    assert "keeps 9 runs" in changes[-1]["message"]
    assert differences.titles(lab.runs)[2].endswith("as run 1")


def test_a_second_zip_of_the_same_name_is_another_set(lab):
    train(lab)
    running.read_upload(
        lab, {"mine.zip": zipped(dict(zip(FILES, reversed(FILES.values()), strict=True)))}
    )
    assert settled(lab) == {"data": "mine.zip (2)"}
    case = lab.runs[1].run.data.cases[0]
    lab.sets[lab.runs[1].data].edit(case, None)
    assert case.digest not in [each.digest for each in edited(lab, "mine.zip").cases]
    assert len(edited(lab, "mine.zip (2)").cases) == 40


def test_edits_outlast_reading_a_folder_again_but_not_a_changed_photo(tmp_path):
    def read():
        running.read_files(lab, "f", "f", lambda _: dict(sources.walk(tmp_path)))
        settled(lab)
        return lab.sets["f"]

    lab = Lab(hosted=False)
    write_files(tmp_path, FILES)
    first, second, *_ = read().source.cases
    lab.sets["f"].edit(first, "rosacea")
    lab.sets["f"].edit(second, None)
    write_files(tmp_path, {second.name: saved(noise(99))})
    assert [edit.name for edit in read().applying()] == [first.name]
    assert [case.label for case in edited(lab, "f").cases[:3]] == [1, 0, 0]


def test_a_hosted_server_runs_one_job_at_a_time(monkeypatch):
    monkeypatch.setattr(state, "HOSTED", replace(limits.HOSTED, wait_seconds=0))
    first, second, begun, go = Lab(True), Lab(True), threading.Event(), threading.Event()
    for _ in range(2):
        first.start(
            "Long", lambda workspace: begun.set() or {"workers": go.wait() * workspace.workers}
        )
    begun.wait()
    second.start("Short", lambda workspace: None)
    assert "busy with another job" in settled(second)["message"]
    go.set()
    assert (settled(first), len(first.jobs)) == ({"workers": 1}, 1)


def test_a_hosted_job_is_bounded_in_size(lab):
    for heavy in (method("paper"), method("resnet18", size=64)):
        assert "hosted demo" in train(lab, heavy)["message"]
    for files, message in (
        ({"normal/a.png": png(4900, 4900)}, "too large for a hosted demo"),
        ({"labels.csv": b"file,label\n" + b"a,normal\n" * 200_000}, "tables are over"),
        (dict.fromkeys(map(str, range(7000)), b""), "more files than the limit"),
    ):
        running.read_upload(lab, {"big.zip": zipped(files)})
        assert message in settled(lab)["message"]


def test_a_hosted_server_runs_no_visitors_graph(lab):
    running.read_model(lab, "a.onnx", rosacea.with_threshold(None, threshold=0.1).to_onnx())
    assert settled(lab) == {"model": "a.onnx"}
    assert lab.models["a.onnx"].source is stored.shipped()
    other = onnx.load_model_from_string(stored.shipped().to_onnx())
    other.graph.node[0].name = "changed"
    running.read_model(lab, "b.onnx", sealing.seal(other, stored.shipped().card))
    assert "opens only screening models" in settled(lab)["message"]


def test_a_lab_is_kept_for_a_while_and_its_end_is_told():
    shelf = LabStore()
    lab = shelf.lab("a", hosted=True)
    lab.models = {"mine": stored.shipped()}
    lab.used -= 29 * 60
    shelf.sweep()
    assert shelf.lab("a", hosted=True).models
    assert not shelf.lab("b", hosted=True).models
    lab.used -= 31 * 60
    shelf.sweep()
    assert not lab.models
    assert "erased" in shelf.lab("a", hosted=True).view["message"]


def test_a_hosted_model_or_run_is_bounded_before_it_is_read(lab):
    running.read_model(lab, "a.onnx", bytes(8_000_000))
    assert "over the limit of 7 MB" in settled(lab)["message"]
    running.repeat(lab, "mine.zip", "run.zip", zipped({"cases.csv": b"a\n" * 1_000_000}))
    assert "tables are over the limit" in settled(lab)["message"]
