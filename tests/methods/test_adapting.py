from dataclasses import replace

import pytest

import rosacea
from rosacea import RosaceaError
from rosacea.core.paths import EXAMPLES, ROOT
from rosacea.datasets.synthetic.demo import demo
from rosacea.modelfile import stored
from tests.makers import write_files

RED = EXAMPLES / "red.jpg"


def test_a_heavy_prior_leaves_the_model_as_it_was_and_a_light_one_learns(measured):
    def margin(model):
        labels, scores = rosacea.evaluate(model, demo(), "test", workspace=measured).scored
        return (scores[labels == 1].mean() - scores[labels == 0].mean()) / scores.std()

    heavy, light = (
        rosacea.train(demo(), start="shipped", prior=p, workspace=measured) for p in (1e6, 30)
    )
    assert heavy.check(RED).similarities == pytest.approx(rosacea.check(RED).similarities, abs=1e-3)
    assert margin(light) > margin(heavy)


def test_the_command_adds_a_class_and_keeps_the_licence_and_the_digests(command, tmp_path):
    chosen = [c for c in demo().cases if c.groups["redness"] == "marked"][:6]
    files = {f"{['rosacea', 'acne'][n % 2]}/{n}.jpg": c.photo for n, c in enumerate(chosen)}
    folder, file = write_files(tmp_path / "clinic", files), tmp_path / "m.onnx"
    code, out, _ = command("train", folder, "--from", "shipped", "-o", file)
    assert (code, out.split("; ")[-1]) == (0, "0 were not used.\n")
    card, old = rosacea.load(file).card, stored.shipped().card
    assert card.classes == [*old.classes, "acne"]
    assert card.photos == [old.photos[0], old.photos[1] + 3, old.photos[2], 3]
    assert len(set(card.trained_on) - set(old.trained_on)) == 6
    assert "non-commercial" in card.notes[0]
    assert not card.evidence
    assert "new to the model" in command("train", folder, "--from", file, "-o", tmp_path / "n")[2]
    assert "inputs" in command("train", folder, "--from", file, "-o", file)[2]


@pytest.mark.parametrize("name", ["format-1-screening.onnx", "format-2-paper.onnx"])
def test_a_model_that_cannot_be_added_to_says_so(name):
    with pytest.raises(RosaceaError, match="only from a screening model"):
        rosacea.train(demo(), start=ROOT / "tests/fixtures" / name)


@pytest.mark.parametrize("number", [2, 3])
def test_a_released_model_is_added_to_and_answers_as_its_file_does(number, tmp_path):
    start = ROOT / f"tests/fixtures/format-{number}-screening.onnx"
    new = replace(demo(), cases=tuple(replace(c, split="train") for c in demo().split("test")))
    model, old = rosacea.train(new, start=start), rosacea.load(start)
    model.save(tmp_path / "m.onnx")
    ours, theirs = model.check(RED), rosacea.load(tmp_path / "m.onnx").check(RED)
    assert ours.to_dict() == theirs.to_dict()
    assert (ours.outcome, len(ours.face.features)) == (2, 792)
    assert "an earlier release's skin features" in model.card.notes[-1]
    assert model.card.photos[1] > old.card.photos[1]
    assert ours.score != pytest.approx(old.check(RED).score, abs=1e-3)
