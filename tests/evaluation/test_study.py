import csv
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageFilter
from sklearn.metrics import roc_auc_score

import rosacea
from rosacea import RosaceaError, Workspace
from rosacea.datasets.synthetic import changes
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation import record
from rosacea.evaluation.compare import compare, mcnemar
from rosacea.methods.catalogue import method, several
from rosacea.photos import decoding
from tests import makers
from tests.makers import dataset, noise

SPLITS = ["train"] * 20 + ["val"] * 6 + ["test"] * 14
DATA = replace(
    dataset([noise(n, 6) for n in range(40)], np.arange(40) % 2, SPLITS),
    left_out={"a.txt": "not a photo"},
    synthetic=True,
)
PAPER, NEAREST = method("paper", size=6), method("knn-l2", size=6, neighbours=1)


@pytest.mark.parametrize(
    ("finished", "own_splits", "asked", "split"),
    [
        (False, True, None, "test"),
        (False, False, None, "test"),
        (True, True, None, "test"),
        (True, False, None, "all"),
        (True, False, "val", "val"),
    ],
)
def test_the_split_to_judge(finished, own_splits, asked, split):
    subject = PAPER.fit(DATA, Workspace()) if finished else PAPER
    done = makers.ran(subject, replace(DATA, own_splits=own_splits), split=asked)
    assert (done.study.main_split, done.model.card.photos) == (split, [10, 10])
    assert (done.model is subject) == finished


def test_a_model_to_keep_learns_from_all_of_data_without_splits():
    assert rosacea.train(DATA, PAPER).card.photos == [10, 10]
    assert rosacea.train(replace(DATA, own_splits=False), PAPER).card.photos == [20, 20]


def test_a_run_needs_photos_to_judge():
    with pytest.raises(RosaceaError, match="no test photos"):
        makers.ran(PAPER, DATA.holding_out([]), Workspace())


def test_cross_validation_judges_no_photo_by_itself_and_spares_the_test_split():
    steps = []
    found = makers.ran(
        NEAREST, DATA, Workspace(lambda *step: steps.append(step)), folds=3
    ).evaluation
    assert list(found.cases) == list(DATA.cases[:26])
    assert found.metrics["accuracy"].value < 0.8
    assert (found.left_out, found.synthetic) == (1, True)
    assert [step[1:] for step in steps if step[0] == "Cross-validating"] == [(0, 3), (1, 3), (2, 3)]


def test_the_intervals_of_cross_validation_hold_on_arbitrary_labels():
    photos, random = [noise(n, 4) for n in range(60)], np.random.default_rng(0)
    workspace, held = Workspace(workers=1), []
    for _ in range(300):
        data = dataset(photos, random.permutation(60) % 2, ["train"] * 60)
        found = makers.ran(method("pca", size=4), data, workspace, folds=5).evaluation.metrics
        held.append([found[name].low < 0.5 < found[name].high for name in ("auc", "accuracy")])
    assert (np.mean(held, axis=0) > 0.94).all()


def test_more_folds_than_people_are_refused_with_the_most_that_fit():
    with pytest.raises(RosaceaError, match=r"50 folds need 50 people .* at most 13"):
        rosacea.evaluate(PAPER, DATA, folds=50)


def test_a_downloaded_run():
    run = makers.ran(PAPER, DATA, Workspace())
    with zipfile.ZipFile(io.BytesIO(record.to_zip(run))) as archive:
        found = json.loads(archive.read("run.json"))
        cases, labels = (
            list(csv.DictReader(io.StringIO(archive.read(name).decode())))
            for name in ("cases.csv", "labels.csv")
        )
    assert (found["method"], found["settings"]["size"], found["data"]) == ("paper", 6, "made up")
    assert (found["fingerprint"], found["left_out"]) == (
        record.anonymous(run).fingerprint,
        {"not a photo": 1},
    )
    assert {
        split: (each["photos"], each["left_out"], each["synthetic"])
        for split, each in found["results"].items()
    } == {"val": (6, 1, True), "test": (14, 1, True)}
    ordered = sorted(DATA.cases, key=lambda case: case.digest)
    assert [row["split"] for row in cases] == [c.split for c in ordered if c.split != "train"]
    assert [row["label"] for row in labels] == [DATA.classes[case.label] for case in ordered]


def test_a_comparison_tests_each_method_against_the_papers():
    found = compare({"knn-l2": NEAREST, "paper": PAPER}, DATA, Workspace())
    ours, theirs = (found.runs[name].evaluations["test"] for name in ("knn-l2", "paper"))
    p, counts = mcnemar(ours, theirs), ours.counts
    assert [each["test"]["p_vs_paper"] for each in found.to_dict().values()] == [p, None]

    row = found.tables()["Table II: test data, 14 photos (synthetic)"][0]
    assert (row["method"], row["tp/fp"], row["no verdict"]) == (
        "knn-l2",
        f"{counts['tp']}/{counts['fp']}",
        0,
    )
    assert (row["recall"], row["p"]) == (ours.metrics["recall"], f"{p:.2g}")
    written = list(csv.DictReader(io.StringIO(found.files()["tables.csv"].decode())))[1]
    assert (written["method"], written["split"]) == ("knn-l2", "test")
    assert tuple(float(written[f"recall{end}"]) for end in ("", "_low", "_high")) == row["recall"]


def test_a_comparison_on_val_leaves_test_unopened(command):
    asked = "compare", "demo", "--only", "--method", "pca", "--size", 8, "--model", "shipped"
    found = json.loads(command(*asked, "--split", "val", "--json")[1])
    assert {name: list(splits) for name, splits in found.items()} == {
        "pca": ["val"],
        "shipped": ["val"],
    }


def test_further_classes_and_unreadable_photos_reach_the_figures():
    broken = replace(DATA.cases[-1], photo=b"no photo", digest="broken")
    data = replace(DATA, cases=(*DATA.cases[:-1], broken), classes=("normal", "rosacea", "acne"))
    data = makers.edited(data, {"0000": 2, "0001": 2, "0030": 2})
    found = compare({"paper": PAPER}, data, Workspace())
    assert found.runs["paper"].evaluations["test"].matrix.sum(axis=1).tolist() == [6, 7, 1]
    assert makers.ran(PAPER, data, Workspace(), folds=5).evaluation.matrix.sum(axis=1).tolist() == [
        12,
        12,
        2,
    ]
    assert [(rows[0]["photos"], rows[0]["no verdict"]) for rows in found.tables().values()] == [
        (6, 0),
        (13, 1),
        (14, 1),
    ]
    assert found.files()["tables.md"].startswith(b"## Table I: validation data")
    assert len(found.files()) == 5


def test_a_setting_reaches_every_method_that_has_it_or_the_one_named():
    settings = {"knn-l1.size": 9, "size": 7, "paper.shrinkage": 0.5}
    knn, paper, screening = several(["knn-l1", "paper", "screening"], settings).values()
    assert (knn.size, paper.size, paper.shrinkage, screening.shrinkage) == (9, 7, 0.5, 1.0)


def test_a_shortcut_in_the_data_stands_beside_the_ranking():
    soften = changes.filtered(ImageFilter.GaussianBlur(1.5))
    cases = [
        c if c.label else replace(c, photo=soften(decoding.decode(c.photo)))
        for c in demo().cases[::3]
    ]
    found = compare({"paper": PAPER}, replace(demo(), cases=tuple(cases)), Workspace())
    assert found.to_dict()["paper"]["test"]["shortcuts"]["sharpness"] == 1
    assert "Warning" in found.notes()[1] and "sharpness (AUC 1.00)" in found.notes()[1]
    assert found.notes()[1].encode() in found.files()["tables.md"]


def test_a_finished_model_is_paired_on_the_photos_that_both_scored(command, tmp_path):
    files = {
        f"{c.split}/{DATA.classes[c.label]}/{c.name}.png": makers.saved(c.photo) for c in DATA.cases
    }
    folder = makers.write_files(tmp_path / "a", files)
    seen = makers.loaded({f"{k.split('/', 1)[1]}": files[k] for k in list(files)[20:30]})
    rosacea.train(seen, "pca", size=6).save(tmp_path / "m.onnx")
    asked = (
        "compare",
        folder,
        "--only",
        "--method",
        "paper",
        "--size",
        6,
        "--model",
        tmp_path / "m.onnx",
    )
    found = json.loads(command(*asked, "--json")[1])
    assert [list(each) for each in found.values()] == [["val", "test"], ["test"]]
    ours, theirs = (
        rosacea.evaluate(model, folder).to_frame().set_index("file")
        for model in (tmp_path / "m.onnx", PAPER)
    )
    areas = [roc_auc_score(each.label, each.score) for each in (ours, theirs.loc[ours.index])]
    difference = found["m.onnx"]["test"]["differences"]["paper"]
    assert (difference["photos"], len(theirs)) == (10, 14)
    assert difference["auc"]["difference"] == pytest.approx(areas[0] - areas[1])
    assert found["paper"]["test"]["differences"]["m.onnx"]["auc"]["p"] == difference["auc"]["p"]
    assert "m.onnx less paper" in command(*asked)[1]
    assert list(rosacea.compare(folder, [rosacea.load(tmp_path / "m.onnx"), PAPER]).runs) == [
        "model",
        "paper",
    ]


def test_every_interface_gives_one_result_a_person(command, measured, tmp_path):
    photos = rosacea.evaluate("pca", demo(), folds=3, size=8, workspace=measured).to_frame()
    means = photos.groupby(["person", "label"]).score.mean()
    asked = "evaluate", "demo", "--method", "pca", "--size", 8, "--folds", 3, "--unit", "person"
    found = json.loads(
        command(*asked, "--by", "skin tone", "--json", "--cases", tmp_path / "c.csv")[1]
    )
    assert (found["photos"], found["tp"]) == (80, (means.xs("rosacea", level=1) > 0).sum())
    assert sum(each["photos"] for each in found["by"].values()) == 80
    with (tmp_path / "c.csv").open() as table:
        scores = {
            (row["person"], row["label"]): float(row["score"]) for row in csv.DictReader(table)
        }
    assert scores == pytest.approx(means.to_dict())
    assert command("evaluate", "demo", "--unit", "visit")[0] == 2
