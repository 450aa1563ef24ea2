"""The library as a notebook uses it."""

import json

import numpy as np
import pandas
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rosacea
from rosacea import RosaceaError
from rosacea.core.paths import EXAMPLES, ROOT
from rosacea.datasets.synthetic.demo import demo
from tests.makers import noise, saved, write_files

NAMES = ["normal", "rosacea", "acne", "normal"]


@pytest.fixture
def paths(tmp_path):
    return sorted(
        write_files(tmp_path, {f"=é {n}.png": saved(noise(n)) for n in range(4)}).iterdir()
    )


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize(
    "shape",
    [
        lambda paths, labels: (paths, labels),
        lambda paths, labels: (
            np.array(paths, str),
            pandas.Series(labels, range(9, 9 + len(labels))),
        ),
        lambda paths, labels: zip(paths, labels, strict=True),
        lambda paths, labels: dict(zip(paths, labels, strict=True)),
        lambda paths, labels: pandas.DataFrame({"path": paths, "dx": labels}),
        lambda paths, labels: pandas.DataFrame({"file": paths, "label": labels}).set_index("file"),
    ],
)
def test_every_shape_of_data_gives_the_same_cases(shape, count, paths):
    data = rosacea.load_data(shape(paths[:count], NAMES[:count]))
    found = [(case.photo, data.classes[case.label]) for case in data.cases]
    assert found == list(zip(paths, NAMES[:count], strict=False))


def test_results_name_photos_as_the_caller_did():
    paths = [str(EXAMPLES / "red.jpg"), f"{EXAMPLES}/./clear.jpg"]
    frame = rosacea.evaluate(None, (paths, ["rosacea", "normal"])).to_frame().set_index("file")
    assert frame.outcome[paths].tolist() == ["resembles_rosacea", "resembles_normal"]


def test_numbers_with_gaps_are_labels_once_they_are_explained(paths):
    frame = pandas.DataFrame({"file": [*paths, "gone.png"], "label": [0, 1, None, 1, 0], "age": 30})
    with pytest.raises(RosaceaError, match=r"classes=\{NAME: CLASS\}") as error:
        rosacea.train(frame)
    assert "--" not in str(error.value)
    data = rosacea.load_data(frame, classes={0: "normal", 1: "rosacea"})
    assert [(case.label, case.groups["age"]) for case in data.cases] == [
        (0, "30"),
        (1, "30"),
        (1, "30"),
    ]
    assert sorted(data.left_out.values()) == ["its label is blank", "unreadable_file"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rosacea.train(5), "data must be"),
        (lambda: rosacea.train([]), "data must be"),
        (lambda: rosacea.evaluate(None, "demo", classes={}), "classes to rosacea.load_data"),
        (lambda: rosacea.load(None), "path must be a path"),
        (lambda: rosacea.load_data("demo", labels=["normal"]), "labels must be a path"),
        (lambda: rosacea.evaluate("pca", demo(), folds="5"), "folds must be a whole number"),
        (lambda: rosacea.check(b"", pandas.DataFrame()), "model must be"),
        (lambda: rosacea.replay(ROOT / "tests/fixtures/run-1.zip", EXAMPLES), "none of the run's"),
        (lambda: rosacea.train((["a", "b"], ["normal"])), "2 paths and 1 labels"),
        (lambda: rosacea.train({"a.jpg": "normal"}), "No photo of the list of photos is there"),
        (lambda: rosacea.train([EXAMPLES / "red.jpg"]), r"\(paths, labels\)"),
        (lambda: rosacea.train(pandas.DataFrame({"a": [1], "b": 2})), "columns="),
        (lambda: rosacea.evaluate(demo(), None), "model must be"),
        (lambda: rosacea.evaluate(None, demo(), folds=5), "folds needs"),
        (lambda: rosacea.compare(demo(), settings={"shrinkage": 0.1}), "'paper.shrinkage'"),
        (lambda: rosacea.train(demo(), LogisticRegression), r"such as LogisticRegression\(\)"),
        (lambda: rosacea.train(demo(), "sklearn.nothing.Here"), "Cannot use"),
        (lambda: rosacea.train(demo(), "pca", start="shipped"), "Only the screening"),
    ],
)
def test_an_error_speaks_of_pythons_arguments(call, message):
    with pytest.raises(RosaceaError, match=message) as error:
        call()
    assert "--" not in str(error.value)


@pytest.mark.parametrize(("a", "b"), [("a.jpg", "b.png"), ("p1/a.jpg", "p2/b.png")])
def test_features_are_the_graphs_own_with_or_without_labels(a, b, tmp_path):
    red = EXAMPLES / "red.jpg"
    folder = write_files(tmp_path, {a: red.read_bytes(), b: saved(noise(0)), "c.txt": b"x"})
    table, face = rosacea.features(folder, faces=True), rosacea.check(red).face
    values = table[table.attrs["features"]]
    assert table[["file", "usable"]].values.tolist() == [[a, True], [b, False]]
    assert values.iloc[0].tolist() == face.features.tolist()
    assert values.iloc[1].isna().all()
    assert (table.face[0] == face.aligned).all()
    assert table.columns.is_unique
    assert rosacea.features({red: "rosacea"}).label.tolist() == ["rosacea"]


@pytest.mark.parametrize(
    "shape",
    [
        lambda frame: frame,
        lambda frame: frame.drop(columns="label"),
        lambda frame: (frame.file, frame.label.tolist()),
        lambda frame: frame[["file"]],
        lambda frame: frame.file,
        lambda frame: iter(frame.file),
    ],
)
def test_features_line_up_with_the_callers_rows(shape, measured):
    names = ["red.jpg", "gone.jpg", "red-dark.jpg", "clear.jpg", "red.jpg"]
    files = [str(EXAMPLES / name) for name in names]
    labels = ["rosacea", "normal", "", "normal", "rosacea"]
    data = shape(pandas.DataFrame({"file": files, "label": labels, "age": 30}, [9, 7, 5, 3, 1]))
    table = rosacea.features(data, workspace=measured)
    assert table.file.tolist() == files
    assert table.reason.fillna("").tolist() == ["", "unreadable_file", "", "", ""]
    first = [face.features[0] if (face := rosacea.check(file).face) else np.nan for file in files]
    np.testing.assert_array_equal(table[table.attrs["features"][0]], first)
    assert not isinstance(data, pandas.DataFrame) or table.index.equals(data.index)


def test_results_become_frames_and_display_briefly(measured):
    result = rosacea.evaluate(None, demo(), "all", workspace=measured)
    frame = result.to_frame()
    assert frame.person.tolist() == [case.person for case in demo().cases]
    assert frame["skin tone"].tolist() == [case.groups["skin tone"] for case in demo().cases]
    usable = frame.dropna(subset="score")
    assert usable.filter(like="share_").sum(axis=1).tolist() == pytest.approx(
        usable.score.tolist(), abs=1e-5
    )
    assert str(result.metrics["recall"]) in result._repr_html_()
    shown = [result, demo(), rosacea.train(demo(), workspace=measured), result.results[0]]
    assert max(len(repr(each)) for each in shown) < 900


def test_a_classifier_gives_what_it_gives_on_the_features_by_hand(measured):
    table = rosacea.features(demo(), workspace=measured)
    names = [name for name in table.attrs["features"] if name.startswith("skin_cheeks_")]
    pipeline = make_pipeline(
        make_column_transformer((StandardScaler(), names)), LogisticRegression()
    )
    found = rosacea.evaluate(pipeline, demo(), workspace=measured).to_frame()
    assert not hasattr(pipeline[-1], "coef_")
    train, test = (table[table.split == split] for split in ("train", "test"))
    pipeline.fit(train, train.label)
    assert found.score.tolist() == pytest.approx(pipeline.decision_function(test).tolist())
    assert found.outcome.tolist() == [f"resembles_{name}" for name in pipeline.predict(test)]
    with pytest.raises(RosaceaError, match="no classifier"):
        rosacea.evaluate(LinearRegression(), demo(), workspace=measured)


def test_classifiers_are_compared_cross_validated_and_audited(measured):
    forest = RandomForestClassifier(10)
    table = rosacea.compare(demo(), ["screening", forest, forest], workspace=measured).to_frame()
    test = table[table.split == "test"].set_index("method")
    assert list(test.index) == ["screening", "RandomForestClassifier", "RandomForestClassifier 2"]
    assert test.auc.iloc[1] == test.auc.iloc[2] > 0.8
    assert len(rosacea.evaluate(forest, demo(), folds=2, workspace=measured).cases) == 160
    audit = rosacea.audit(forest, demo(), "val", workspace=measured)
    assert audit.photos == 28
    assert audit.to_frame().set_index("trial").value["skin painted over"] < 0.5


def test_the_command_takes_a_classifier_by_name(command, tmp_path):
    folder = write_files(tmp_path, {f"{c.split}/{c.name}": c.photo for c in demo().cases[::6]})
    dummy = (
        "--method",
        "sklearn.dummy.DummyClassifier",
        "--set",
        "strategy=constant",
        "--set",
        "constant=1",
    )
    counts = json.loads(command("evaluate", folder, *dummy, "--json")[1])
    assert (counts["tn"], counts["fn"], counts["recall"]) == (0, 0, 1)
    assert "no scikit-learn classifier" in command("evaluate", folder, "--method", "os.system")[2]
