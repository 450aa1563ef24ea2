"""DeepFace, for real."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

import rosacea
from rosacea.core.paths import EXAMPLES, ROOT
from rosacea.datasets.synthetic.demo import demo
from rosacea.photos import align, encoding
from tests.makers import write_files
from tests.needs import need_module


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
        align.deepface.__wrapped__()


def test_deepfaces_first_use_keeps_the_output_json(tmp_path):
    need_module("deepface")
    model = ROOT / "tests/fixtures/format-1-paper.onnx"
    arguments = ["check", EXAMPLES / "red.jpg", "--model", model, "--align", "deepface", "--json"]
    fresh = os.environ | {"DEEPFACE_HOME": str(tmp_path)}
    out = subprocess.check_output([sys.executable, "-m", "rosacea", *arguments], env=fresh)
    assert json.loads(out)["reason"] is None


def test_a_model_remembers_that_its_photos_were_aligned(command, tmp_path):
    need_module("deepface")
    folder = write_files(tmp_path / "photos", {c.name: c.photo for c in demo().cases[::12]})
    command(
        "train",
        folder,
        "--method",
        "paper",
        "--size",
        32,
        "--align",
        "deepface",
        "-o",
        tmp_path / "m.onnx",
    )
    check = ("check", EXAMPLES / "red.jpg", "--model", tmp_path / "m.onnx", "--json")
    assert rosacea.load(tmp_path / "m.onnx").card.align == "opencv"
    assert command(*check)[1] == command(*check, "--align", "deepface")[1]
