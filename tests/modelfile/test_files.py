import json
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import helper, parser

import rosacea
from rosacea import RosaceaError
from rosacea.core.paths import EXAMPLES, ROOT, SHIPPED_MODEL
from rosacea.datasets.synthetic.demo import demo
from rosacea.modelfile import sealing, stored
from rosacea.modelfile.card import Card
from rosacea.photos import decoding
from tests import makers
from tests.makers import saved, write_files

FIXTURES = ROOT / "tests" / "fixtures"
SHIPPED = SHIPPED_MODEL.read_bytes()


def with_metadata(**changes):
    model = onnx.load_model_from_string(SHIPPED)
    helper.set_model_props(model, {e.key: e.value for e in model.metadata_props} | changes)
    return model.SerializeToString()


def sealed(text):
    return sealing.seal(
        parser.parse_model(f'<ir_version: 10, opset_import: ["" : 21]> {text}'),
        stored.shipped().card,
    )


def test_the_export_is_valid_small_and_carries_its_card(command, tmp_path):
    assert command("export", tmp_path / "m.onnx")[0] == 0
    onnx.checker.check_model(tmp_path / "m.onnx", full_check=True)
    assert (tmp_path / "m.onnx").stat().st_size <= 3.6e6
    metadata = {entry.key: entry.value for entry in onnx.load(tmp_path / "m.onnx").metadata_props}
    assert (metadata["version"], metadata["format_version"]) == ("0.7.0", "4")
    assert "non-commercial" in metadata["model_card"]


def test_the_docs_example_runs_without_this_package(tmp_path, red):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/export.md").read_text("utf-8"), re.S)[
        1
    ]
    assert len(example.splitlines()) <= 10
    write_files(
        tmp_path, {"rosacea.onnx": SHIPPED, "selfie.jpg": (EXAMPLES / "red.jpg").read_bytes()}
    )
    # -S leaves out site-packages and this checkout. Only these libraries are put back.
    for name in ("numpy", "onnxruntime", "PIL", "pillow"):
        for found in Path(np.__file__).parent.parent.glob(name + "*"):
            (tmp_path / "lib").mkdir(exist_ok=True)
            (tmp_path / "lib" / found.name).symlink_to(found)
    alone = os.environ | {"PYTHONPATH": str(tmp_path / "lib")}

    def python(code):
        return subprocess.run(
            [sys.executable, "-S", "-c", code],
            cwd=tmp_path,
            env=alone,
            capture_output=True,
            text=True,
        )

    assert "No module named 'rosacea'" in python("import rosacea").stderr
    outcome, *similarity = python(example).stdout.split()
    assert outcome == "resembles_rosacea"
    assert list(map(float, similarity)) == pytest.approx(rosacea.check(red).similarity, abs=1e-4)


@pytest.mark.parametrize("name", sorted(file.name for file in FIXTURES.glob("*.onnx")))
def test_a_file_of_each_released_format_opens_whole(name):
    expected = json.loads((FIXTURES / "expected.json").read_text())[name]
    model = rosacea.load(FIXTURES / name)
    result = model.check(FIXTURES / "face.jpg")
    assert (str(result.outcome), model.card.photos) == (expected["outcome"], expected["photos"])
    assert result.score == pytest.approx(expected["score"], abs=1e-3)
    assert model.to_onnx() == (FIXTURES / name).read_bytes()


def test_the_readmes_figures_are_the_cards():
    def rows(file):
        lines = re.findall(r"(?m)^\| ((?:rosacea|ordinary|acne).*) \|$", file.read_text("utf-8"))
        return [line.split(" | ") for line in lines]

    card = {name: cells for name, *cells in rows(ROOT / "models/MODEL_CARD.md")}
    shown = rows(ROOT / "README.md")
    assert len(shown) == 4
    for name, *cells in shown:
        judged, flagged, rash, cleared = (cell.split(" = ") for cell in card[name])
        assert cells == [judged[0], flagged[1], rash[0], cleared[0]]


def test_every_format_has_a_fixture():
    assert all(any(FIXTURES.glob(f"format-{n + 1}-*.onnx")) for n in range(sealing.FORMAT_VERSION))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a Rosacea model"),
        (b"\x80\x04cos\nsystem\n.", "not a model file"),
        (SHIPPED[: len(SHIPPED) // 2], "damaged"),
        (SHIPPED[:2_000_000] + bytes([SHIPPED[2_000_000] ^ 1]) + SHIPPED[2_000_001:], "damaged"),
        ((SHIPPED_MODEL.parent / "networks/detector.onnx").read_bytes(), "not a Rosacea model"),
        (with_metadata(format_version="5"), "newer"),
        (with_metadata(details="{}"), "damaged"),
        (sealed("g (uint8[1] photo) => (uint8[1] y) { y = other.Run(photo) }"), "custom operators"),
        (sealed("g (uint8[1] photo) => (uint8[1] y) { y = Identity(photo) }"), "damaged"),
    ],
    ids=range(9),
)
def test_a_bad_model_file_gets_a_clear_error(content, message, tmp_path):
    (tmp_path / "m.onnx").write_bytes(content)
    with pytest.raises(RosaceaError, match=message):
        rosacea.load(tmp_path / "m.onnx")


def test_a_failed_write_leaves_the_old_file_whole(command, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "m.onnx").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    code, _, err = command("export", tmp_path / "m.onnx")
    assert (code, "No space left" in err) == (2, True)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_few_people_are_never_shown(command, tmp_path):
    rosacea_cases = [case for case in demo().cases if case.label][:12]
    cases = rosacea_cases + [case for case in demo().cases if not case.label][::4]
    sheet = "file,person\n" + "".join(f"{case.name},{case.person}\n" for case in cases)
    folder = write_files(
        tmp_path / "few", {c.name: c.photo for c in cases} | {"people.csv": sheet.encode()}
    )

    assert "left out" in command("train", folder, "-o", tmp_path / "m.onnx")[2]
    assert list(rosacea.load(tmp_path / "m.onnx").card.mean_faces) == ["normal"]
    assert "left out" in command("export", tmp_path / "out.onnx", "--model", tmp_path / "m.onnx")[2]

    command("train", folder, "--method", "paper", "--size", 32, "-o", tmp_path / "p.onnx")
    code, _, err = command("export", tmp_path / "p-out.onnx", "--model", tmp_path / "p.onnx")
    assert (code, "recognised" in err, (tmp_path / "p-out.onnx").exists()) == (2, True, False)


def test_a_model_file_grows_by_a_digest_and_no_photo():
    few = makers.edited(demo(), {case.name: None for case in demo().cases[::2]})
    workspace = rosacea.Workspace()
    sizes = [len(rosacea.train(data, workspace=workspace).to_onnx()) for data in (few, demo())]
    assert (
        abs(sizes[1] - sizes[0] - 66 * 16)
        < 1000
        < len(saved(decoding.decode(demo().cases[0].photo), "JPEG"))
    )


def test_a_model_can_be_sent_to_another_process(red, measured):
    for model in (rosacea.load(SHIPPED_MODEL), rosacea.train(demo(), workspace=measured)):
        assert pickle.loads(pickle.dumps(model)).check(red).score == model.check(red).score


def test_a_card_with_an_unknown_key_opens(tmp_path, monkeypatch):
    card = stored.shipped().card
    monkeypatch.setattr(
        type(card), "to_json", lambda self, real=Card.to_json: '{"new": 1, ' + real(self)[1:]
    )
    (tmp_path / "m.onnx").write_bytes(sealing.seal(onnx.load_model_from_string(SHIPPED), card))
    assert rosacea.load(tmp_path / "m.onnx").card == card
