import csv
import io
import json
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import rosacea
from rosacea.core.paths import EXAMPLES, ROOT
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation import record
from rosacea.methods.catalogue import METHODS
from tests import makers
from tests.makers import write_files

COUNTS = ("tp", "fp", "tn", "fn", "unclear", "unusable")
RED, CLEAR = EXAMPLES / "red.jpg", EXAMPLES / "clear.jpg"


def test_check_keeps_its_order_and_goes_on_past_a_bad_file(command, tmp_path):
    write_files(
        tmp_path,
        {"a.jpg": b"no", "b/é.PNG": CLEAR.read_bytes(), "notes.txt": b"hi", ".DS_Store": b"x"},
    )
    code, out, _ = command("check", RED, tmp_path, "missing.jpg", "--json")
    lines = [json.loads(line) for line in out.splitlines()]
    assert code == 1
    assert [(line["file"], line["outcome"], line["reason"]) for line in lines] == [
        (str(RED), "resembles_rosacea", None),
        (str(tmp_path / "a.jpg"), "unusable", "not_an_image"),
        (str(tmp_path / "b/é.PNG"), "resembles_normal", None),
        ("missing.jpg", "unusable", "unreadable_file"),
    ]
    assert lines[0]["similarity"] == rosacea.check(RED).similarities
    assert lines[1]["similarity"] is None


def test_check_in_words_never_reassures(command):
    code, out, _ = command("check", CLEAR)
    assert (code, "not a diagnosis" in out, "does not rule out" in out) == (0, True, True)


def test_check_starts_without_the_heavy_libraries():
    code = (
        f"import sys, rosacea.cli.main as c; c.main(['check', {str(RED)!r}]); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "sklearn", "streamlit", "onnx", "pandas", "ndonnx"} & set(loaded)


def test_train_then_evaluate_equals_evaluate_with_a_method(command, demo_folder, tmp_path):
    assert command("train", demo_folder, "-o", tmp_path / "m.onnx")[0] == 0
    stored = json.loads(
        command(
            "evaluate",
            demo_folder,
            "--model",
            tmp_path / "m.onnx",
            "--json",
            "--cases",
            tmp_path / "c.csv",
        )[1]
    )
    fresh = json.loads(command("evaluate", demo_folder, "--method", "screening", "--json")[1])
    assert [stored[name] for name in COUNTS] == [fresh[name] for name in COUNTS]
    with (tmp_path / "c.csv").open() as table:
        rows = list(csv.DictReader(table))
    assert sum(stored[name] for name in COUNTS) == len(rows) == len(demo().split("test"))
    assert list(rows[0])[:5] == [
        "file",
        "label",
        "outcome",
        "similarity_normal",
        "similarity_rosacea",
    ]
    assert (
        sum(r["label"] == "rosacea" and r["outcome"] == "resembles_rosacea" for r in rows)
        == stored["tp"]
    )


def test_a_finished_model_is_judged_on_all_of_a_folder_without_splits(command, tmp_path):
    files = {
        "normal/a.jpg": CLEAR.read_bytes(),
        "rosacea/b.jpg": RED.read_bytes(),
        "rosacea/c.jpg": b"no photo",
        "rosacea/empty.jpg": b"",
    }
    found = json.loads(command("evaluate", write_files(tmp_path, files), "--json")[1])
    assert [found[name] for name in COUNTS] == [1, 0, 1, 0, 0, 0]
    assert found["left_out"] == 2


def test_a_folder_named_like_a_method_is_no_model_file(command, tmp_path, monkeypatch):
    (tmp_path / "pca").mkdir()
    monkeypatch.chdir(tmp_path)
    out = command("compare", "demo", "--only", "--method", "pca", "--size", 8, "--json")[1]
    assert json.loads(out)["pca"]["test"]["photos"] == 32


def test_folds_groups_and_prevalence(command):
    arguments = [
        "evaluate",
        "demo",
        "--method",
        "pca",
        "--size",
        24,
        "--folds",
        3,
        "--by",
        "skin tone",
        "--prevalence",
        0.05,
    ]
    found = json.loads(command(*arguments, "--json")[1])
    assert found["synthetic"]
    assert (
        sum(each["photos"] for each in found["by"].values())
        == found["photos"]
        == len(demo().cases) - len(demo().split("test"))
    )
    assert 0 < found["positive_predictive_value"] < 1
    assert "(synthetic)" in command(*arguments)[1]


def test_compare_health_and_methods_print_their_tables(command, demo_folder):
    out = command("compare", demo_folder, "--size", 24)[1]
    assert all(out.count(f"\n{name}  ") == 2 for name in METHODS if name != "resnet18")
    assert out.count(" less paper ") == 2 * 7
    assert "Leaks between splits: " in command("health", demo_folder)[1]
    assert all(name in command("methods")[1] for name in METHODS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train demo --method knn-l1 -o m.onnx", "is its training photos"),
        ("train demo --method nothing -o m.onnx", "no method 'nothing'"),
        ("train demo --size 9 -o m.onnx", "no setting size"),
        ("train demo --method paper --size 1 -o m.onnx", "size must be a whole number from 4"),
        ("train demo --shrinkage lots -o m.onnx", "must be a number"),
        ("train demo -o no/m.onnx", "there is no folder"),
        ("train demo --align deepface -o m.onnx", "aligns faces itself"),
        ("train nowhere -o m.onnx", "no folder or ZIP"),
        ("train . -o m.onnx", "no labelled photos"),
        ("evaluate demo --folds 5", "Name a method"),
        ("evaluate demo --cases x --save ./x", "the same file"),
        ("evaluate demo --method pca --model m.onnx", "names a finished one"),
        ("evaluate demo --sensitivity 0.9 --threshold 1", "not both"),
        ("evaluate demo --threshold nan", "not nan"),
        ("fetch paper --url paper.tar.gz", "starts with https://"),
        ("compare demo --shrinkage 0.5", "--set paper.shrinkage=N or --set screening.shrinkage=N"),
        ("compare demo --set pca.epochs=1", "has the setting pca.epochs"),
        ("check . ", "no photos"),
        ("check a.jpg --model m.onnx", "Cannot read m.onnx"),
        ("export m.txt", "must end in"),
        ("app --data . --host 0.0.0.0", "this computer only"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(
    arguments, message, command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    code, _, err = command(*arguments.split())
    assert (code, list(tmp_path.iterdir())) == (2, [])
    assert message in err


def test_ctrl_c_stops_long_work():
    # A shell's background job ignores SIGINT and hands that on, so act as a terminal does.
    script = (
        "import signal, runpy; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "runpy.run_module('rosacea')"
    )
    command = [sys.executable, "-c", script, "check", "--json", *[RED] * 5000]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, err) == (130, "rosacea: stopped\n")
    assert len(out.splitlines()) < 500


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")
@pytest.mark.parametrize("arguments", [["methods"], ["check", "--json", RED]])
def test_a_full_disk_for_the_output_is_a_message(arguments):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "rosacea", *arguments],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert (done.returncode, done.stderr) == (
        2,
        "rosacea: Cannot use the output: No space left on device.\n",
    )


@pytest.mark.parametrize(
    ("error", "message"), [(MemoryError, "not enough memory"), (KeyError, "KeyError")]
)
def test_no_error_ends_in_a_traceback(error, message, command, monkeypatch):
    def fail(args):
        raise error

    monkeypatch.setattr("rosacea.cli.research.methods", fail)
    code, _, err = command("methods")
    assert (code, message in err, len(err.splitlines())) == (2, True, 1)


def test_results_are_never_read_as_labels_and_never_overwrite_them(command, tmp_path):
    labels = b"file,label\na.jpg,normal\nb.jpg,rosacea\n"
    write_files(
        tmp_path, {"a.jpg": CLEAR.read_bytes(), "b.jpg": RED.read_bytes(), "labels.csv": labels}
    )
    _, first, err = command("evaluate", tmp_path, "--json", "--cases", tmp_path / "results.csv")
    assert "2 photos, from labels.csv (file, label)" in err
    again = json.loads(command("evaluate", tmp_path, "--json")[1])
    assert again == json.loads(first) | {"left_out": 1}
    for arguments in (
        ["--cases", tmp_path / "labels.csv"],
        ["--cases", tmp_path / "a.jpg"],
        ["--labels", tmp_path / "results.csv"],
    ):
        assert command("evaluate", tmp_path, *arguments)[0] == 2
    assert (tmp_path / "labels.csv").read_bytes() == labels


def test_several_group_columns_are_all_reported(command):
    found = json.loads(
        command("evaluate", "demo", "--by", "skin tone", "--by", "redness", "--json")[1]
    )["by"]
    assert sum(each["photos"] for each in found.values()) == 2 * len(demo().split("test"))
    assert found["redness = none"]["synthetic"] and found["skin tone = dark"]["synthetic"]


def test_a_downloaded_runs_labels_repeat_its_figures(command, tmp_path):
    test, train = demo().split("test"), demo().split("train")
    edited = makers.edited(
        demo(), {test[0].name: None, test[1].name: 1, train[0].name: None, train[1].name: 1}
    )
    run = makers.ran(METHODS["screening"](), edited, rosacea.Workspace())
    labels = zipfile.ZipFile(io.BytesIO(record.to_zip(run))).extract("labels.csv", tmp_path)
    found = json.loads(
        command("evaluate", "demo", "--method", "screening", "--labels", labels, "--json")[1]
    )
    assert found == run.evaluations["test"].to_dict() | {"split": "test"}


def test_the_labels_of_a_run_from_the_first_release_still_load(command, tmp_path):
    labels = zipfile.ZipFile(ROOT / "tests/fixtures/run-1.zip").extract("labels.csv", tmp_path)
    found = json.loads(command("evaluate", "demo", "--labels", labels, "--json")[1])
    assert (found["photos"], found["left_out"]) == (32, 0)
