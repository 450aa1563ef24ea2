"""A researcher's work, without the page."""

import json
import threading
from collections import Counter
from dataclasses import replace

import onnx
import pytest

import rosacea
from rosacea.app.hosting import limits
from rosacea.app.lab import browsing, ranking, running, sets, state
from rosacea.app.lab.state import Lab
from rosacea.app.lab.store import LabStore
from rosacea.datasets import sources
from rosacea.datasets.dataset import digest
from rosacea.evaluation import report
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
    """What the jobs have for the page, since it last asked."""
    while lab.waiting:
        assert lab.waiting[0].ended.wait(60)
    new = [job for job in lab.jobs if job.number > lab.view.get("job", 0)]
    lab.view["job"] = lab.jobs[-1].number
    return {key: value for job in new for key, value in job.changes.items()}


def edit(lab_data, case, label):
    lab_data.edit({case.name: case.digest}, label)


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
    edit(lab.sets["mine.zip"], first.run.data.split("test")[0], "rosacea")
    train(lab)
    assert ranking.titles(lab.runs) == {
        1: "1: pca on mine.zip, size 4",
        2: "2: pca on mine.zip, size 4, 1 edit, after test was seen",
    }
    assert "after test results" in lab.runs[2].run.notes[0]
    assert ranking.between(lab.runs[2], first)["mine/test/normal/0.png"] == (
        "relabelled as rosacea",
        None,
    )


def test_an_edit_is_blind_only_until_any_result_is_shown(lab):
    lab_data = lab.sets["mine.zip"]
    edit(lab_data, lab_data.data.cases[0], None)
    train(lab)
    edit(lab_data, lab_data.data.cases[1], None)
    assert [each.blind for each in lab_data.valid_edits()] == [True, False]


def test_no_run_is_dropped_to_make_room(lab, monkeypatch):
    monkeypatch.setattr(state, "HOSTED", replace(limits.HOSTED, runs=9))
    changes = [train(lab) for _ in range(10)]
    assert list(lab.runs) == list(range(1, 10))
    assert "keeps 9 runs" in changes[-1]["failure"]
    assert ranking.titles(lab.runs)[2].endswith("as run 1")


def test_a_second_zip_of_the_same_name_is_another_set(lab):
    train(lab)
    running.read_upload(
        lab, {"mine.zip": zipped(dict(zip(FILES, reversed(FILES.values()), strict=True)))}
    )
    assert settled(lab) == {"data": "mine.zip (2)"}
    case = lab.runs[1].run.data.cases[0]
    edit(lab.sets[lab.runs[1].data], case, None)
    assert case.digest not in [each.digest for each in edited(lab, "mine.zip").cases]
    assert len(edited(lab, "mine.zip (2)").cases) == 40


def test_edits_outlast_reading_a_folder_again_but_not_a_changed_photo(tmp_path):
    def read():
        running.read_files(lab, "f", "f", lambda _: dict(sources.walk(tmp_path)))
        settled(lab)
        return lab.sets["f"]

    lab = Lab(hosted=False)
    write_files(tmp_path, FILES)
    first, second, *_ = read().data.cases
    edit(lab.sets["f"], first, "rosacea")
    edit(lab.sets["f"], second, None)
    write_files(tmp_path, {second.name: saved(noise(99))})
    assert [edit.name for edit in read().valid_edits()] == [first.name]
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
    assert "busy with another job" in settled(second)["failure"]
    go.set()
    assert (settled(first), len(first.jobs)) == ({"workers": 1}, 1)


def test_a_hosted_job_is_bounded_in_size(lab):
    for heavy in (method("paper"), method("resnet18", size=64)):
        assert "hosted demo" in train(lab, heavy)["failure"]
    for files, message in (
        ({"normal/a.png": png(4900, 4900)}, "too large for a hosted demo"),
        ({"labels.csv": b"file,label\n" + b"a,normal\n" * 200_000}, "tables are over"),
        (dict.fromkeys(map(str, range(7000)), b""), "more files than the limit"),
    ):
        running.read_upload(lab, {"big.zip": zipped(files)})
        assert message in settled(lab)["failure"]


def test_a_hosted_server_runs_no_visitors_graph(lab):
    running.read_model(lab, "a.onnx", rosacea.with_threshold(None, threshold=0.1).to_onnx())
    assert settled(lab) == {"model": "a.onnx"}
    assert lab.models["a.onnx"].source is stored.shipped()
    other = onnx.load_model_from_string(stored.shipped().to_onnx())
    other.graph.node[0].name = "changed"
    running.read_model(lab, "b.onnx", sealing.seal(other, stored.shipped().card))
    assert "opens only screening models" in settled(lab)["failure"]


def test_a_lab_is_kept_for_a_while_and_its_end_is_told():
    store = LabStore()
    lab = store.lab("a", hosted=True)
    lab.models = {"mine": stored.shipped()}
    lab.used -= 29 * 60
    store.sweep()
    assert store.lab("a", hosted=True).models
    assert not store.lab("b", hosted=True).models
    lab.used -= 31 * 60
    store.sweep()
    assert not lab.models
    assert "erased" in store.lab("a", hosted=True).view["message"]


def test_a_hosted_model_or_run_is_bounded_before_it_is_read(lab):
    running.read_model(lab, "a.onnx", bytes(8_000_000))
    assert "over the limit of 7 MB" in settled(lab)["failure"]
    running.repeat(lab, "mine.zip", "run.zip", zipped({"cases.csv": b"a\n" * 1_000_000}))
    assert "tables are over the limit" in settled(lab)["failure"]


def test_a_failure_is_told_apart_from_a_cancelled_job(lab):
    go = threading.Event()
    lab.start("Long", lambda workspace: go.wait() and workspace.progress("", 0, 1))
    lab.jobs[-1].cancel()
    go.set()
    assert settled(lab) == {"message": "Long was cancelled."}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Reads a folder into a new lab, as after a restart of the app."""
    monkeypatch.setattr(sets.platformdirs, "user_data_path", lambda *_, **__: tmp_path / "kept")
    path = write_files(
        tmp_path / "photos", {k.replace("rosacea", "red"): v for k, v in FILES.items()}
    )

    def read():
        lab = Lab(hosted=False)
        running.read_files(lab, "f", "f", lambda _: dict(sources.walk(path)), path)
        return lab, settled(lab)

    return read


def answer(lab, text):
    running.answer(lab, "f", dict.fromkeys(lab.sets["f"].answers, text))
    return settled(lab)


def test_an_answer_can_be_changed_and_outlasts_a_restart_with_the_edits(folder, tmp_path):
    lab, _ = folder()
    assert lab.sets["f"].loaded is None
    answer(lab, "normal")
    assert lab.sets["f"].data.counts()["train"] == {"normal": 20, "rosacea": 0}
    answer(lab, "rosacea")
    first, second, third, *_ = lab.sets["f"].data.cases
    edit(lab.sets["f"], first, "rosacea")

    other = folder()[0].sets["f"]
    assert other.data.counts()["train"] == {"normal": 10, "rosacea": 10}
    edit(other, second, None)
    edit(lab.sets["f"], third, None)  # The first browser has not heard of the second's edit.
    assert [(each.name, each.label) for each in folder()[0].sets["f"].valid_edits()] == [
        (first.name, "rosacea"),
        (second.name, None),
        (third.name, None),
    ]
    [kept] = [file for file in (tmp_path / "kept").rglob("*") if file.is_file()]
    assert kept.stat().st_size < 1000
    running.forget(lab, "f")
    assert not kept.exists()


def test_kept_edits_that_cannot_be_read_are_named_and_left_alone(folder, tmp_path):
    answer(folder()[0], "rosacea")
    [kept] = (tmp_path / "kept").rglob("*.json")
    kept.write_text("{")
    assert str(kept) in folder()[1]["failure"]
    assert kept.read_text() == "{"


def test_the_edits_file_of_format_1_opens(folder, tmp_path):
    name = "test/normal/0.png"
    file = sets.file_for(tmp_path / "photos")
    question = ["classes", "red", "Which class is “red”?", ["normal", "rosacea"]]
    kept = {"format": 1, "seen": 0, "answers": [[question, "rosacea"]]}
    kept["edits"] = [[name, digest(FILES[name]), None, True]]
    write_files(file.parent, {file.name: json.dumps(kept).encode()})
    assert folder()[0].sets["f"].edited().counts()["test"] == {"normal": 9, "rosacea": 10}


def test_one_press_ends_a_finding_and_keeps_the_earliest_copy():
    lab = Lab(hosted=False)
    original = FILES["train/normal/3.png"]
    copies = {"test/normal/a.png": original, "train/normal/z.png": original}
    running.read_upload(lab, {"a.zip": zipped(FILES | copies)})
    settled(lab)
    lab_data = lab.sets["a.zip"]

    def surplus():
        found = {each.title: [case.name for case in each.surplus] for each in lab_data.faults()}
        assert len(found.pop("Unusable photos")) == len(lab_data.edited().cases)
        return found

    before = surplus()
    assert before == {
        "Leaks between splits": ["a/test/normal/a.png"],
        "Exact duplicates": ["a/train/normal/z.png", "a/test/normal/a.png"],
    }
    lab_data.edit({case.name: case.digest for case in lab_data.faults()[1].surplus}, None)
    assert surplus() == {}
    lab_data.undo()
    assert surplus() == before


def test_a_class_without_usable_photos_is_explained(lab):
    assert "(no face: 8, such as mine/train/normal/" in train(lab, method("screening"))["failure"]


def test_every_photo_is_found_but_no_test_result_until_test_is_opened(lab):
    train(lab)
    lab_data, lab_run = lab.sets["mine.zip"], lab.runs[1]
    lab_data.unusable = {}

    def found(**search):
        running.score_the_rest(lab, lab_run)
        settled(lab)
        return browsing.Search(**search).among(browsing.every_photo(lab_data, lab_run), {})

    assert Counter((each.split, bool(each.result)) for each in found()) == {
        ("train", True): 16,
        ("val", True): 4,
        ("test", False): 20,
    }
    scores = {c.name: lab_run.run.model.check(c.photo).score for c in lab_data.data.split("train")}
    ranked = found(order="highest score")
    assert [each.name for each in ranked[:20]] == sorted(scores, key=scores.get, reverse=True)
    assert {each.name for each in found(outcome="wrong", label="normal")} == {
        name for name, score in scores.items() if "normal" in name and score > 0
    }
    assert [each.name for each in found(text="TEST\\rosacea 7")] == ["mine/test/rosacea/7.png"]
    edit(lab_data, lab_data.data.cases[0], None)
    assert [each.name for each in found(label="excluded")] == [lab_data.data.cases[0].name]
    running.open_test(lab, lab_run)
    assert all(each.result for each in found())


def test_a_comparison_reuses_runs_outlasts_a_failure_and_leaves_test_unseen(lab):
    train(lab)
    subjects = {"pca": PCA, "screening": method("screening"), "knn": method("knn-l2", size=4)}
    running.compare(lab, "mine.zip", subjects | {"finished": lab.runs[1].run.model})
    changes = settled(lab)
    assert changes["compared"] == [1, 2, 3]
    assert changes["failure"].startswith("No run of screening.")
    assert not lab.test_seen
    found = {number: lab_run.evaluation("val", "photo") for number, lab_run in lab.runs.items()}
    assert found[3].metrics == found[1].metrics
    for figure, sign in (("auc", -1), ("false_alarm_rate", 1)):
        values = [sign * found[n].metrics[figure].value for n in ranking.best_first(found, figure)]
        assert values == sorted(values)
    assert [lab_run.run.model.has_file for lab_run in lab.runs.values()] == [True, False, True]


def test_a_restart_remembers_what_had_been_seen(folder):
    lab, _ = folder()
    answer(lab, "rosacea")
    lab_data = lab.sets["f"]
    edit(lab_data, lab_data.data.cases[0], None)
    train(lab, key="f")
    running.open_test(lab, lab.runs[1])
    settled(lab)

    lab, _ = folder()
    edit(lab.sets["f"], lab_data.data.cases[1], "rosacea")
    train(lab, key="f")
    assert lab.runs[1].run.study.after_test
    assert report.methods(lab.runs[1].run)["labels"] == (
        "Before seeing any result, the researcher relabelled 0 and excluded 1. "
        "After a look at the results, the researcher relabelled 1 and excluded 0."
    )
