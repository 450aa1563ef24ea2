"""A model is never scored on what it was trained on."""

import base64
import json
import lzma
import re
from dataclasses import replace

import onnx
import pytest

import rosacea
from rosacea import RosaceaError, Workspace
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation.audit import audit
from rosacea.methods.catalogue import method
from rosacea.selfcheck import exporting
from tests import makers
from tests.makers import noise, resized, saved, upload, write_files

PICTURES = [resized(noise(n), 96) for n in range(14)]
FILES = {f"{('normal', 'rosacea')[n % 2]}/{n}.png": saved(p) for n, p in enumerate(PICTURES[:10])}
TRAIN = {f"train/{name}": content for name, content in FILES.items()}


def test_a_saved_model_refuses_its_own_training_photos_and_scores_new_ones(command, tmp_path):
    folder, model = write_files(tmp_path / "photos", FILES), tmp_path / "m.onnx"
    command("train", folder, "--method", "paper", "--size", 16, "-o", model)
    for name in ("evaluate", "audit"):
        code, out, err = command(name, folder, "--model", model)
        assert (code, out, "cross-validation" in err, "10 that the model" in err) == (
            2,
            "",
            True,
            True,
        )

    write_files(
        folder,
        {
            "normal/new.png": saved(PICTURES[10]),
            "normal/0-small.png": saved(resized(PICTURES[0], 80)),
        },
    )
    found = json.loads(command("evaluate", folder, "--model", model, "--json")[1])
    assert [found[key] for key in ("photos", "seen", "shared", "copies")] == [1, 10, 1, 0]


def test_what_the_splits_share_is_left_out_of_the_later_one_and_counted():
    data = upload(
        TRAIN
        | {
            "val/normal/v.png": saved(PICTURES[13]),
            "test/normal/exact.png": FILES["normal/0.png"],
            "test/normal/resaved.jpg": saved(PICTURES[2][:, ::-1], "JPEG", quality=90),
            "test/normal/from-val.png": saved(PICTURES[13]),
            "test/rosacea/same-person.png": saved(PICTURES[10]),
            "test/rosacea/fair.png": saved(PICTURES[11]),
            "test/rosacea/fair-again.png": saved(PICTURES[11]),
            "test/normal/either.png": saved(PICTURES[12]),
            "test/rosacea/either.png": saved(PICTURES[12]),
            "people.csv": b"file,person\nrosacea/1.png,ann\nsame-person.png,Ann",
        }
    )
    found = makers.ran(method("pca", size=8), data, Workspace()).evaluations
    assert [case.name for case in found["test"].cases] == ["up/test/rosacea/fair-again.png"]
    assert (found["test"].skipped, found["val"].skipped) == ((1, 0, 3, 3, 0), (0,) * 5)


def test_cross_validation_counts_a_repeated_file_once():
    data = upload(
        TRAIN
        | {f"train/copy/{name}": photo for name, photo in FILES.items()}
        | {"test/normal/a.png": saved(PICTURES[10])}
    )
    found = makers.ran(method("pca", size=8), data, Workspace(), folds=5).evaluation
    assert (len(found.cases), found.skipped.copies) == (10, 10)


def test_the_audit_leaves_them_out_too():
    data = replace(demo(), cases=demo().cases[::4])
    report = audit(rosacea.train(data, "pca", size=16), data, "all", Workspace(), 1).to_dict()
    assert (report["photos"], report["seen"]) == (2, len(data.split("train")))


def test_the_shipped_model_knows_its_training_photos(data):
    with pytest.raises(RosaceaError, match=r"750 that taught the skin network.*other photos\.$"):
        rosacea.evaluate(None, data / "paper/train", "all")


def test_a_public_page_carries_no_digest():
    model = rosacea.train(demo())
    page = exporting.single_file(model).decode()
    packed = "".join(re.findall(r'>([^<>]+)</script><data value="model">', page))
    content = lzma.decompress(base64.b64decode(packed))
    assert len(set(model.card.trained_on) - set(model.card.taught_on)) == 132
    assert not any(d in page or d.encode() in content for d in model.card.trained_on[::20])
    [band] = (
        each
        for each in onnx.load_model_from_string(content).graph.initializer
        if each.name == "band"
    )
    assert onnx.numpy_helper.to_array(band) == pytest.approx(model.card.band)
