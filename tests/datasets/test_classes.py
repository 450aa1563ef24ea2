"""Classes besides normal and rosacea."""

import pytest

import rosacea
from rosacea import RosaceaError
from rosacea.core.paths import EXAMPLES
from rosacea.datasets.synthetic.demo import demo
from tests.makers import noise, saved, upload, write_files


def photos(*names):
    return {name: saved(noise(seed)) for seed, name in enumerate(names)}


def labels(data):
    return {case.name.removeprefix("up/"): data.classes[case.label] for case in data.cases}


def test_conditions_keep_their_names_unless_a_class_is_named_too():
    expected = {
        "normal/a.png": "normal",
        "Lupus/b.png": "lupus",
        "Perioral_Dermatitis/c.png": "perioral dermatitis",
        "lookalike/acne/d.png": "lookalike",
        "x/e.png": "Drug rash",
        "y/f.png": "Drug rash",
    }
    data = upload(photos(*expected), x="Drug rash", y="drug_rash")
    assert labels(data) == expected
    assert data.classes[:2] == ("normal", "rosacea")


def test_a_slip_of_the_pen_makes_no_new_class():
    with pytest.raises(RosaceaError, match="Did you mean rosacea"):
        upload(photos("normal/a.png", "cases/b.png"), cases="rosaceae")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [("a,1,0 b,0,1 c,0,0", "rosacea acne normal"), ("a,1,1 b,0,1 c,0,0", "rosacea normal normal")],
)
def test_a_column_for_a_condition_is_a_class_only_if_it_excludes_the_others(rows, expected):
    table = "\n".join(["file,rosacea,acne", *rows.split()]).encode()
    data = upload(photos("a.png", "b.png", "c.png") | {"t.csv": table})
    assert list(labels(data).values()) == expected.split()


def test_each_is_a_mean_where_it_was_learned_and_a_row_where_it_was_not(tmp_path):
    names = {"none": "normal", "trace": "acne", "mild": "lupus", "marked": "rosacea"}
    files = {
        f"{c.split}/{names[c.groups['redness']]}/{c.person}.jpg": c.photo for c in demo().cases
    }
    write_files(tmp_path, files | {"test/eczema/a.jpg": (EXAMPLES / "red.jpg").read_bytes()})
    workspace = rosacea.Workspace()
    model = rosacea.train(tmp_path, workspace=workspace)
    model.save(tmp_path / "m.onnx")
    ours, saved_ones = (
        rosacea.check(EXAMPLES / "red.jpg", each).similarities
        for each in (model, tmp_path / "m.onnx")
    )
    assert list(saved_ones) == ["normal", "rosacea", "acne", "lupus"]
    assert saved_ones == pytest.approx(ours, abs=1e-4)
    assert max(ours, key=ours.get) == "rosacea"
    rows = rosacea.evaluate(model, tmp_path, workspace=workspace).outcomes()
    totals = {name: sum(row.values()) for name, row in rows.items()}
    assert totals == {"normal": 8, "rosacea": 8, "acne": 8, "eczema": 1, "lupus": 8}
