import json
from dataclasses import replace

import pytest

import rosacea
from rosacea import Workspace
from rosacea.datasets.dataset import digest
from rosacea.datasets.synthetic import changes
from rosacea.datasets.synthetic.demo import demo
from rosacea.evaluation.audit import audit
from rosacea.photos import decoding


def planted(mark):
    """Faces with no redness at all. The rosacea class has only the mark."""
    cases = []
    for number, case in enumerate(case for case in demo().cases if case.label == 0):
        pixels, label = decoding.decode(case.photo), (number + number // 2) % 2
        pixels = mark(pixels.copy()) if label else pixels
        cases.append(replace(case, photo=pixels, digest=digest(pixels.tobytes()), label=label))
    return replace(demo(), cases=tuple(cases))


def ruler(pixels):
    pixels[:, :30] = (0, 0, 160)
    return pixels


@pytest.mark.parametrize(
    ("mark", "named"), [(ruler, "brightness"), (changes.moved(zoom=1.35), "face size")]
)
def test_a_planted_shortcut_fails(mark, named):
    data = planted(mark)
    model = rosacea.train(data, "pca", size=32)
    assert rosacea.evaluate(model, data).metrics["accuracy"].value > 0.9
    report = audit(model, data, "test", Workspace())
    assert not report.passed
    assert not report.findings[1].passed
    assert named in report.findings[2].values
    assert named != "face size" or named in report.findings[2].sentence


def test_a_model_of_the_skin_passes(command):
    asked = "audit", "demo", "--method", "screening", "--split", "val", "--json"
    report = json.loads(command(*asked)[1])
    assert (report["passed"], report["photos"]) == (True, 28)


@pytest.mark.xfail(strict=True, reason="More contrast reverses 2 of 27 verdicts. The limit is 1.")
def test_the_shipped_model_passes_on_the_demos_val_split(command):
    assert "passes the audit" in command("audit", "demo", "--split", "val")[1]


@pytest.mark.parametrize(("options", "passed"), [(["--method", "paper"], False), ([], True)])
def test_on_the_papers_data(options, passed, command, data):
    report = json.loads(command("audit", data / "paper", *options, "--json")[1])
    assert report["passed"] is passed
    assert "face size" in report["findings"][2]["sentence"]
