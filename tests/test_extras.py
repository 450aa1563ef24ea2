"""ResNet-18 and DeepFace, for real."""

import json
import sys

import numpy as np
import pytest

import rosacea
from rosacea.core.paths import EXAMPLES
from rosacea.photos import align, encoding
from tests.conftest import need_module
from tests.makers import dataset, noise


def test_resnet_learns_stops_early_repeats_itself_and_saves(tmp_path):
    need_module("torch")
    labels = np.arange(40) % 2
    tints = np.uint8([[0, 60, 160], [160, 30, 0]])
    photos = [noise(n, 64) // 4 + tints[label] for n, label in enumerate(labels)]
    data = dataset(photos, labels, ["train"] * 24 + ["val"] * 8 + ["test"] * 8)
    models = [
        rosacea.train(data, "resnet18", size=64, learning_rate=0.01, batch=8) for _ in range(2)
    ]
    assert "8 of 8" in models[0].card.notes[-1]
    assert "of 50" not in models[0].card.notes[-1]
    models[0].save(tmp_path / "resnet.onnx")
    first, second, stored = (rosacea.evaluate(m, data) for m in (*models, tmp_path / "resnet.onnx"))
    assert first.right.all()
    assert first.scored[1].tolist() == second.scored[1].tolist()
    np.testing.assert_allclose(stored.scored[1], first.scored[1], atol=1e-2, rtol=1e-3)


def test_deepface_crops_to_the_face_in_its_own_colours(red):
    need_module("deepface")
    face = align.deepface()(np.pad(red, ((200, 200), (200, 200), (0, 0)), "edge"), 128)
    assert face.shape == (128, 128, 3)
    r, _, b = face[40:100, 30:100].mean(axis=(0, 1))
    assert r > b + 20


def test_check_with_a_pixel_model_aligns_and_warns_of_framing(command, demo_folder, tmp_path):
    need_module("deepface")
    command("train", demo_folder, "--method", "paper", "--size", 32, "-o", tmp_path / "m.onnx")
    (tmp_path / "blank.png").write_bytes(encoding.encode(np.zeros((99, 99, 3), np.uint8)))
    photos = [EXAMPLES / "red.jpg", tmp_path / "blank.png"]
    code, out, err = command(
        "check", *photos, "--model", tmp_path / "m.onnx", "--align", "deepface", "--json"
    )
    face, blank = map(json.loads, out.splitlines())
    assert (code, face["similarity"], blank["reason"]) == (1, None, "no_face")
    assert face["ratio"] > 0
    assert "framed" in err


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "deepface", None)
    with pytest.raises(rosacea.RosaceaError, match=r'pip install "\.\[deepface\]"'):
        align.deepface()
